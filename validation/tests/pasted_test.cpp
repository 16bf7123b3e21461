// Formulas and files as people have them, against what NumPy and PyTorch make of them.
#include <fmt/format.h>
#include <mpfr.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "reference/interval/enclose.h"
#include "reference/tensors/ball_stages.h"
#include "reference/tensors/settle.h"
#include "validation/check/reducing_formula.h"
#include "validation/sweep/random.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

using namespace reference;

std::map<std::string, std::vector<double>> recorded(const char* group) {
  const auto all = nlohmann::json::parse(std::ifstream(data_file("pasted/values.json")));
  std::map<std::string, std::vector<double>> rows;
  for (const auto& [text, numbers] : all[group].items()) {
    std::istringstream words(numbers.get<std::string>());
    for (std::string word; words >> word;) rows[text].push_back(std::stod(word));
  }
  return rows;
}

// Their doubles have rounding errors, and cancel in places.
bool is_near(double ours, double theirs) {
  if (!std::isfinite(theirs)) return ours == theirs || (std::isnan(ours) && std::isnan(theirs));
  return std::abs(ours - theirs) <= 1e-12 * std::abs(theirs) + 1e-14;
}

double value_of(const std::string& text, double x, double y = 0) {
  const interval<double> found = enclose(formula(text, {"x", "y"}), std::array{exact_value{x}, exact_value{y}});
  BOOST_TEST(!found.unknown, text << " at " << x << ", " << y);
  return found.low;
}

std::string error_of(const std::string& text) {
  return failure_of([&] { stages_of(text, {"x", "ab", "AB"}, {}); });
}

std::vector<double> exact(const std::string& text, const input_tensor& x, const shape_type& results) {
  return reducing_formula(text, {"x"}, {{"dim", -2}}).exact({&x, 1}, results, dtype::f32);
}

// Of 1,000 bits.
class wide {
 public:
  explicit wide(double value) {
    mpfr_init2(number_, 1000);
    mpfr_set_d(number_, value, MPFR_RNDN);
  }
  ~wide() { mpfr_clear(number_); }
  wide(const wide&) = delete;
  wide& operator=(const wide&) = delete;
  operator mpfr_ptr() { return number_; }

 private:
  mpfr_t number_;
};

struct saved_files : scratch_directory {
  saved_files() { shell("cp $DATA/pasted/* ."); }
  command_result check(const std::string& text, const std::string& actual) const {
    return shell(fmt::format("ulpgate check --max-ulp 0.5 --reference '{}' --input x.npy --actual {}", text, actual));
  }
  command_result check_text(const std::string& contents) const { return check("x", write("y.csv", contents)); }
};

BOOST_AUTO_TEST_SUITE(pasted)

