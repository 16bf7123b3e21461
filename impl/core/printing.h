// What a kernel prints, to standard output. Kernels include this, so it stays C++17.
#pragma once

#include <initializer_list>
#include <type_traits>

#include "impl/core/calls.h"

namespace ulpgate {

// An argument of printf with its type, so that no format can misread it.
struct printed_value {
  template <class T>
  printed_value(const T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      integer = static_cast<std::int64_t>(value);
      real = static_cast<double>(value);
      bytes = sizeof value;
    } else if constexpr (std::is_convertible_v<T, const char*>) {
      text = value;
      integer = reinterpret_cast<std::int64_t>(text);
    } else if constexpr (std::is_convertible_v<T, const void*>) {
      integer = reinterpret_cast<std::int64_t>(value);
    } else {
      real = static_cast<double>(value);
      is_real = true;
    }
  }

  std::int64_t integer = 0;
  double real = 0;
  const char* text = nullptr;
  int bytes = sizeof integer;
  bool is_real = false;
};

// Within a kernel, each line starts with its block.
void print_formatted(const char* format, std::initializer_list<printed_value> values);

struct tensor_dump {
  call_site site;
  std::uint32_t label;
  dtype type;
  std::int64_t count;
  std::int64_t row_length;  // 0 puts all on one line.
};

// No observer sees these reads, so printing neither causes a finding nor hides one.
void print_tensor(const tensor_dump& dump, const local_view& tensor);
void print_tensor(const tensor_dump& dump, const global_view& tensor);

}  // namespace ulpgate
