// How the scalars and the tiling struct of a kernel without a definition travel in its tiling data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ulpgate {

// The data starts with these. Only the kernel's side knows the parameters' types.
struct described_scalar {
  std::int64_t whole;
  double real;

  template <class T>
  static described_scalar of(T value) {
    return {std::is_floating_point_v<T> && !(value > -0x1p63 && value < 0x1p63) ? 0 : static_cast<std::int64_t>(value),
            static_cast<double>(value)};
  }

  template <class T>
  T as() const {
    if constexpr (std::is_pointer_v<T>) {
      return nullptr;  // A tensor that is left out.
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      return static_cast<T>(whole);
    } else {
      return static_cast<T>(static_cast<std::conditional_t<std::is_same_v<T, double>, double, float>>(real));
    }
  }

  template <class T>
  void assign_to(T& field) const {
    field = as<T>();
  }
};

// A tensor, the workspace, or a struct that the kernel takes by value or by its address.
struct described_memory {
  void* address;

  template <class T>
  T as() const {
    if constexpr (std::is_pointer_v<T>) {
      return static_cast<T>(address);
    } else {
      static_assert(std::is_class_v<T> && sizeof(T) > 2, "ulpgate.toml gives memory where the kernel takes a number");
      return *static_cast<const T*>(address);
    }
  }
};

// A kernel may copy the struct in whole blocks.
template <class Tiling>
struct alignas(32) described_tiling {
  Tiling fields{};
};

template <class... Parameters, class... Arguments>
void call_described(void (*entry)(Parameters...), const Arguments&... arguments) {
  entry(arguments.template as<std::decay_t<Parameters>>()...);
}

}  // namespace ulpgate