BOOST_AUTO_TEST_CASE(functions_have_the_values_of_numpy_and_pytorch) {
  // PyTorch's zeros there depend on the instructions that it uses.
  const auto has_open_zero = [](const std::string& text) {
    return text.find("F.relu") == 0 || text.find("max(") != std::string::npos ||
           text.find("min(") != std::string::npos || text.find("imum(") != std::string::npos;
  };
  for (const char* group : {"unary", "binary"}) {
    auto rows = recorded(group);
    const std::vector<double> xs = rows["x"];
    const std::vector<double> ys = rows.contains("y") ? rows["y"] : xs;
    BOOST_TEST(rows.size() > 10U);
    for (const auto& [text, theirs] : rows) {
      for (std::size_t at = 0; at < xs.size(); ++at) {
        const double ours = value_of(text, xs[at], ys[at]);
        const bool is_other_zero = ours == 0 && theirs[at] == 0 && std::signbit(ours) != std::signbit(theirs[at]);
        BOOST_TEST((is_near(ours, theirs[at]) && (!is_other_zero || has_open_zero(text))),
                   text << " at " << xs[at] << ", " << ys[at] << " is " << ours << ", not " << theirs[at]);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(spellings_mean_the_same) {
  const std::pair<const char*, const char*> alike[] = {{"ＭＡＸ（−X，0.5f）÷2", "max(-x, 0.5) / 2"},
                                                       {"−x² · π + √(y)⁻¹", "-(x ** 2) * pi + 1 / sqrt(y)"},
                                                       {"numpy.E * std::expf(1.e-1F) * Math.PI", "e * exp(0.1) * pi"},
                                                       {"LeakyRelu(-x, 0.5)", "-x / 2"},
                                                       {"gelu(x, approximate=tanh)", "gelu(x, “tanh”)"},
                                                       {"-x % y * 2", "mod(-x, y) * 2"},
                                                       {"x // 0.4", "3"},
                                                       {"1 if x ≥ y else 2 if x ≠ x else 3", "3"},
                                                       {"x < y ? x : y", "x"},
                                                       {"x.astype(np.float32).exp().float()", "exp(x)"}};
  for (const auto& [typed, plain] : alike) BOOST_TEST(is_near(value_of(typed, 1.5, 4), value_of(plain, 1.5, 4)), typed);
  const auto with_names = [](const char* text, std::vector<std::string> names) {
    return enclose(formula(text, std::move(names)), std::array{exact_value{5}, exact_value{7}}).low;
  };
  BOOST_TEST(with_names("X - x", {"x", "X"}) == 2);
  BOOST_TEST(with_names("E + F.abs()", {"E", "F"}) == 12);
  BOOST_TEST(is_near(with_names("np.e", {"e", "y"}), std::exp(1)));
}

BOOST_AUTO_TEST_CASE(ambiguous_text_gets_a_message) {
  const std::pair<const char*, const char*> cases[] = {{"np.max(x, 0)", "an axis or a bound"},
                                                       {"x.var(-1)", "correction=0 or correction=1"},
                                                       {"Ab", "only in case"},
                                                       {"√x + 1", "needs brackets"},
                                                       {"α * x", "'α' has no meaning"},
                                                       {"x & 1", "take comparisons"},
                                                       {"x.astype(np.int8)", "trunc, rint or quantize"},
                                                       {"gelu(x, approximate='fast')", "'none' or 'tanh'"},
                                                       {"elu(x, beta=2)", "unknown argument 'beta'"},
                                                       {"clamp(x, 1, min=2)", "min is given twice"},
                                                       {"clamp(x, max=1, 2)", "needs a name"},
                                                       {"exp(x, 2)", "too many"},
                                                       {"atan2(x)", "'other' is missing"},
                                                       {"sum(x, axis=x)", "an axis is a whole number"}};
  for (const auto& [text, cause] : cases) BOOST_TEST(mentions(error_of(text), {cause}));
}

BOOST_AUTO_TEST_CASE(reductions_have_the_values_of_numpy_and_pytorch) {
  auto rows = recorded("reducing");
  const input_tensor x{{2, 3, 4}, rows["x"]};
  BOOST_TEST(rows.size() > 10U);
  for (const auto& [text, theirs] : rows)
    BOOST_TEST(std::ranges::equal(exact(text, x, {theirs.size()}), theirs, is_near), text);
  BOOST_TEST(exact("sum(x, axis=dim)", x, {2, 4}) == rows["np.sum(x, axis=1)"]);
  BOOST_TEST(exact("max(x)", x, {2, 3}) == exact("np.max(x, axis=2)", x, {2, 3, 1}));
  BOOST_TEST((!has_reduction("max(x, 0) + sum") && has_reduction("1 + Softmax(logits)")));
  BOOST_TEST(mentions(failure_of([&] { exact("sum(x, 3)", x, {6}); }), {"(2, 3, 4) has no axis 3"}));
  BOOST_TEST(mentions(failure_of([&] { exact("sum(x)", x, {3, 2}); }), {"(2, 3, 1)", "(3, 2)"}));
}

BOOST_AUTO_TEST_CASE(what_doubles_lose_is_found_or_undecided) {
  BOOST_TEST(exact("sum(x)", {{5}, {0x1p120, 0x1p50, 0x1p-120, -0x1p120, -0x1p50}}, {1})[0] == 0x1p-120);
  BOOST_TEST(exact("sum(x)", {{3}, {1, 0x1p-24, 0x1p-100}}, {1})[0] > 1 + 0x1p-24);
  BOOST_TEST(is_near(exact("exp(x) / sum(exp(x))", {{2}, {5000, 5000}}, {2})[1], 0.5));
  BOOST_TEST(is_near(exact("log_softmax(x)", {{2}, {0, -50}}, {2})[0] / -std::exp(-50), 1));
  BOOST_TEST(is_near(exact("cumsum(exp(x), 0)", {{2, 2}, {-HUGE_VAL, 0, 1, HUGE_VAL}}, {4})[2], std::exp(1)));
  BOOST_TEST(exact("softmax(x)", {{2}, {-HUGE_VAL, 3}}, {2}) == (std::vector<double>{0, 1}));
  BOOST_TEST(std::isnan(exact("sum(x)", {{2}, {-HUGE_VAL, HUGE_VAL}}, {1})[0]));
  BOOST_TEST(std::isnan(exact("max(x)", {{3}, {1, NAN, 2}}, {1})[0]));
  BOOST_TEST(exact("mean(x)", {{2}, {HUGE_VAL, 1}}, {1})[0] == HUGE_VAL);
  BOOST_TEST(exact("sum(x)", {{2, 0}, {}}, {2}) == (std::vector<double>{0, 0}));
  BOOST_TEST(mentions(failure_of([] { exact("floor(exp(log(sum(x))))", {{2}, {1, 2}}, {1}); }), {"undecided"}));
}

BOOST_AUTO_TEST_CASE(the_bounds_of_a_norm_hold_its_value_by_mpfr) {
  const std::vector<stage> stages = stages_of("(x - mean(x)) / sqrt(var(x) + 1 / 1024)", {"x"}, {});
  random_stream random(7);
  for (int round = 0; round < 200; ++round) {
    input_tensor x{{1 + random.below(700)}};
    const double centre = std::ldexp(random.uniform(-1, 1), static_cast<int>(random.below(30)));
    const auto spread = 1 + random.below(100);
    while (x.values.size() < x.shape[0])
      x.values.push_back(nearest_in(
          dtype::f32, centre + std::ldexp(random.uniform(-1, 1), static_cast<int>(random.below(spread)) - 20)));
    wide mean(0);
    wide deviation(0);
    wide term(0);
    for (const double value : x.values) mpfr_add_d(mean, mean, value, MPFR_RNDN);
    mpfr_div_ui(mean, mean, x.shape[0], MPFR_RNDN);
    for (const double value : x.values) {
      mpfr_d_sub(term, value, mean, MPFR_RNDN);
      mpfr_fma(deviation, term, term, deviation, MPFR_RNDN);
    }
    mpfr_div_ui(deviation, deviation, x.shape[0], MPFR_RNDN);
    mpfr_add_d(deviation, deviation, 1.0 / 1024, MPFR_RNDN);
    mpfr_sqrt(deviation, deviation, MPFR_RNDN);

    const staged_call call(stages, {&x, 1}, true);
    const ball_tensor balls = evaluate_in_balls(call);
    const settled_values settled = settle(call, {.precision = 24, .max_exponent = 127});
    std::size_t misses = 0;
    for (std::size_t at = 0; at < x.values.size(); ++at) {
      mpfr_d_sub(term, x.values[at], mean, MPFR_RNDN);
      mpfr_div(term, term, deviation, MPFR_RNDN);
      misses += mpfr_get_flt(term, MPFR_RNDN) == static_cast<float>(settled.values[at]) ? 0 : 1;
      mpfr_sub_d(term, term, balls.values[at], MPFR_RNDN);
      misses += std::abs(mpfr_get_d(term, MPFR_RNDA)) <= balls.radii[at] ? 0 : 1;
    }
    BOOST_TEST((misses == 0 && !settled.undecided), "round " << round);
  }
}

BOOST_FIXTURE_TEST_CASE(a_dump_is_checked_against_a_reduction, saved_files) {
  BOOST_TEST(ends_with(check("max(x, axis=-1)", "saved.pt:largest.0"), 0));
  BOOST_TEST(ends_with(check("min(x, axis=-1)", "saved.pt:largest.0"), 1));
  BOOST_TEST(ends_with(check("max(x, axis=0)", "saved.pt:largest.0"), 2, {"(1, 3)", "(2)"}));
  // The two large values leave the small one 10 bits.
  write_values("x.bin", dtype::f32, {1000, 0.0625 / 3, -1000, 1, 2, 3});
  const auto sum = [&](double first, const std::string& options) {
    write_values("y.bin", dtype::f32, {first, 6});
    return shell("ulpgate check --reference 'sum(x)' --dtype f32 --input x.bin --actual y.bin --shape 2x3 " + options);
  };
  const double in_float = 1000 + 0.0625F / 3 - 1000;
  BOOST_TEST(ends_with(sum(in_float, ""), 1));
  BOOST_TEST(ends_with(sum(in_float, "--standard stepwise"), 0));
  BOOST_TEST(ends_with(sum(in_float, "--scale 'sum(abs(x))' --max-ulp 1"), 0));
  BOOST_TEST(ends_with(sum(0.1, "--standard stepwise"), 1));
}

BOOST_FIXTURE_TEST_CASE(tensors_are_found_however_they_were_saved, saved_files) {
  for (const char* file :
       {"positive.npy", "saved.pt:positive", "positive.npy --dtype f32", "positive.npy --dtype bool"}) {
    BOOST_TEST(ends_with(check("x > 0", file), 0), file);
    BOOST_TEST(ends_with(check("x > 1", file), 1), file);
  }
  for (const char* name : {"noted", "pair.1", "object.y"})
    BOOST_TEST(ends_with(check("2 * x", std::string("saved.pt:") + name), 0), name);
  const std::pair<const char*, const char*> refused[] = {{"saved.pt:sparse", "to_dense"},
                                                         {"saved.pt:array", "NumPy array"},
                                                         {"legacy.pt", "before 1.6"},
                                                         {"objects.npy", "Python objects"}};
  for (const auto& [file, cause] : refused) BOOST_TEST(ends_with(check("x", file), 2, {cause}));
}

BOOST_FIXTURE_TEST_CASE(a_tensor_of_torch_npu_is_read_whatever_its_format_on_the_device, saved_files) {
  // _rebuild_npu_tensor(storage, 0, (2, 3), (3, 1), False, {}, 29), where 29 is FRACTAL_NZ.
  using namespace std::string_literals;
  write("a/data.pkl",
        "ctorch_npu.utils.storage\n_rebuild_npu_tensor\n((U\7storagectorch\nFloatStorage\nU\0010U\3npuK\6tQ"
        "K\0(K\2K\3t(K\3K\1t\x89}K\x1dtR."s);
  write("a/data/0", read("x.npy").substr(128));
  shell("cmake -E tar cf npu.pt --format=zip a/data.pkl a/data/0");
  BOOST_TEST(ends_with(check("x", "npu.pt"), 0));
}

BOOST_FIXTURE_TEST_CASE(text_is_read_as_people_save_it, saved_files) {
  for (const char* text : {"# x\n1.000000014901161194e-01 -2.700000047683715820e+00 2.999999924213625491e-05\n1234.5 "
                           "0.3333333432674407959 -8\n",
                           "\xef\xbb\xbf"
                           "0.1,-2.7,3e-05\r\n1234.5, 0.33333334, -8.0,\r\n\r\n",
                           "a;b;c\n0.100000001;-2.70000005;2.99999992e-05\n+1234.5;\"0.333333343\";-8 # end",
                           "0.1\r-2.7\r3e-5\r1234.5\r0.33333334\r-8", "\t0.1\t-2.7  3e-5 1234.5 0.33333334 -8"})
    BOOST_TEST(ends_with(check_text(text), 0), text);
  const std::pair<const char*, const char*> refused[] = {
      {"0.100000 -2.700000 0.000030\n1234.500000 0.333333 -8.000000\n", "too few digits"},
      {"1 2 3\r\n4 5\r\n", "line 2 has 2 values"},
      {"1,2,3\n4,,6\n", "line 2: '' is not"},
      {"0,5;1,5\n", "'0,5' is not a number"},
      {"0.1000000000001 1 1 1 1 1", "not a value of f32"},
      {"# nothing\n", "no line"}};
  for (const auto& [text, cause] : refused) BOOST_TEST(ends_with(check_text(text), 2, {"y.csv", cause}));
  BOOST_TEST(ends_with(check("x > 0", write("y_bool.txt", "True False True\nTrue True False\n")), 0));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace ulpgate::test
