// NumPy's format: a magic string, a version, a length, and a Python dict with descr, fortran_order and shape.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "validation/files/names.h"
#include "validation/files/tensor.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

std::string_view skip(std::string_view text, std::string_view letters) {
  return text.substr(std::min(text.find_first_not_of(letters), text.size()));
}

// The header from the start of a key's value on.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t at = std::min(header.find(fmt::format("'{}'", key)), header.find(fmt::format("\"{}\"", key)));
  if (at == std::string_view::npos) throw usage_error("its header has no '{}'", key);
  return skip(header.substr(at + key.size() + 2), " :");
}

void read_descriptor(std::string_view value, tensor& read) {
  const std::string_view descr =
      value.substr(std::min<std::size_t>(1, value.size()), value.find_first_of("'\"", 1) - 1);
  if (value.starts_with('[')) throw usage_error("it is a structured array; save one of its fields");
  if (descr == "|O")
    throw usage_error(
        "it holds pickled Python objects, such as a dict or a ragged list; save arrays, or use numpy.savez");
  const bool well_formed = descr.size() == 3 && std::string_view("<>|=").find(descr[0]) != std::string_view::npos &&
                           descr[2] >= '1' && descr[2] <= '8';
  if (well_formed) {
    read.big_endian = descr[0] == '>';
    read.element_size = descr[2] - '0';
    read.type = descr.ends_with("b1") ? dtype::u8 : find_dtype(fmt::format("{}{}", descr[1], 8 * read.element_size));
  }
  // NumPy has no bf16, and saves one as two opaque bytes.
  if (read.type ? is_complex(*read.type) : !well_formed || descr.substr(1) != "V2") {
    throw usage_error("its element type '{:.20}' is not a real float of 16, 32 or 64 bits, an integer or bool", descr);
  }
}

shape_type read_shape(std::string_view value) {
  if (!value.starts_with('(')) throw usage_error("its shape is not a tuple");
  shape_type shape;
  for (value = skip(value.substr(1), " "); !value.starts_with(')') && shape.size() <= highest_rank;) {
    const auto [end, error] = std::from_chars(value.begin(), value.end(), shape.emplace_back());
    if (error != std::errc{}) throw usage_error("its shape is not a tuple of sizes");
    value = skip({end, value.end()}, "L, ");
  }
  return shape;
}

}  // namespace

tensor parse_npy(const byte_view& file) {
  if (!file.part(0, 10, "the header").bytes.starts_with(magic))
    throw usage_error("it is not a .npy file: it does not begin as one");
  const int version = static_cast<unsigned char>(file.bytes[magic.size()]);
  if (version < 1 || version > 3) throw usage_error("its .npy version is {}, and 1 to 3 can be read", version);
  const std::size_t length_size = version == 1 ? 2 : 4;
  std::uint32_t length = 0;
  std::memcpy(&length, file.part(8, length_size, "the header").bytes.data(), length_size);
  if (length > longest_header)
    throw usage_error("its header claims {} bytes, above the limit of {} MiB", length, longest_header >> 20);
  const std::string_view header = file.part(8 + length_size, length, "the header").bytes;

  tensor read;
  read_descriptor(value_of(header, "descr"), read);
  shape_type shape = read_shape(value_of(header, "shape"));
  const std::uint64_t start = 8 + length_size + length;
  read.storage = file.part(start, element_count(shape) * read.element_size, "the shape " + shape_text(shape));
  if (const std::size_t extra = file.bytes.size() - start - read.storage.bytes.size())
    throw usage_error("it has {} bytes more than its shape needs", extra);

  const std::string_view order = value_of(header, "fortran_order");
  if (!order.starts_with("True") && !order.starts_with("False"))
    throw usage_error("its fortran_order is neither True nor False");
  read.shape = shape;
  if (order.starts_with("True")) std::ranges::reverse(shape);
  read.strides = row_major_strides(shape);
  if (order.starts_with("True")) std::ranges::reverse(read.strides);
  return read;
}

std::string npy_header(dtype type, const shape_type& shape) {
  std::string text = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 type == dtype::bf16 ? 'V' : name_of(type)[0], size_of(type), fmt::join(shape, ", "),
                                 shape.size() == 1 ? "," : "");
  text.append(63 - (text.size() + 10) % 64, ' ').push_back('\n');
  return std::string(magic) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

}  // namespace ulpgate
