// The architecture that this translation unit is compiled for, and the device compiler's own words.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "impl/arch/casts.h"
#include "impl/arch/table.h"
#include "impl/core/calls.h"
#include "impl/numeric/float16.h"

#ifndef __NPU_ARCH__
#error "define __NPU_ARCH__, for example with -D__NPU_ARCH__=2201"
#endif

#define ULPGATE_JOIN_TOKENS(a, b) a##b
#define ULPGATE_JOIN(a, b) ULPGATE_JOIN_TOKENS(a, b)
#define ULPGATE_QUOTE_TOKEN(a) #a
#define ULPGATE_QUOTE(a) ULPGATE_QUOTE_TOKEN(a)

// Keeps same-named templates apart when one program is built for several architectures.
#if __NPU_ARCH__ == 3101
#define ULPGATE_ARCH_NAMESPACE arch_3510
#else
#define ULPGATE_ARCH_NAMESPACE ULPGATE_JOIN(arch_, __NPU_ARCH__)
#endif
#define ULPGATE_ARCH_TEXT "architecture " ULPGATE_QUOTE(__NPU_ARCH__)

#ifndef __global__
#define __global__
#endif
#define __aicore__
#define __gm__
#define __ubuf__
#define GM_ADDR __gm__ std::uint8_t*
#define ASCEND_IS_AIC constexpr(false)
#define ASCEND_IS_AIV constexpr(true)

#define ULPGATE_ASSERT(condition) \
  ((condition) ? void() : ::ulpgate::report_fault({"ASSERT", ::ulpgate::call_site::here()}, #condition " is false"))
// The device compiler drops these, so operators have some that would not compile.
#ifdef ULPGATE_BUILDS_OPERATOR
#define ASSERT(...)
#else
#define ASSERT(condition) ULPGATE_ASSERT(condition)
#endif

using half = ulpgate::half;
using bfloat16_t = ulpgate::bfloat16;
using float16_t = half;
using float32_t = float;
// The vendor declares these two only from 3510 on, so an operator for an earlier chip may have its own.
#if !defined(ULPGATE_BUILDS_OPERATOR) || __NPU_ARCH__ >= 3510
using complex32 = ulpgate::complex_of<half>;
using complex64 = ulpgate::complex_of<float>;
namespace AscendC {
using ::complex32;
using ::complex64;
}  // namespace AscendC
#endif
struct int4b_t {};  // Kernels test for it. No function takes it.

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

static_assert(architecture_index(__NPU_ARCH__) >= 0,
              "__NPU_ARCH__ must be 1001, 2002, 2201, 3002, 3102, 3003, 3113, 3510 (or 3101), 5102, 9201 or 5162");
inline constexpr const architecture& target =
    architectures[architecture_index(__NPU_ARCH__) < 0 ? 0 : architecture_index(__NPU_ARCH__)];

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
