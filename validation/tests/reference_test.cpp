// The tiers of the reference, against mpmath and against each other.
#include <fmt/format.h>

#include "reference/arrays/arrays.h"
#include "reference/definitions.h"
#include "reference/interval/enclose.h"
#include "reference/interval/multiprecision.h"
#include "reference/series.h"
#include "reference/shortcuts/anchor.h"
#include "reference/shortcuts/expansion.h"
#include "reference/shortcuts/lattice.h"
#include "validation/sweep/host.h"
#include "validation/sweep/random.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

using namespace reference;

template <class Real = long_real>
interval<Real> precisely(const std::string& text, double x) {
  return enclose_precisely<Real>(formula(text, {"x"}), std::array{exact_value{x}});
}

// Whether two enclosures of one value agree. NaN must be certain in both or in neither.
bool agree(const interval<long_real>& narrow, const interval<double>& wide) {
  if (wide.unknown || narrow.unknown) return true;
  if (wide.is_nan() || narrow.is_nan()) return wide.is_nan() && narrow.is_nan();
  const bool signs_clash =
      wide.has_known_sign() && narrow.has_known_sign() && wide.is_negative() != narrow.is_negative();
  return narrow.high >= wide.low && narrow.low <= wide.high && !signs_clash;
}

bool within(const interval<long_real>& narrow, const long_real& centre, double radius) {
  if (isnan(centre)) return narrow.is_nan();
  if (!std::isfinite(radius)) return true;
  return !narrow.is_nan() && (radius == 0 ? agree(narrow, static_cast<double>(centre))
                                          : narrow.high >= centre - radius && narrow.low <= centre + radius);
}

// How many inputs the Eigen tier decides. Both fast tiers must hold the multiprecision value everywhere.
std::size_t compare_tiers(const std::string& text, const std::vector<double>& xs, const std::vector<double>& ys = {}) {
  const formula definition(text, {"x", "y"});
  const auto inputs_at = [&](std::size_t at) {
    return std::array{exact_value{xs[at]}, exact_value{ys.empty() ? 0 : ys[at]}};
  };
  std::vector<interval<long_real>> exact(xs.size());
  parallel_for(xs.size(), 0,
               [&](std::size_t at, unsigned) { exact[at] = enclose_precisely<long_real>(definition, inputs_at(at)); });
  for (std::size_t at = 0; at < xs.size(); ++at) {
    if (!agree(exact[at], enclose(definition, inputs_at(at))))
      BOOST_FAIL(fmt::format("the double interval of {} misses at {:a}, {:a}", text, xs[at], inputs_at(at)[1].high));
  }
  std::size_t decided = 0;
  for_each_isa([&] {
    array_evaluator evaluate(definition, sine_method::sum_rule);
    decided = 0;
    for (std::size_t first = 0; first < xs.size(); first += batch_length) {
      const std::size_t count = std::min<std::size_t>(batch_length, xs.size() - first);
      const ball_array found =
          evaluate(std::array{ball_array{&xs[first]}, ball_array{ys.empty() ? nullptr : &ys[first]}}, count);
      for (std::size_t lane = 0, at = first; lane < count; ++lane, ++at) {
        const double radius = found.radius != nullptr ? found.radius[lane] : 0;
        if (!exact[at].unknown && !within(exact[at], found.value[lane], radius))
          BOOST_FAIL(fmt::format("the ball of {} misses at {:a}, {:a}", text, xs[at], inputs_at(at)[1].high));
        decided += std::isnan(found.value[lane]) || radius <= std::abs(found.value[lane]) * 0x1p-42 + 0x1p-200 ? 1 : 0;
      }
    }
  });
  return decided;
}

