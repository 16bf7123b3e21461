// Starts each kernel that `ulpgate kernel` builds. TILING_KEY_VAR is a constant, since there is a build for each key.
#pragma once

#include "framework/built_ins.h"
#include "framework/template_keys.h"
#include "framework/type_macros.h"

namespace ulpgate {

template <std::uint64_t Key>
inline const bool declared_key = declare_key(Key);

template <std::uint64_t Key>
constexpr bool key_is(std::uint64_t current) {
  static_cast<void>(&declared_key<Key>);
  return Key == current;
}

template <std::uint64_t Number>
struct data_type_numbered;
#define ULPGATE_DATA_TYPE(name, number, bits, kernel_type) \
  template <>                                              \
  struct data_type_numbered<number> {                      \
    using type = kernel_type;                              \
  };
ULPGATE_FOR_EACH_DATA_TYPE(ULPGATE_DATA_TYPE)
#undef ULPGATE_DATA_TYPE

// An entry point may declare its arguments as pointers to any type.
struct any_address {
  std::uint8_t* address;
  template <class T>
  operator T*() const {
    return reinterpret_cast<T*>(address);
  }
};

// What <<< >>> becomes. The command calls the entry point itself, so a host function that launches it is never run.
template <class... Ignored>
auto launch_of(const Ignored&... /*kernel_and_settings*/) {
  return [](const auto&... /*arguments*/) {};
}

}  // namespace ulpgate

#define TILING_KEY_IS(key) (::ulpgate::key_is<(key)>(TILING_KEY_VAR))

// Templates, so that they yield to the C library's functions and to a kernel's own.
template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
constexpr T abs(T value) {
  return value > 0 ? value : 0 - value;
}
template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
float sqrt(T value) {
  return __builtin_sqrtf(static_cast<float>(value));
}
