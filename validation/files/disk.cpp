#include "validation/files/disk.h"

#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <fstream>
#include <memory>
#include <random>

#include "validation/usage_error.h"

namespace ulpgate {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t largest_text = std::size_t{256} << 20;

[[noreturn]] void fail(std::string_view action, const fs::path& file, int code) {
  throw usage_error("cannot {} {}: {}", action, file.string(), std::generic_category().message(code));
}

// Removes its file unless it has been moved into place.
class staged_file {
 public:
  // A link is followed, so that it still leads to the file afterwards.
  explicit staged_file(const fs::path& destination)
      : destination_(fs::weakly_canonical(fs::absolute(destination))),
        path_(destination_.parent_path() /
              fmt::format(".{}.{:x}.part", destination_.filename().string(), std::random_device{}())) {}
  staged_file(const staged_file&) = delete;
  staged_file& operator=(const staged_file&) = delete;
  ~staged_file() { std::remove(path_.c_str()); }

  void write(std::string_view contents) const {
    if (fs::exists(destination_) && !fs::is_regular_file(destination_))
      throw usage_error("cannot write {}: it is not a regular file", destination_.string());
    prepare_directory(destination_.parent_path());
    std::FILE* file = std::fopen(path_.c_str(), "wbx");
    if (file == nullptr) fail("write", destination_, errno);
    const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() &&
                         std::fflush(file) == 0 && fsync(fileno(file)) == 0;
    const int code = errno;
    if (std::fclose(file) != 0 || !written) fail("write", destination_, written ? errno : code);
  }

  void commit() const {
    if (std::rename(path_.c_str(), destination_.c_str()) != 0) fail("replace", destination_, errno);
  }

 private:
  fs::path destination_;
  fs::path path_;
};

}  // namespace

std::string read_text(const fs::path& file) {
  if (fs::is_directory(file)) fail("read", file, EISDIR);
  std::ifstream stream(file, std::ios::binary);
  if (!stream) fail("read", file, errno);
  std::string text;
  for (char piece[1 << 16]; stream.read(piece, sizeof piece) || stream.gcount() > 0;) {
    text.append(piece, stream.gcount());
    if (text.size() > largest_text)
      throw usage_error("{} is larger than the limit of {} MiB", file.string(), largest_text >> 20);
  }
  return text;
}

void prepare_directory(const fs::path& directory) {
  std::error_code error;
  fs::create_directories(directory, error);
  if (error) fail("create the directory", directory, error.value());
  if (access(directory.c_str(), W_OK) != 0) fail("write to", directory, errno);
}

void replace_files(const std::vector<output_file>& files) {
  std::vector<std::unique_ptr<staged_file>> staged;
  for (const auto& [path, contents] : files) staged.emplace_back(std::make_unique<staged_file>(path))->write(contents);
  for (const auto& file : staged) file->commit();
}

fs::path shipped_path(const fs::path& relative) {
  return (fs::read_symlink("/proc/self/exe").parent_path() / relative).lexically_normal();
}

}  // namespace ulpgate
