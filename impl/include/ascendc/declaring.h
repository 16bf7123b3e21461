// What the API's functions are declared with: the caller's line, and the refusal of what a chip lacks.
#pragma once

#include "ascendc/target.h"

// The last parameter of every API function, through which a message names the caller's line.
#define ULPGATE_SITE const ::ulpgate::call_site site = ::ulpgate::call_site::here()

// A pointer to a function has the vendor's signature, without that parameter. A call cannot deduce Void, so only a
// pointer's type chooses these overloads. They know their caller by the return address.
#define ULPGATE_RETURN_SITE ::ulpgate::call_site::returning_to(__builtin_return_address(0))
#define ULPGATE_ADDRESSABLE(name)                                        \
  template <typename T, typename Void, typename... Rest>                 \
  [[gnu::noinline]] Void name(const LocalTensor<T>& dst, Rest... rest) { \
    return name<T>(dst, rest..., ULPGATE_RETURN_SITE);                   \
  }                                                                      \
  template <typename T, bool option, typename Void, typename... Rest>    \
  [[gnu::noinline]] Void name(const LocalTensor<T>& dst, Rest... rest) { \
    return name<T, option>(dst, rest..., ULPGATE_RETURN_SITE);           \
  }
// For a function of two types, which its pointer must name.
#define ULPGATE_ADDRESSABLE_MIXED(name)                                          \
  template <typename T, typename U, typename Void, typename... All>              \
  [[gnu::noinline]] Void name(All... all) {                                      \
    return name<T, U>(all..., ULPGATE_RETURN_SITE);                              \
  }                                                                              \
  template <typename T, typename U, bool option, typename Void, typename... All> \
  [[gnu::noinline]] Void name(All... all) {                                      \
    return name<T, U, option>(all..., ULPGATE_RETURN_SITE);                      \
  }

// Refuses `what` unless `ok`, which must depend on a template parameter. The vendor's headers compile most wrong types,
// so operators have such calls in branches that never run. `ulpgate kernel` refuses them only when they do.
#ifdef ULPGATE_REFUSES_WHEN_CALLED
#define ULPGATE_REQUIRE_FEATURE(ok, what) \
  if constexpr (!(ok)) ::ulpgate::report_unavailable(site, what " is not available on " ULPGATE_ARCH_TEXT)
#else
#define ULPGATE_REQUIRE_FEATURE(ok, what) static_assert(ok, what " is not available on " ULPGATE_ARCH_TEXT)
#endif

// The same, with the name of T between two texts. A static_assert cannot compute its message, so each type has one.
#define ULPGATE_REQUIRE_THAT(ok, T, before, after)                                                     \
  do {                                                                                                 \
    constexpr bool is_offered = ok;                                                                    \
    constexpr ::ulpgate::dtype given = ::ulpgate::element_type<T>;                                     \
    ULPGATE_REQUIRE_FEATURE(is_offered || given != ::ulpgate::dtype::f16, before "half" after);        \
    ULPGATE_REQUIRE_FEATURE(is_offered || given != ::ulpgate::dtype::bf16, before "bfloat16_t" after); \
    ULPGATE_REQUIRE_FEATURE(is_offered || given != ::ulpgate::dtype::f32, before "float" after);       \
    ULPGATE_REQUIRE_FEATURE(is_offered || given != ::ulpgate::dtype::f64, before "double" after);      \
    ULPGATE_REQUIRE_FEATURE(is_offered || given != ::ulpgate::dtype::i8, before "int8_t" after);       \
    ULPGATE_REQUIRE_FEATURE(is_offered || given != ::ulpgate::dtype::u8, before "uint8_t" after);      \
    ULPGATE_REQUIRE_FEATURE(is_offered || given != ::ulpgate::dtype::i16, before "int16_t" after);     \
    ULPGATE_REQUIRE_FEATURE(is_offered || given != ::ulpgate::dtype::u16, before "uint16_t" after);    \
    ULPGATE_REQUIRE_FEATURE(is_offered || given != ::ulpgate::dtype::i32, before "int32_t" after);     \
    ULPGATE_REQUIRE_FEATURE(is_offered || given != ::ulpgate::dtype::u32, before "uint32_t" after);    \
    ULPGATE_REQUIRE_FEATURE(is_offered || given != ::ulpgate::dtype::i64, before "int64_t" after);     \
    ULPGATE_REQUIRE_FEATURE(is_offered || given != ::ulpgate::dtype::u64, before "uint64_t" after);    \
    ULPGATE_REQUIRE_FEATURE(is_offered || given != ::ulpgate::dtype::c32, before "complex32" after);   \
    ULPGATE_REQUIRE_FEATURE(is_offered || given != ::ulpgate::dtype::c64, before "complex64" after);   \
  } while (false)

// Refuses a type that the architecture's row does not list for the function, with a count or with this kind of mask.
#define ULPGATE_REQUIRE(name, T) ULPGATE_REQUIRE_THAT(::ulpgate::offers<T>(::ulpgate::api::name), T, #name " of ", "")
#define ULPGATE_REQUIRE_MASKED(name, T, Mask)                                                                 \
  ULPGATE_REQUIRE_THAT(::ulpgate::offers<T>(::ulpgate::api::name, ::ulpgate::form_of<Mask>), T, #name " of ", \
                       " with this mask")

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

template <typename T>
struct TensorTrait {
  using LiteType = T;
};

template <typename T>
struct PrimTypeOf {
  using type = T;
};
template <typename T>
struct PrimTypeOf<TensorTrait<T>> {
  using type = T;
};
template <typename T>
using PrimT = typename PrimTypeOf<T>::type;

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

template <class T>
constexpr dtype element_type = dtype_of<AscendC::PrimT<T>>();

// A mask is a number of lanes, or an array of bits.
template <class Mask>
constexpr call_form form_of =
    std::is_convertible_v<Mask, std::uint64_t> ? call_form::continuous_mask : call_form::bit_mask;

template <class T>
constexpr bool offers(api function, call_form form = call_form::count) {
  return target.accepts(function, element_type<T>, form);
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
