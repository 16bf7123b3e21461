#include "validation/files/tensor.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/mman.h>

#include <algorithm>
#include <charconv>
#include <cstdio>

#include "validation/files/names.h"
#include "validation/files/text_tensor.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void fail_with_errno() { throw usage_error("{}", std::generic_category().message(errno)); }

byte_view map_file(const fs::path& file) {
  if (fs::exists(file) && !fs::is_regular_file(file)) throw usage_error("it is not a regular file");
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(std::fopen(file.c_str(), "rb"), std::fclose);
  if (!opened) fail_with_errno();
  if (fs::file_size(file) == 0) throw usage_error("the file is empty");
  return map_descriptor(fileno(opened.get()), fs::file_size(file));
}

struct foreign_form {
  std::string_view start;
  std::string_view cause;
};

// Files that are often taken for tensors. Each start is too long for raw values to begin so by chance.
constexpr foreign_form foreign_forms[] = {
    {"version https://git-lfs", "it is a Git LFS pointer; fetch the file with git lfs pull"},
    {"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8",
     "it has the format of PyTorch before 1.6; load it, and save it without _use_new_zipfile_serialization=False"},
    {"\x89HDF\r\n\x1a\n", "it is an HDF5 file; save the tensor with numpy.save"}};

tensor_directory directory_of(const fs::path& file) {
  const byte_view contents = map_file(file);
  const std::string extension = folded(file.extension().string());
  for (const foreign_form& form : foreign_forms) {
    if (contents.bytes.starts_with(form.start)) throw usage_error("{}", form.cause);
  }
  if ((extension == ".pt" || extension == ".pth" || extension == ".pkl") && contents.bytes.starts_with('\x80'))
    throw usage_error("it is a plain pickle; save the tensor with torch.save or numpy.save");
  if (extension == ".gz") throw usage_error("it is compressed; unpack it with gunzip");
  if (extension == ".npy" || contents.bytes.starts_with("\x93NUMPY"))
    return {{"", [=] { return parse_npy(contents); }}};
  if (extension == ".safetensors") return parse_safetensors(contents);
  if (extension == ".npz" || extension == ".pt" || extension == ".pth" || contents.bytes.starts_with("PK\x03\x04"))
    return parse_archive(contents);
  if (extension == ".bin" || extension == ".raw" || extension.empty() || has_text_extension(file))
    return {{"", [=] { return tensor{contents}; }}};
  throw usage_error("its extension is not one of .bin, .raw, .npy, .npz, .safetensors, .pt, .pth, .txt and .csv");
}

const tensor_entry& choose(const tensor_directory& entries, const std::optional<std::string>& name) {
  if (entries.empty()) throw usage_error("it holds no tensor");
  if (!name && entries.size() == 1) return entries[0];
  const auto matches = [&](const tensor_entry& entry) { return entry.name == name; };
  if (std::ranges::count_if(entries, matches) == 1) return *std::ranges::find_if(entries, matches);
  if (entries.size() == 1 && entries[0].name.empty()) throw usage_error("it holds one tensor, which has no name");
  std::string names;
  for (std::size_t at = 0; at < std::min<std::size_t>(entries.size(), 30); ++at)
    names += fmt::format("{}{:.100}", at == 0 ? "" : ", ", entries[at].name);
  throw usage_error("{}; write FILE:TENSOR with one of: {}",
                    name ? fmt::format("it has no single tensor named '{}'", *name)
                         : fmt::format("it holds {} tensors", entries.size()),
                    names);
}

}  // namespace

byte_view byte_view::part(std::uint64_t offset, std::uint64_t size, std::string_view what) const {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    throw usage_error("it is truncated: {} needs {} bytes, and {} are there", what, size,
                      bytes.size() - std::min<std::uint64_t>(offset, bytes.size()));
  }
  return {bytes.substr(offset, size), owner};
}

byte_view map_descriptor(int descriptor, std::size_t size) {
  if (size == 0) return {};
  void* data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (data == MAP_FAILED) fail_with_errno();
  return {{static_cast<const char*>(data), size},
          std::shared_ptr<void>(data, [size](void* mapped) { munmap(mapped, size); })};
}

tensor open_tensor(const std::string& where) {
  // A path may have colons of its own, and so may a tensor's name.
  std::size_t end = where.size();
  std::error_code ignored;
  while (end != std::string::npos && end != 0 && !fs::exists(where.substr(0, end), ignored))
    end = where.rfind(':', end - 1);
  const fs::path file = where.substr(0, end);
  try {
    const tensor_directory entries = directory_of(file);
    const auto name = end < where.size() ? std::optional(where.substr(end + 1)) : std::nullopt;
    const tensor_entry& entry = choose(entries, name);
    tensor loaded = entry.load();
    if (loaded.shape && element_count(*loaded.shape) == 0)
      throw usage_error("the tensor is empty: its shape is {}", shape_text(*loaded.shape));
    loaded.file = file;
    loaded.name = entry.name;
    return loaded;
  } catch (const std::exception& error) {
    throw usage_error("{}: {}", file.string(), std::string_view(error.what()));
  }
}

std::uint64_t element_count(const shape_type& shape) {
  constexpr std::uint64_t most = std::uint64_t{1} << 40;
  if (shape.size() > highest_rank) throw usage_error("its rank is above the limit of {}", highest_rank);
  std::uint64_t count = 1;
  for (const std::uint64_t extent : shape) {
    if (extent > most || __builtin_mul_overflow(count, extent, &count) || count > most)
      throw usage_error("its shape has more than 2^40 elements");
  }
  return count;
}

shape_type row_major_strides(const shape_type& shape) {
  shape_type strides(shape.size(), 1);
  for (std::size_t axis = shape.size(); axis > 1; --axis) strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
  return strides;
}

std::string shape_text(const shape_type& shape) { return fmt::format("({})", fmt::join(shape, ", ")); }

std::optional<shape_type> parse_shape(std::string_view text) {
  shape_type shape;
  for (const char* at = text.begin();; ++at) {
    const auto [end, error] = std::from_chars(at, text.end(), shape.emplace_back());
    if (error != std::errc{} || (end != text.end() && *end != 'x' && *end != ',')) return {};
    if (end == text.end()) return shape;
    at = end;
  }
}

std::string header_for(const fs::path& file, dtype type, const shape_type& shape) {
  const std::string extension = folded(file.extension().string());
  if (extension == ".npy") return npy_header(type, shape);
  if (extension == ".safetensors") return safetensors_header(type, shape);
  if (extension == ".bin" || extension == ".raw") return "";
  throw usage_error("cannot write {}: its extension is not one of .bin, .raw, .npy and .safetensors", file.string());
}

}  // namespace ulpgate
