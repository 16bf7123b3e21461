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

// The last parameter of every API function, through which a fault names the caller's line.
#define ULPGATE_SITE const ::ulpgate::call_site site = ::ulpgate::call_site::here()

// Lets a kernel take the address of a function with the vendor's signature, which lacks that parameter. A call cannot
// deduce Void, so only a pointer's type chooses these. A fault in such a call names this header, and not the caller.
#define ULPGATE_ADDRESSABLE(name)                                     \
  template <typename T, typename Void, typename... Rest>              \
  Void name(const LocalTensor<T>& dst, Rest... rest) {                \
    return name<T>(dst, rest...);                                     \
  }                                                                   \
  template <typename T, bool option, typename Void, typename... Rest> \
  Void name(const LocalTensor<T>& dst, Rest... rest) {                \
    return name<T, option>(dst, rest...);                             \
  }
// For a function of two types, which its pointer must name.
#define ULPGATE_ADDRESSABLE_MIXED(name)                                          \
  template <typename T, typename U, typename Void, typename... All>              \
  Void name(All... all) {                                                        \
    return name<T, U>(all...);                                                   \
  }                                                                              \
  template <typename T, typename U, bool option, typename Void, typename... All> \
  Void name(All... all) {                                                        \
    return name<T, U, option>(all...);                                           \
  }

// A static_assert cannot compute its message, so there is one for each type.
// The vendor's headers compile most wrong types, so operators have such calls in branches that never run.
#ifdef ULPGATE_REFUSES_WHEN_CALLED
#define ULPGATE_REFUSE(ok, T, id, text) \
  if constexpr (!(ok) && ::ulpgate::dtype_of<T>() == ::ulpgate::dtype::id) ::ulpgate::report_unavailable(site, text)
#else
#define ULPGATE_REFUSE(ok, T, id, text) static_assert((ok) || ::ulpgate::dtype_of<T>() != ::ulpgate::dtype::id, text)
#endif
#define ULPGATE_REQUIRE_THAT(ok, T, before, after)        \
  ULPGATE_REFUSE(ok, T, f16, before "half" after);        \
  ULPGATE_REFUSE(ok, T, bf16, before "bfloat16_t" after); \
  ULPGATE_REFUSE(ok, T, f32, before "float" after);       \
  ULPGATE_REFUSE(ok, T, f64, before "double" after);      \
  ULPGATE_REFUSE(ok, T, i8, before "int8_t" after);       \
  ULPGATE_REFUSE(ok, T, u8, before "uint8_t" after);      \
  ULPGATE_REFUSE(ok, T, i16, before "int16_t" after);     \
  ULPGATE_REFUSE(ok, T, u16, before "uint16_t" after);    \
  ULPGATE_REFUSE(ok, T, i32, before "int32_t" after);     \
  ULPGATE_REFUSE(ok, T, u32, before "uint32_t" after);    \
  ULPGATE_REFUSE(ok, T, i64, before "int64_t" after);     \
  ULPGATE_REFUSE(ok, T, u64, before "uint64_t" after);    \
  ULPGATE_REFUSE(ok, T, c32, before "complex32" after);   \
  ULPGATE_REFUSE(ok, T, c64, before "complex64" after)

#define ULPGATE_FORM_count ""
#define ULPGATE_FORM_continuous_mask " with a continuous mask"
#define ULPGATE_FORM_bit_mask " with a bit mask"

// `name` is the function as the kernel calls it; `row` is the entry of the architecture's table that governs it.
#define ULPGATE_REQUIRE_ROW(name, row, T, form)                                                                   \
  constexpr bool accepted = ::ulpgate::target.accepts(row, ::ulpgate::dtype_of<T>(), ::ulpgate::call_form::form); \
  ULPGATE_REQUIRE_THAT(accepted, T, #name " of ", ULPGATE_FORM_##form " is not available on " ULPGATE_ARCH_TEXT)
#define ULPGATE_REQUIRE_AS(name, row, T, form) ULPGATE_REQUIRE_ROW(name, ::ulpgate::api::row, T, form)
#define ULPGATE_REQUIRE(name, T, form) ULPGATE_REQUIRE_AS(name, name, T, form)

// For what does not depend on a type. `ok` must depend on a template parameter.
#ifdef ULPGATE_REFUSES_WHEN_CALLED
#define ULPGATE_REQUIRE_FEATURE(ok, what) \
  if constexpr (!(ok)) ::ulpgate::report_unavailable(site, what " is not available on " ULPGATE_ARCH_TEXT)
#else
#define ULPGATE_REQUIRE_FEATURE(ok, what) static_assert(ok, what " is not available on " ULPGATE_ARCH_TEXT)
#endif
