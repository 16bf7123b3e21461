// The reference's functions against MPFR, which shares no code with Boost's.
#include <mpfr.h>

#include "reference/interval/multiprecision.h"
#include "validation/sweep/random.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

using namespace reference;

struct checked_function {
  const char* name;
  int (*by_mpfr)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  int largest_exponent;  // Of the inputs' magnitudes.
  double offset = 0;     // With one, the inputs lie above it.
};

const checked_function functions[] = {
    {"exp", mpfr_exp, 7},         {"exp2", mpfr_exp2, 7},         {"expm1", mpfr_expm1, 7},
    {"log", mpfr_log, 127, 1e-9}, {"log2", mpfr_log2, 127, 1e-9}, {"log10", mpfr_log10, 127, 1e-9},
    {"log1p", mpfr_log1p, 0},     {"sqrt", mpfr_sqrt, 127, 1e-9}, {"sin", mpfr_sin, 127},
    {"cos", mpfr_cos, 127},       {"tan", mpfr_tan, 127},         {"asin", mpfr_asin, 0},
    {"acos", mpfr_acos, 0},       {"atan", mpfr_atan, 127},       {"sinh", mpfr_sinh, 7},
    {"cosh", mpfr_cosh, 7},       {"tanh", mpfr_tanh, 7},         {"asinh", mpfr_asinh, 127},
    {"acosh", mpfr_acosh, 30, 1}, {"atanh", mpfr_atanh, 0},       {"erf", mpfr_erf, 4},
    {"erfc", mpfr_erfc, 4}};

// MPFR's value to about 210 bits, as a sum of doubles.
longest_real value_by(const checked_function& function, double x) {
  MPFR_DECL_INIT(rest, 400);
  mpfr_set_d(rest, x, MPFR_RNDN);
  function.by_mpfr(rest, rest, MPFR_RNDN);
  longest_real sum = 0;
  for (int part = 0; part < 4; ++part) {
    const double leading = mpfr_get_d(rest, MPFR_RNDN);
    sum += leading;
    mpfr_sub_d(rest, rest, leading, MPFR_RNDN);
  }
  return sum;
}

template <class Real>
bool holds(const interval<Real>& found, const longest_real& value) {
  const longest_real slack = abs(value) * 0x1p-200;
  return !found.unknown && longest_real(found.low) - slack <= value && value <= longest_real(found.high) + slack;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(mpfr)

BOOST_AUTO_TEST_CASE(each_tier_holds_the_value_and_the_last_is_narrow) {
  random_stream random(77);
  for (const checked_function& function : functions) {
    const formula definition(std::string(function.name) + "(x)", {"x"});
    for (int draw = 0; draw < 100; ++draw) {
      const int lowest = draw % 2 == 0 ? -60 : -3;
      const int highest = draw % 4 == 1 ? std::min(function.largest_exponent, 3) : function.largest_exponent;
      const double drawn = std::ldexp(random.uniform(-1, 1), random.between(lowest, highest));
      const double x = function.offset != 0 ? function.offset + std::abs(drawn) : drawn;
      const longest_real value = value_by(function, x);
      // The first tier may be wide, since it loses the bits that a large angle's reduction cancels.
      const auto first = enclose_precisely<long_real>(definition, std::array{exact_value{x}});
      const auto last = enclose_precisely<longest_real>(definition, std::array{exact_value{x}});
      BOOST_TEST(((first.unknown || holds(first, value)) && holds(last, value) &&
                  last.high - last.low <= abs(value) * 0x1p-300),
                 function.name << " at " << std::hexfloat << x);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
