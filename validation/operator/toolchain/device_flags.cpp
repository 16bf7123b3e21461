#include "validation/operator/toolchain/device_flags.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "impl/framework/host_math.h"

namespace ulpgate {

// Scalar code must not fuse, views one buffer as many types, and has the device's signed char and wrapping integers.
command_words device_language() {
  return {"-ffp-contract=off", "-fno-strict-aliasing", "-fsigned-char", "-fwrapv", "-fpermissive", "-w",
          "-Wno-narrowing"};
}

command_words macros_of(const architecture& arch) {
  command_words macros{fmt::format("-D__NPU_ARCH__={}", arch.id), "-DULPGATE_BUILDS_OPERATOR"};
  const std::map<int, command_words> older{{1001, {"-D__CCE_AICORE__=100", "-D__DAV_C100__"}},
                                           {2002, {"-D__CCE_AICORE__=200", "-D__DAV_M200__"}},
                                           {2201, {"-D__CCE_AICORE__=220", "-D__DAV_C220_VEC__"}},
                                           {3002, {"-D__CCE_AICORE__=300", "-D__DAV_M300__"}},
                                           {3510, {"-D__CCE_AICORE__=310", "-D__DAV_C310__"}}};
  return older.contains(arch.id) ? macros + older.at(arch.id) : macros;
}

command_words without_host_math() {
  return {fmt::format("-Wl,--wrap={}", fmt::join(host_math_functions(), ",--wrap="))};
}

}  // namespace ulpgate
