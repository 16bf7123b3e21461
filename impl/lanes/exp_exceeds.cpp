// Double-double arithmetic (Dekker 1971) with about 2^-104 of relative error per operation.
#include "impl/lanes/exp_exceeds.h"

namespace ulpgate {
namespace {

struct pair {
  double high;
  double low;
};

pair renormalise(double large, double small) {
  const double sum = large + small;
  return {sum, small - (sum - large)};
}

pair operator*(pair a, pair b) {
  const double product = a.high * b.high;
  return renormalise(product, __builtin_fma(a.high, b.high, -product) + (a.high * b.low + a.low * b.high));
}

pair quotient(double a, double b) {
  const double high = a / b;
  return {high, __builtin_fma(-high, b, a) / b};
}

// For |a| < 1.
pair one_plus(pair a) {
  const pair sum = renormalise(1, a.high);
  return renormalise(sum.high, sum.low + a.low);
}

}  // namespace

bool exp_exceeds(double x, double bound) {
  // e^x = (e^r)^512 with |r| < 0.22. The series is cut below 2^-114, and nine squarings cost nine bits.
  constexpr int squarings = 9;
  const double r = x / (1 << squarings);
  // Plain double loses 2^-53 a step and so 2^-42 in all, which is enough for most comparisons.
  double rough = 1;
  for (int term = 14; term > 0; --term) rough = 1 + rough * (r / term);
  for (int step = 0; step < squarings; ++step) rough *= rough;
  if (__builtin_fabs(rough - bound) > rough * 0x1p-38) return rough > bound;

  pair power{1, 0};
  for (int term = 20; term > 0; --term) power = one_plus(power * quotient(r, term));
  for (int step = 0; step < squarings; ++step) power = power * power;
  return (power.high - bound) + power.low > 0;
}

}  // namespace ulpgate
