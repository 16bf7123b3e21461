// Holds your own functions to a ULP limit, in Boost.Test.
#define BOOST_TEST_MODULE functions
#include <ulpgate/boost_test.h>

#include <boost/test/unit_test.hpp>
#include <cmath>

using ulpgate::half;

// All 65,536 inputs.
BOOST_AUTO_TEST_CASE(sigmoid_in_half) {
  const auto sigmoid = [](half x) { return 1 / (1 + std::exp(-static_cast<float>(x))); };
  BOOST_TEST(ulpgate::within(ulpgate::measure<half>(sigmoid, "1 / (1 + exp(-x))"), 0.501));
}

// Spans suit vectorised code. With two inputs, the sweep is a seeded sample with the special values crossed.
BOOST_AUTO_TEST_CASE(a_sum_of_arrays) {
  const auto add = [](std::span<const float> a, std::span<const float> b, std::span<float> sum) {
    for (std::size_t at = 0; at < sum.size(); ++at) sum[at] = a[at] + b[at];
  };
  BOOST_TEST(ulpgate::correctly_rounded(ulpgate::measure<float>(add, "a + b")));
}

// The textbook form cancels near 0, and the suite finds that.
BOOST_AUTO_TEST_CASE(a_naive_expm1_is_caught) {
  const auto cell = ulpgate::measure<float>([](float x) { return std::exp(x) - 1; }, "expm1(x)");
  BOOST_TEST_MESSAGE(ulpgate::summary_of(cell));
  BOOST_TEST(cell.measured.max_ulp() > 1e6);
}
