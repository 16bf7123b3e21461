// .npz and .pt, which are both ZIP files.
#include <zip.h>

#include <cstdio>
#include <map>

#include "validation/files/pickle.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

class archive {
 public:
  explicit archive(byte_view file) : file_(std::move(file)), zip_(nullptr, zip_discard) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t* source = zip_source_buffer_create(file_.bytes.data(), file_.bytes.size(), 0, &error);
    zip_.reset(zip_open_from_source(source, ZIP_RDONLY, &error));
    const std::string cause = zip_error_strerror(&error);
    zip_error_fini(&error);
    if (zip_) return;
    zip_source_free(source);
    throw usage_error("it is truncated, or not the ZIP file that numpy.savez and torch.save write: {}", cause);
  }

  std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (zip_int64_t at = 0; at < zip_get_num_entries(zip_.get(), 0); ++at) {
      if (const char* name = zip_get_name(zip_.get(), at, 0)) all.emplace_back(name);
    }
    return all;
  }

  bool has(const std::string& name) const { return zip_name_locate(zip_.get(), name.c_str(), 0) >= 0; }

  // Through a temporary file, so that a large entry takes no heap. Its checksum is verified.
  byte_view extract(const std::string& name, std::uint64_t largest = UINT64_MAX) const {
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> entry(zip_fopen(zip_.get(), name.c_str(), 0), zip_fclose);
    if (!entry)
      throw usage_error("its entry '{:.100}' cannot be read: {}", name, std::string_view(zip_strerror(zip_.get())));
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> spill(std::tmpfile(), std::fclose);
    std::vector<char> piece(1 << 16);
    std::uint64_t size = 0;
    while (const zip_int64_t read = zip_fread(entry.get(), piece.data(), piece.size())) {
      if (read < 0)
        throw usage_error("its entry '{:.100}' is damaged: {}", name, std::string_view(zip_file_strerror(entry.get())));
      size += read;
      if (size > largest) throw usage_error("its entry '{:.100}' is above the limit of {} MiB", name, largest >> 20);
      if (!spill || std::fwrite(piece.data(), read, 1, spill.get()) != 1 || std::fflush(spill.get()) != 0) {
        throw usage_error("cannot unpack it to a temporary file: {}", std::generic_category().message(errno));
      }
    }
    return size == 0 ? byte_view{} : map_descriptor(fileno(spill.get()), size);
  }

 private:
  byte_view file_;
  std::unique_ptr<zip_t, void (*)(zip_t*)> zip_;
};

// A view saves its whole storage, with an offset and strides.
tensor load_view(const archive& zip, const std::string& folder, const pickled_tensor& view) {
  static const std::map<std::string, dtype> types{
      {"HalfStorage", dtype::f16},   {"BFloat16Storage", dtype::bf16}, {"FloatStorage", dtype::f32},
      {"DoubleStorage", dtype::f64}, {"CharStorage", dtype::i8},       {"ByteStorage", dtype::u8},
      {"ShortStorage", dtype::i16},  {"IntStorage", dtype::i32},       {"LongStorage", dtype::i64},
      {"BoolStorage", dtype::u8},    {"uint16", dtype::u16},           {"uint32", dtype::u32},
      {"uint64", dtype::u64}};
  if (!view.refusal.empty()) throw usage_error("{}", view.refusal);
  const auto type = types.find(view.storage_class);
  if (type == types.end())
    throw usage_error("its element type '{:.40}' is not a real float of 16, 32 or 64 bits, an integer or bool",
                      view.storage_class);
  if (view.strides.size() != view.shape.size()) throw usage_error("the tensor's strides do not fit its shape");
  const std::size_t size = size_of(type->second);
  tensor read{{}, type->second, size, false, view.shape, view.strides};
  if (element_count(view.shape) == 0) return read;

  std::uint64_t span = 1;
  for (std::size_t axis = 0; axis < view.shape.size(); ++axis)
    span += element_count({view.shape[axis] - 1, view.strides[axis]});
  read.storage = zip.extract(folder + "data/" + view.storage_key)
                     .part(element_count({view.offset}) * size, span * size, "the shape " + shape_text(view.shape));
  read.big_endian = zip.has(folder + "byteorder") && zip.extract(folder + "byteorder", longest_header).bytes == "big";
  return read;
}

}  // namespace

tensor_directory parse_archive(const byte_view& file) {
  const auto zip = std::make_shared<const archive>(file);
  tensor_directory entries;
  for (const std::string& name : zip->names()) {
    if (name.ends_with(".npy"))
      entries.push_back({name.substr(0, name.size() - 4), [zip, name] { return parse_npy(zip->extract(name)); }});
    const std::string folder = name.substr(0, name.find('/') + 1);
    if (name != folder + "data.pkl") continue;
    entries.clear();
    for (const pickled_tensor& view : tensors_in_pickle(zip->extract(name, longest_header).bytes)) {
      entries.push_back({view.name, [zip, folder, view] { return load_view(*zip, folder, view); }});
    }
    break;
  }
  return entries;
}

}  // namespace ulpgate
