// dst = a + b, bits = a < b and the like.
#pragma once

#include "ascendc/arithmetic.h"
#include "ascendc/compare_select.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

// The count that makes And or Or cover a whole tensor.
template <typename T>
std::uint32_t logic_count(const LocalTensor<T>& dst) {
  return dst.GetSize() * (ulpgate::target.logic_has_16_bits && sizeof(PrimT<T>) == 4 ? 2 : 1);
}

#define ULPGATE_OPERATOR(symbol, call)                                                       \
  template <typename T>                                                                      \
  auto operator symbol(const LocalTensor<T>& a, const typename LocalTensor<T>::located& b) { \
    return ulpgate::pending_result{[a, b](const auto& dst) { call; }};                       \
  }

// Over all of dst.
ULPGATE_OPERATOR(+, Add(dst, a, b.tensor, dst.GetSize(), b.site))
ULPGATE_OPERATOR(-, Sub(dst, a, b.tensor, dst.GetSize(), b.site))
ULPGATE_OPERATOR(*, Mul(dst, a, b.tensor, dst.GetSize(), b.site))
ULPGATE_OPERATOR(/, Div(dst, a, b.tensor, dst.GetSize(), b.site))
ULPGATE_OPERATOR(&, And(dst, a, b.tensor, logic_count(dst), b.site))
ULPGATE_OPERATOR(|, Or(dst, a, b.tensor, logic_count(dst), b.site))

// Over all of a.
ULPGATE_OPERATOR(<, Compare(dst, a, b.tensor, CMPMODE::LT, a.GetSize(), b.site))
ULPGATE_OPERATOR(>, Compare(dst, a, b.tensor, CMPMODE::GT, a.GetSize(), b.site))
ULPGATE_OPERATOR(<=, Compare(dst, a, b.tensor, CMPMODE::LE, a.GetSize(), b.site))
ULPGATE_OPERATOR(>=, Compare(dst, a, b.tensor, CMPMODE::GE, a.GetSize(), b.site))
ULPGATE_OPERATOR(==, Compare(dst, a, b.tensor, CMPMODE::EQ, a.GetSize(), b.site))
ULPGATE_OPERATOR(!=, Compare(dst, a, b.tensor, CMPMODE::NE, a.GetSize(), b.site))

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
