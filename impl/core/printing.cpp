#include "impl/core/printing.h"

#include <fmt/printf.h>

#include <algorithm>
#include <cstring>

#include "impl/core/core.h"
#include "impl/numeric/float16.h"

namespace ulpgate {
namespace {

void print(std::string text) {
  static thread_local bool starts_line = true;
  if (text.empty()) return;
  if (const core* state = core::running; state != nullptr && starts_line)
    text.insert(0, fmt::format("[AIV Block {}/{}] ", state->block_index, state->block_count));
  starts_line = text.ends_with('\n');
  std::fputs(text.c_str(), stdout);
}

// `layout` is the % with its flags, width and precision.
std::string converted(const std::string& layout, char conversion, const printed_value& value) {
  if (std::string_view("aAeEfFgG").find(conversion) != std::string_view::npos)
    return fmt::sprintf(layout + conversion, value.real);
  if (value.is_real) return fmt::sprintf(layout + 'g', value.real);
  if (conversion == 's') return fmt::sprintf(layout + 's', value.text != nullptr ? value.text : "(no text)");
  if (conversion == 'p') return fmt::format("{:#x}", value.integer);
  if (conversion == 'd' || conversion == 'i' || conversion == 'c')
    return fmt::sprintf(layout + conversion, value.integer);
  if (value.bytes <= 4) return fmt::sprintf(layout + conversion, static_cast<std::uint32_t>(value.integer));
  return fmt::sprintf(layout + conversion, static_cast<std::uint64_t>(value.integer));
}

template <class T>
T element_at(const std::byte* data) {
  T value;
  std::memcpy(static_cast<void*>(&value), data, sizeof value);
  return value;
}

std::string element_text(dtype type, const std::byte* data) {
  if (is_complex(type))
    return fmt::format("({}, {})", element_text(part_of(type), data),
                       element_text(part_of(type), data + size_of(part_of(type))));
  if (is_integer(type))
    return visit_integer(type,
                         [&](auto tag) { return fmt::to_string(+element_at<typename decltype(tag)::type>(data)); });
  if (type == dtype::f16) return fmt::to_string(static_cast<float>(element_at<half>(data)));
  if (type == dtype::bf16) return fmt::to_string(static_cast<float>(element_at<bfloat16>(data)));
  return type == dtype::f32 ? fmt::to_string(element_at<float>(data)) : fmt::to_string(element_at<double>(data));
}

void print_elements(const tensor_dump& dump, const char* memory, const std::byte* data, std::int64_t bytes) {
  const auto width = static_cast<std::int64_t>(size_of(dump.type));
  const std::int64_t count = data == nullptr ? 0 : std::clamp<std::int64_t>(bytes / width, 0, dump.count);
  std::string text = fmt::format("DumpTensor: desc={}, data_type={}, position={}, dump_size={}, line={}\n[", dump.label,
                                 name_of(dump.type), memory, dump.count, dump.site.line);
  for (std::int64_t at = 0; at < count; ++at) {
    if (at != 0) text += dump.row_length != 0 && at % dump.row_length == 0 ? ",\n " : ", ";
    text += element_text(dump.type, data + at * width);
  }
  print(text + (count < dump.count ? fmt::format("] and no more: the tensor has {} elements\n", count) : "]\n"));
}

}  // namespace

void print_formatted(const char* format, std::initializer_list<printed_value> values) {
  std::string text;
  const printed_value* next = values.begin();
  for (const char* at = format; *at != '\0'; ++at) {
    if (*at != '%' || at[1] == '%') {
      text += *at == '%' ? *++at : *at;
      continue;
    }
    std::string layout(at, 1 + std::strspn(at + 1, "-+ #0123456789.*"));
    const char* conversion = at + layout.size() + std::strspn(at + layout.size(), "hljztL");
    for (std::size_t star = layout.find('*'); star != std::string::npos && next != values.end();
         star = layout.find('*'))
      layout.replace(star, 1, std::to_string(next++->integer));
    // What is no conversion, or has no value, is printed as it stands.
    if (next == values.end() || *conversion == '\0' || std::strchr("diuoxXcspaAeEfFgG", *conversion) == nullptr) {
      text += '%';
      continue;
    }
    text += converted(layout, *conversion, *next++);
    at = conversion;
  }
  print(text);
}

void print_tensor(const tensor_dump& dump, const local_view& tensor) {
  print_elements(dump, "UB", tensor.data, tensor.bytes);
}

void print_tensor(const tensor_dump& dump, const global_view& tensor) {
  print_elements(dump, "GM", tensor.data, tensor.first > 0 ? 0 : tensor.end - tensor.padding);
}

}  // namespace ulpgate
