// Starts each source of a program that has its own main. The build defines ULPGATE_CORES and ULPGATE_AUTO_SYNC.
#pragma once

// The vendor's headers bring these in, and programs rely on it.
#include <cassert>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>

#include "framework/built_ins.h"
#include "framework/program.h"
#include "prelude/host.h"

namespace ulpgate {

constexpr program_chip chip_of_program{target.id, ULPGATE_CORES, ULPGATE_AUTO_SYNC};
inline const bool platform_is_described = describe_platform(chip_of_program);

inline std::uint64_t tiling_key_of_program = 0;

// The second setting of a launch, a size or a pointer, means nothing to the vector unit.
struct unused_setting {
  template <class T>
  unused_setting(const T& /*value*/) {}
};

template <class T>
launch_argument launch_argument_of(const T& value) {
  using pointed = std::remove_pointer_t<T>;
  if constexpr (!std::is_pointer_v<T>) {
    return {};
  } else if constexpr (std::is_convertible_v<pointed, float>) {
    return {value, sizeof(pointed)};
  } else {
    return {value};
  }
}

// What <<< >>> becomes. The result takes the kernel's arguments, and each block gets a copy of them.
template <class Kernel>
auto launch_of(Kernel kernel, std::int64_t blocks, unused_setting /*memory*/ = 0, aclrtStream stream = nullptr,
               call_site site = call_site::here()) {
  return [=](auto... arguments) {
    run_launch({chip_of_program, site, blocks, stream}, {launch_argument_of(arguments)...},
               [&] { kernel(arguments...); });
  };
}

}  // namespace ulpgate

#define TILING_KEY_VAR (::ulpgate::tiling_key_of_program)
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