std::vector<double> random_floats(std::uint64_t seed, std::size_t count) {
  random_stream random(seed);
  const double specials[] = {0, -0.0, 1, -1, 2, 0.5, HUGE_VAL, -HUGE_VAL, std::nan(""), 0x1p-149};
  std::vector<double> values;
  while (values.size() < count) {
    const std::uint64_t kind = random.below(8);
    values.push_back(kind == 0  ? specials[random.below(std::size(specials))]
                     : kind < 4 ? decode(dtype::f32, random.bits() >> 32).high
                                : nearest_in(dtype::f32, 3 * random.bell()));
  }
  return values;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(references)

// From mpmath at 400 bits.
BOOST_AUTO_TEST_CASE(multiprecision_functions_hold_known_values) {
  const std::tuple<const char*, double, const char*> known[] = {
      {"exp(x)", -96, "2.03109266273481092569036877771295538267081768e-42"},
      {"exp(x)", 0.75, "2.11700001661267466854536981983709561013449158"},
      {"exp2(x)", 0.3125, "1.24185781207348404859367746872659560551104100"},
      {"expm1(x)", 0x1p-30, "9.31322575049159384753834034792046984499344770e-10"},
      {"expm1(x)", -1.5, "-7.76869839851570171066719529235987478657828371e-1"},
      {"log(x)", 0x1.000002p0, "1.19209282445354457087579157062530716060862365e-7"},
      {"log(x)", 0x1.bf08ebp34, "2.41244632186085665315751597837661677806585054e+1"},
      {"log2(x)", 3, "1.58496250072115618145373894394781650875981441"},
      {"log10(x)", 7, "8.45098040014256830712216258592636193483572396e-1"},
      {"log1p(x)", 0x1p-40, "9.09494701772514647608762799434692470904243110e-13"},
      {"log1p(x)", -0.75, "-1.38629436111989061883446424291635313615100027"},
      {"sin(x)", 0x1p100, "-8.72183605418267309780719778213470559324313273e-1"},
      {"sin(x)", 0.5, "4.79425538604203000273287935215571388081803368e-1"},
      {"cos(x)", 0x1p100, "4.89178656974721449905789308751345884684142605e-1"},
      {"cos(x)", 1.5703125, "4.83826776020248693804876290776874060940332271e-4"},
      {"tan(x)", 1.5, "1.41014199471717193876460836519877564456595436e+1"},
      {"asin(x)", 0.999755859375, "1.54869879029173567930097265881923671360453228"},
      {"asin(x)", -0x1p-20, "-9.53674316406394560289664793089102218648031077e-7"},
      {"acos(x)", 0.999755859375, "2.20975365031609399303490328205147284940524239e-2"},
      {"acos(x)", -0.5, "2.09439510239319549230842892218633525613144627"},
      {"atan(x)", -3, "-1.24904577239825442582991707728109012307782940"},
      {"atan(x)", 0x1p60, "1.57079632679489661836395995365134789489262246"},
      {"sinh(x)", 0x1p-12, "2.44140627425319211955823127934496490081961710e-4"},
      {"sinh(x)", -5, "-7.42032105777887589770094719960645655996194090e+1"},
      {"cosh(x)", -3, "1.00676619957777658419539360351158898368098037e+1"},
      {"tanh(x)", 0x1p-17, "7.62939453110197026338675904716240552382978089e-6"},
      {"tanh(x)", 9, "9.99999969540040974479302111183582397525360373e-1"},
      {"asinh(x)", 0x1p-25, "2.98023223876953080883700663838541639273465424e-8"},
      {"asinh(x)", -1000, "-7.60090270954198861152328978466493963356833912"},
      {"acosh(x)", 0x1.00001p0, "1.38106782224758118785572032949489505231812912e-3"},
      {"acosh(x)", 1000000.0, "1.45086577385239694135251807558143618136300257e+1"},
      {"atanh(x)", -0.999755859375, "-4.50539563475780102009121735408299170471448894"},
      {"atanh(x)", 0x1p-9, "1.95312748353254999865077088685417531900668016e-3"},
      {"erf(x)", 0x1p-60, "9.78712915481871002350427061271206558190918085e-19"},
      {"erf(x)", -2.5, "-9.99593047982555041060435784260025087279651323e-1"},
      {"erf(x)", 5, "9.99999999998462540205571965149811656514616621e-1"},
      {"erfc(x)", -1, "1.84270079294971486934122063508260925929606700"},
      {"erfc(x)", 3, "2.20904969985854413727761295823203798477070874e-5"},
      {"erfc(x)", 3.125, "9.89673462524561946863337785376950472241519981e-6"},
      {"erfc(x)", 9, "4.13703174651381023805390346736252459571019199e-37"},
      {"erfc(x)", 100, "6.40596142492173203902133914858639414821441440e-4346"},
      {"3 ** x", 1.3125, "4.2288438275483998695214097403544782851592825"}};
  for (const auto& [text, x, digits] : known) {
    BOOST_TEST_CONTEXT(text << " at " << x) {
      const interval<longest_real> narrow = precisely<longest_real>(text, x);
      const interval<long_real> wide = precisely(text, x);
      BOOST_TEST((abs(narrow.low / longest_real(digits) - 1) < 1e-43 &&
                  (narrow.high - narrow.low) / abs(narrow.low) < 1e-120));
      BOOST_TEST((longest_real(wide.low) <= narrow.low && longest_real(wide.high) >= narrow.high));
    }
  }
}

BOOST_AUTO_TEST_CASE(exact_results_are_recognised) {
  const std::tuple<const char*, double, double> exact[] = {{"sqrt(x)", 2.25, 1.5},
                                                           {"1 / sqrt(x)", 4, 0.5},
                                                           {"exp(x)", 0, 1},
                                                           {"log(x)", 1, 0},
                                                           {"log2(x)", 8, 3},
                                                           {"exp2(x)", -3, 0.125},
                                                           {"log10(x)", 1000, 3},
                                                           {"x ** 3", -3, -27},
                                                           {"x ** -2", 4, 0.0625},
                                                           {"x ** 1.5", 4, 8},
                                                           {"-x ** 2", 3, -9},
                                                           {"2 ** x ** 2", 2, 16},
                                                           {"x - 1 - 2", 0, -3},
                                                           {"x / 4 / 2", 8, 1},
                                                           {"2.50e1 * x", 2, 50},
                                                           {"round(x)", -2.5, -3},
                                                           {"rint(x)", -2.5, -2},
                                                           {"sign(x)", -4, -1},
                                                           {"where(x >= 1, 2, 1 / 0)", 1, 2},
                                                           {"tanh(x)", HUGE_VAL, 1},
                                                           {"1 / x", -0.0, -HUGE_VAL},
                                                           {"(x + 1e30) - 1e30", 0x1p-20, 0x1p-20}};
  for (const auto& [text, x, value] : exact) {
    const interval<long_real> found = precisely(text, x);
    BOOST_TEST((found.is_point() && found.low == value), text);
  }
  BOOST_TEST(!precisely("x / 10", 1).is_point());
  BOOST_TEST(!precisely("x + 2 ** -200", 1).is_point());
  BOOST_TEST((precisely("0.1 - x", 0.1).high < 0));  // The constant is a tenth, and not the double nearest to it.
}

BOOST_AUTO_TEST_CASE(values_beyond_the_exponent_range_are_huge_or_tiny) {
  const interval<long_real> tiny = precisely("1 / (1 + exp(-x))", -3e38);
  BOOST_TEST((tiny.nonzero && !tiny.is_negative() && tiny.high < 0x1p-1000));
  BOOST_TEST((precisely("1 / exp(x)", -3e38).low > 0x1p1000));
  BOOST_TEST(precisely("x * exp(x)", -3e38).is_negative());
  BOOST_TEST(!precisely("exp(x) - exp(x)", 3e38).is_nan());
  BOOST_TEST(precisely("exp(x) - exp(x)", HUGE_VAL).is_nan());
}

BOOST_AUTO_TEST_CASE(fast_tiers_hold_the_multiprecision_value_on_all_16_bit_inputs_and_a_float_sample) {
  std::vector<double> inputs = random_floats(20, 30000);
  for (const dtype type : {dtype::f16, dtype::bf16}) {
    for (std::uint64_t bits = 0; bits < 0x10000; ++bits) inputs.push_back(decode(type, bits).high);
  }
  // Whole batches of moderate values take another path through exp.
  random_stream random(19);
  for (int turn = 0; turn < 20000; ++turn) inputs.push_back(nearest_in(dtype::f32, random.uniform(-104, 104)));
  for (const char* text : {meaning::exp, meaning::ln, meaning::sqrt, meaning::rsqrt, meaning::reciprocal,
                           meaning::trunc, meaning::relu, meaning::abs, meaning::neg}) {
    BOOST_TEST(compare_tiers(text, inputs) > inputs.size() * 3 / 4, text);
  }
}

BOOST_AUTO_TEST_CASE(fast_tiers_hold_the_multiprecision_value_of_composite_formulas) {
  const std::vector<double> xs = random_floats(21, 1500);
  const std::vector<double> ys = random_floats(22, 1500);
  for (const char* text : {"x + y",
                           "x - y",
                           "x * y",
                           "x / y",
                           "min(x, y)",
                           "max(x / 3, y)",
                           "x + 0.3 * (y - x)",
                           "sqrt(x * x + y * y)",
                           "sqrt(x / 3 - y)",
                           "x / (1 + exp(-x))",
                           "0.5 * x * (1 + erf(x / sqrt(2)))",
                           "log(1 + exp(x))",
                           "tanh(0.79 * (x + 0.044715 * x ** 3))",
                           "pow(x, y)",
                           "floor(x / 3) + ceil(y)",
                           "round(x * y)",
                           "where(x / 3 < y, exp(x), log(y))",
                           "(x == y) + (x / 7 != y) + (x <= y)",
                           "sin(x) * cos(y / 3)",
                           "expm1(x) + log1p(y)",
                           "asin(x / 7) + acos(y)",
                           "atan(x) + sinh(y)",
                           "cosh(x / 3)",
                           "asinh(x) + atanh(y / 9)",
                           "acosh(x)",
                           "erfc(x)",
                           "exp2(x) + log2(y)",
                           "log10(x)",
                           "quantize(x / 3, 11, 15, ceil)",
                           "quantize(x, 8, 127, odd)"}) {
    BOOST_TEST(compare_tiers(text, xs, ys) > xs.size() / 4, text);
  }
}

BOOST_AUTO_TEST_CASE(fast_tiers_hold_the_sines_of_consecutive_large_floats) {
  std::vector<double> inputs;
  for (const std::uint64_t first : {0x47000000U, 0x47000200U, 0xd5123400U, 0x6e000000U}) {
    for (std::uint64_t at = 0; at < batch_length; ++at) inputs.push_back(decode(dtype::f32, first + at).high);
  }
  for (const char* text : {"sin(x)", "cos(x)"}) BOOST_TEST(compare_tiers(text, inputs) > inputs.size() * 3 / 4, text);
}

BOOST_AUTO_TEST_CASE(a_lattice_follows_from_the_constants) {
  const auto is = [](const char* text, double quantum, double denominator) {
    const auto found = lattice_of(formula(text, {"x"}), std::array{0.25});
    return found && found->quantum == quantum && found->denominator == denominator;
  };
  BOOST_TEST((is("x / 12", 0.0625, 3) && is("0.1 * x", 0.125, 5) && is("x * x - 8", 0.0625, 1)));
  BOOST_TEST((is("where(exp(x) < 1, x / 3, x / 7)", 0.25, 21) && is("max(0, -x)", 0.25, 1)));
  for (const char* text : {"1 / x", "x / pi", "x + sqrt(2)", "exp(x)"})
    BOOST_TEST(!lattice_of(formula(text, {"x"}), std::array{0.25}), text);
}

BOOST_AUTO_TEST_CASE(an_expansion_and_its_cubics_hold_every_value_of_the_run) {
  std::vector<std::string> texts = {meaning::rsqrt,
                                    meaning::reciprocal,
                                    meaning::relu,
                                    "x / (1 + exp(-x))",
                                    "x * x - 3 * x",
                                    "where(x < 1, -x, 0.1 * x)",
                                    "where(x > 0, x, exp(x) - 1)",
                                    "abs(x) ** 1.7",
                                    "log(1 + exp(x))",
                                    "0.5 * x * (1 + erf(x / sqrt(2)))",
                                    "asin(x / 50)",
                                    "acos(x / 50)",
                                    "atanh(x / 50)",
                                    "acosh(1 + abs(x))"};
  for (const std::string name : {"abs", "sqrt", "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sin", "cos",
                                 "tan", "atan", "sinh", "cosh", "tanh", "asinh", "erf", "erfc"})
    texts.push_back(name + "(x)");
  random_stream random(23);
  for (const std::string& text : texts) {
    const formula definition(text, {"x"});
    std::size_t narrow = 0;
    for (int turn = 0; turn < 120; ++turn) {
      // In the long runs, the remainder is far larger than the rounding.
      const std::size_t run = turn % 3 == 0 ? 1 << 20 : 1 << 14;
      const std::uint64_t bits =
          (turn % 2 == 0 ? random.bits() >> 32 : encode(dtype::f32, 3 * random.bell())) / run * run;
      const double first = decode(dtype::f32, bits).high;
      const taylor_model inputs = evenly_spaced(first, decode(dtype::f32, bits + 1).high - first, run);
      const auto found = std::isfinite(first) ? expand(definition, inputs, run) : std::nullopt;
      if (!found) continue;
      narrow += found->curve.radius <= found->curve.size() * 0x1p-41 ? 1 : 0;
      for (const std::size_t at : {std::size_t{0}, std::size_t{random.below(run)}, run - 1}) {
        const interval<long_real> exact = precisely(text, decode(dtype::f32, bits + at).high);
        const auto holds = [&](const taylor_model& curve, std::size_t n) {
          long_real value = 0;
          for (std::size_t k = curve.c.size(); k-- > 0;) value = value * (2.0 * (at % n) / n - 1) + curve.c[k];
          return exact.high >= value - curve.radius && exact.low <= value + curve.radius;
        };
        BOOST_TEST_REQUIRE((holds(found->curve, run) && holds(found->curve.cubic_part(at / (run / 4), 4), run / 4)),
                           text << " at " << hex_of(dtype::f32, bits + at));
      }
    }
    BOOST_TEST(narrow > 15U, text);
  }
}

BOOST_AUTO_TEST_CASE(an_anchor_tells_the_side_and_holds_the_value) {
  const std::tuple<const char*, double, double, bool> cases[] = {
      {"tanh(x)", 50, 1, false},
      {"tanh(x)", -30, -1, true},
      {"erf(x)", 9, 1, false},
      {"erfc(x)", -9, 2, false},
      {"erfc(x)", -0x1p-80, 1, true},
      {"expm1(x)", -90, -1, true},
      {"exp(x)", 0x1p-140, 1, true},
      {"exp2(x)", -0x1p-70, 1, false},
      {"cos(x)", 0x1p-90, 1, false},
      {"cosh(x)", -0x1p-90, 1, true},
      {"sigmoid(x)", 0x1p-100, 0.5, true},
      {"sigmoid(x)", 80, 1, false},
      {"x * sigmoid(x)", 64, 64, false},
      {"x / (1 + exp(-x))", -0x3p-149, -0x3p-150, true},
      {"0.5 * x * (1 + erf(x / sqrt(2)))", 0x3p-149, 0x3p-150, true},
      {"x * min(max(x + 3, 0), 6) / 6", 0x1p-149, 0x1p-150, true}};
  for (const auto& [text, x, anchor, is_above] : cases) {
    const anchored found = enclose_anchored(formula(text, {"x"}), std::array{anchored{x}});
    const interval<longest_real> rest = precisely<longest_real>(text, x) - interval<longest_real>(anchor);
    BOOST_TEST((found.centre == anchor && found.offset.nonzero && found.offset.is_negative() != is_above), text);
    BOOST_TEST((found.offset.low <= rest.low && rest.high <= found.offset.high), text);
  }
}

// Each value is known to 2^-60 or better, and no parser's rewriting reaches these forms.
BOOST_AUTO_TEST_CASE(steps_beyond_the_exponent_range_may_cancel) {
  const std::tuple<const char*, double, double> known[] = {{"(exp(x) - exp(-x)) / (exp(x) + exp(-x))", -3e38, -1},
                                                           {"exp(x) / (1 + exp(x))", 2e9, 1},
                                                           {"(exp(2 * x) - 1) / (exp(2 * x) + 1)", 1e30, 1},
                                                           {"log(exp(x) / (1 + exp(x)))", -1e30, -1e30},
                                                           {"x * exp(1.7 * x) / (2 + exp(1.7 * x))", 1e30, 1e30},
                                                           {"sinh(x) / cosh(x)", -1e20, -1},
                                                           {"log(cosh(x))", -1e30, 1e30},
                                                           {"log2(exp2(x) + 3 * exp2(x))", 0x1p40, 0x1p40 + 2},
                                                           {"sqrt(exp(2 * x)) * exp(-x)", 1e15, 1},
                                                           {"exp(x) ** 3 / max(exp(3 * x), 5)", 1e12, 1}};
  for (const auto& [text, x, value] : known) {
    const interval<long_real> found = precisely(text, x);
    BOOST_TEST((!found.is_special() && abs(found.low - value) + abs(found.high - value) < std::abs(value) * 0x1p-50),
               text);
    BOOST_TEST(agree(found, enclose(formula(text, {"x"}), std::array{exact_value{x}})), text);
  }
}

BOOST_AUTO_TEST_CASE(a_zero_keeps_its_sign_beside_inexact_lanes) {
  const double xs[] = {-0.0, 0.0, 0.7};
  for (const char* function :
       {"sqrt", "tanh", "sinh", "asinh", "atanh", "asin", "atan", "erf", "expm1", "log1p", "sin", "trunc"}) {
    const formula definition(fmt::format("{}(x / 3)", function), {"x"});
    array_evaluator evaluate(definition, sine_method::sum_rule);
    const ball_array found = evaluate(std::array{ball_array{xs}}, std::size(xs));
    BOOST_TEST((found.value[0] == 0 && std::signbit(found.value[0]) && !std::signbit(found.value[1])), function);
  }
}

// Adding 0 first hides each form from the parser.
BOOST_AUTO_TEST_CASE(forms_that_cancel_keep_their_value_and_need_no_multiprecision) {
  const std::pair<const char*, const char*> forms[] = {
      {"1 + erf(x)", "1 + (0 + erf(x))"},         {"1 - erf(x)", "1 - (0 + erf(x))"},
      {"tanh(x) + 1", "0 + tanh(x) + 1"},         {"1 - tanh(x)", "1 - (0 + tanh(x))"},
      {"exp(x) - 1", "0 + exp(x) - 1"},           {"1 - exp(x)", "1 - (0 + exp(x))"},
      {"log(x + 1)", "log(0 + (x + 1))"},         {"log(1 + exp(x))", "log(0 + (1 + exp(x)))"},
      {"1 - sigmoid(x)", "1 - (0 + sigmoid(x))"}, {"log(sigmoid(x))", "log(0 + sigmoid(x))"}};
  for (const auto& [text, hidden] : forms) {
    for (const double x : {0.0, -0.0, 0x1p-60, -0x1p-60, 0.75, -1.0, 9.0, -9.0, HUGE_VAL, -HUGE_VAL, std::nan("")}) {
      const interval<double> found = enclose(formula(text, {"x"}), std::array{exact_value{x}});
      BOOST_TEST(agree(precisely(hidden, x), found), text << " at " << x);
      BOOST_TEST((found.is_special() || found.high - found.low <= std::abs(found.low) * 0x1p-42), text << " at " << x);
    }
  }
}

BOOST_AUTO_TEST_CASE(statistics_are_exact) {
  const auto is = [](statistic which, const groups& data, double numerator, double denominator) {
    const interval<long_real> found = enclose_statistic<long_real>(which, data);
    return abs(found.low * denominator - numerator) <= 1e-50 && (denominator != 1 || found.is_point());
  };
  BOOST_TEST(is(statistic::sum, {{1e30, 1, -1e30}}, 1, 1));
  BOOST_TEST(is(statistic::variance, {{4096, 4097, 4098}}, 2, 3));
  BOOST_TEST(is(statistic::variance, {{0.1, 0.1, 0.1}}, 0, 1));
  // The groups {1, 3} and {5, 6, 7}.
  const groups grouped{{2, 6}, {2, 3}, {2, 2}};
  BOOST_TEST(is(statistic::mean, grouped, 22, 5));
  BOOST_TEST(is(statistic::squared_deviations, grouped, 116, 5));
  BOOST_TEST(is(statistic::corrected_variance, grouped, 29, 5));
  BOOST_TEST(scale_of(statistic::variance, grouped) == 24);
  BOOST_TEST(scale_of(statistic::sum, {{1, -2}}) == 3);
}

BOOST_AUTO_TEST_CASE(a_formula_error_points_at_its_column) {
  const auto error_of = [](const std::string& text) { return failure_of([&] { formula(text, {"x"}); }); };
  BOOST_TEST(error_of("1 + * x") == "formula, column 5: expected a number, a name or '('\n  1 + * x\n      ^");
  BOOST_TEST(mentions(error_of("exp(y)"), {"column 5", "unknown name 'y'", "x, pi"}));
  BOOST_TEST(mentions(error_of("x + gamma(x)"), {"column 5", "unknown function 'gamma'", "erfc"}));
  BOOST_TEST(mentions(error_of("max(x)"), {"column 1", "reduces along an axis"}));
  BOOST_TEST(mentions(error_of("(x"), {"column 3", "expected ')'"}));
  BOOST_TEST(mentions(error_of("2x"), {"column 2"}));
  BOOST_TEST(mentions(error_of("0 < x < 1"), {"do not chain"}));
  BOOST_TEST(mentions(error_of(std::string(101, '(') + "x" + std::string(101, ')')), {"nested more than 100"}));
  BOOST_TEST(mentions(error_of(std::string(10001, ' ')), {"longer than 10000"}));
  BOOST_TEST(error_of(std::string(99, '(') + "x" + std::string(99, ')')).empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
