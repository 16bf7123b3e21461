// An 8-byte length, a JSON header, and then the tensors' bytes.
#include <algorithm>
#include <cstring>

#include "validation/files/json.h"
#include "validation/files/stored_type.h"
#include "validation/files/tensor.h"

namespace ulpgate {
namespace {

shape_type sizes_in(const json& entry, const char* name) {
  const json& list = list_field(entry, name);
  if (!std::ranges::all_of(list, [](const json& size) { return size.is_number_unsigned(); }))
    throw usage_error("'{}' must be a list of sizes", name);
  return list;
}

}  // namespace

tensor_directory parse_safetensors(const byte_view& file) {
  std::uint64_t length = 0;
  std::memcpy(&length, file.part(0, sizeof length, "the header").bytes.data(), sizeof length);
  if (length > longest_header)
    throw usage_error("its header claims {} bytes, above the limit of {} MiB", length, longest_header >> 20);
  const json header = parse_json(file.part(sizeof length, length, "the header").bytes);
  if (!header.is_object()) throw usage_error("its header is not a JSON object");
  const byte_view data{file.bytes.substr(sizeof length + length), file.owner};

  tensor_directory entries;
  std::uint64_t used = 0;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") continue;
    const shape_type offsets = sizes_in(entry, "data_offsets");
    if (offsets.size() != 2 || offsets[1] < offsets[0]) throw usage_error("'data_offsets' must be a start and an end");
    const byte_view bytes = data.part(offsets[0], offsets[1] - offsets[0], "a tensor");
    used = std::max(used, offsets[1]);
    entries.push_back({name, [bytes, type_name = text_field(entry, "dtype"), shape = sizes_in(entry, "shape")] {
                         const std::optional<dtype> type = find_stored_dtype(type_name);
                         if (!type || is_complex(*type))
                           throw usage_error(
                               "its element type '{:.20}' is not a real float of 16, 32 or 64 bits, an integer or bool",
                               type_name);
                         if (element_count(shape) * size_of(*type) != bytes.bytes.size()) {
                           throw usage_error("the shape {} does not fit the tensor's {} bytes", shape_text(shape),
                                             bytes.bytes.size());
                         }
                         return tensor{bytes, type, size_of(*type), false, shape, row_major_strides(shape)};
                       }});
  }
  if (used != data.bytes.size())
    throw usage_error("it has {} bytes more than its tensors need", data.bytes.size() - used);
  return entries;
}

std::string safetensors_header(dtype type, const shape_type& shape) {
  std::string type_name = name_of(type);
  std::ranges::transform(type_name, type_name.begin(), [](unsigned char letter) { return std::toupper(letter); });
  std::string text =
      json{{"y", {{"dtype", type_name}, {"shape", shape}, {"data_offsets", {0, element_count(shape) * size_of(type)}}}}}
          .dump();
  text.append(7 - (text.size() + 7) % 8, ' ');
  const std::uint64_t length = text.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + text;
}

}  // namespace ulpgate
