// The slow tier: Boost.Multiprecision intervals, good to 144 bits and then to 528.
#pragma once

#include <boost/multiprecision/cpp_bin_float.hpp>
#include <optional>
#include <span>

#include "reference/formula/formula.h"
#include "reference/interval/interval.h"

namespace ulpgate::reference {

template <unsigned Bits>
using real =
    boost::multiprecision::number<boost::multiprecision::cpp_bin_float<Bits, boost::multiprecision::digit_base_2>,
                                  boost::multiprecision::et_off>;
using long_real = real<192>;
using longest_real = real<576>;

template <unsigned Bits>
struct real_traits<real<Bits>> {
  static constexpr int rounding_bits = Bits - 2;
  // Boost promises no bound. Errors of 2^26 last places have been reported, and exp of 10^9 loses 30 bits.
  static constexpr int function_bits = Bits - 48;
  static constexpr int exponent_limit = 1'000'000'000;

  // Rounding cannot have happened if the lowest bit that the exact result may have still fits.
  static bool is_exact_sum(const real<Bits>& a, const real<Bits>& b, const real<Bits>& sum) {
    return a == 0 || b == 0 || top(sum) - std::min(bottom(a), bottom(b)) < std::int64_t{Bits};
  }
  static bool is_exact_product(const real<Bits>& a, const real<Bits>& b, const real<Bits>& product) {
    return top(product) - (bottom(a) + bottom(b)) < std::int64_t{Bits};
  }

 private:
  static std::int64_t top(const real<Bits>& x) { return x.backend().exponent(); }
  static std::int64_t bottom(const real<Bits>& x) {
    return top(x) - (Bits - 1) +
           static_cast<std::int64_t>(boost::multiprecision::backends::eval_lsb(x.backend().bits()));
  }
};

// No precision proves that 0.1 * x is a tie. An enclosure that is narrower than 2^-400 of its size, and has a 70-bit
// number strictly inside, is taken to be that number. Should that be wrong, the error is still right to 2^-370 ULP.
inline std::optional<interval<longest_real>> snapped(const interval<longest_real>& z) {
  if (z.is_special() || isinf(z.low) || isinf(z.high) || z.low == 0) return {};
  const int unit = ilogb(z.low) - 70;
  const longest_real near = ldexp(round(ldexp(z.low, -unit)), unit);
  if (!(z.low < near && near < z.high) || z.high - z.low > ldexp(abs(near), -400)) return {};
  return interval<longest_real>(near);
}

// Defined for long_real and longest_real.
template <class Real>
interval<Real> enclose_precisely(const formula& definition, std::span<const exact_value> inputs);

}  // namespace ulpgate::reference
