// Tensors in users' files: raw, .npy, .npz, .safetensors and .pt.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "impl/numeric/dtype.h"

namespace ulpgate {

constexpr std::size_t highest_rank = 32;
constexpr std::size_t longest_header = std::size_t{100} << 20;

using shape_type = std::vector<std::uint64_t>;

// Read-only bytes, and what keeps them there.
struct byte_view {
  std::string_view bytes;
  std::shared_ptr<const void> owner;

  // Throws if the range is not all there.
  byte_view part(std::uint64_t offset, std::uint64_t size, std::string_view what) const;
};

byte_view map_descriptor(int descriptor, std::size_t size);

struct tensor {
  byte_view storage;             // From its first element on.
  std::optional<dtype> type;     // Empty where the file does not say.
  std::size_t element_size = 0;  // 0 for a raw file.
  bool big_endian = false;
  std::optional<shape_type> shape;  // Empty for a raw file.
  shape_type strides;               // In elements.

  std::filesystem::path file;
  std::string name;  // Within the file.
  std::string label() const { return file.string() + (name.empty() ? "" : ":" + name); }
};

struct tensor_entry {
  std::string name;
  std::function<tensor()> load;
};
using tensor_directory = std::vector<tensor_entry>;

// These throw a usage_error that does not name the file.
tensor parse_npy(const byte_view& file);
tensor_directory parse_safetensors(const byte_view& file);
tensor_directory parse_archive(const byte_view& file);  // .npz or .pt

// `where` is FILE or FILE:TENSOR.
tensor open_tensor(const std::string& where);

// Throws if the rank or the product is beyond the limits.
std::uint64_t element_count(const shape_type& shape);
shape_type row_major_strides(const shape_type& shape);
std::string shape_text(const shape_type& shape);
std::optional<shape_type> parse_shape(std::string_view text);  // 6x7 or 6,7

// The header that precedes row-major values in a file of this name: .npy, .safetensors, or nothing for .bin.
std::string header_for(const std::filesystem::path& file, dtype type, const shape_type& shape);
std::string npy_header(dtype type, const shape_type& shape);
std::string safetensors_header(dtype type, const shape_type& shape);

}  // namespace ulpgate
