// Chebyshev economisation, so that the polynomials of Exp and Ln come from their Taylor series and not from a table.
#pragma once

#include <array>

namespace ulpgate {

// Lowers the power series with coefficients term(0), term(1), ... to `Degree` for |x| <= reach. Dropping the term
// c x^n then costs only |c| reach^n / 2^(n - 1).
template <int Degree, class Term>
constexpr std::array<double, Degree + 1> economised(Term term, double reach) {
  constexpr int terms = 24;
  std::array<double, terms> series{};
  for (int n = 0; n < terms; ++n) series[n] = term(n);
  for (int n = terms - 1; n > Degree; --n) {
    // Subtracts the multiple of T_n(x / reach) that has the same leading term. Each of its terms follows from the last.
    double coefficient = series[n];
    for (int power = n, k = 1; power >= 0; power -= 2, ++k) {
      series[power] -= coefficient;
      coefficient *= -reach * reach * power * (power - 1) / (4.0 * k * (n - k));
    }
  }
  std::array<double, Degree + 1> kept{};
  for (int n = 0; n <= Degree; ++n) kept[n] = series[n];
  return kept;
}

}  // namespace ulpgate
