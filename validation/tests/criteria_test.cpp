// Limits, the stepwise rule and the shipped contract, without a compiler.
#include <fmt/format.h>

#include <cmath>

#include "reference/interval/enclose.h"
#include "reference/stepwise.h"
#include "ulpgate/boost_test.h"
#include "validation/criteria/assessor.h"
#include "validation/criteria/contract.h"
#include "validation/criteria/objections.h"
#include "validation/suite/measure.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

const contract& shipped_contract() {
  static const contract limits = read_contract(ULPGATE_SOURCE_DIR "/reports/contract.toml");
  return limits;
}

double scale_at(const std::string& text, double x, double y = 0) {
  const reference::formula scale = scale_of(reference::formula(text, {"x", "y"}), {24, 0x1p-16, {false, false}});
  return enclose(scale, std::array{reference::exact_value{x}, reference::exact_value{y}}).low;
}

// The model's results times a factor, for values from 0.5 to 2.
cell spoiled_cell(const cell_plan& plan, const limit& allowed, double factor) {
  const dtype type = plan.rules.result;
  const auto spoil = [=](std::uint64_t bits) { return encode(type, decode(type, bits).high * factor); };
  cell one = describe(plan, false).blank;
  if (!plan.kernel) {
    cell_plan spoiled = plan;
    spoiled.tensors.lengths.resize(2);
    spoiled.tensors.kernel = [&](const launch_options& options, const std::vector<host_tensor>& inputs) {
      return flat_tensor("y", type, {values_of(plan.tensors.kernel(options, inputs)).at(0) * factor});
    };
    one.measured = measure_plan(spoiled, {}, nullptr, {&allowed, 1});
    return one;
  }
  const scoring_task task = task_of(plan);
  const auto table = std::make_shared<input_table>(task.inputs);
  random_stream random(50);
  std::vector<double> row(task.inputs.size());
  while (table->size() < 8) {
    std::ranges::generate(row, [&] { return random.uniform(0.5, 2); });
    table->add_values(row);
  }
  const subject model = subject_of(plan);
  one.measured = sweep_against({&allowed, 1}, {}, task, inputs_from(table),
                               [&](std::uint64_t first, std::size_t count, auto inputs, void* results) {
                                 model(first, count, inputs, results);
                                 for (std::size_t at = 0; at < count; ++at)
                                   set_bits_at(type, results, at, spoil(bits_at(type, results, at)));
                               },
                               {.threads = 1});
  return one;
}

limit random_limit(random_stream& random, double lowest, double highest) {
  limit allowed;
  for (int count = random.between(1, 4); count > 0; --count) {
    clause& added = allowed.clauses.emplace_back();
    const auto [low, high] =
        std::minmax({nearest_in(dtype::f32, random.uniform(lowest, highest)), random.uniform(lowest, highest)});
    const std::uint64_t kind = allowed.clauses.size() == 1 ? random.below(12) : random.below(3);
    if (kind == 0) added.where.input = {low, high};
    if (kind == 1) added.where.input_magnitude = {low, high};
    if (kind == 2) added.where.result_magnitude = {3 * low, 3 * high};
    if (random.below(4) != 0) added.allowed.max_ulp = 0.25 * random.between(0, 16);
    if (!added.allowed.max_ulp || random.below(3) == 0)
      added.allowed.max_abs_error = std::ldexp(random.between(1, 12), -24);
  }
  return allowed;
}

// Of 3 x, whose exact value and errors a double holds.
bool admits_triple(const limit& allowed, double x, double y) {
  const double error = std::abs(y - 3 * x);
  for (auto each = allowed.clauses.rbegin(); each != allowed.clauses.rend(); ++each) {
    const scope& where = each->where;
    if (!where.input.contains(x) || !where.input_magnitude.contains(x) || !where.result_magnitude.contains(3 * x))
      continue;
    return error <= each->allowed.max_abs_error.value_or(-1) ||
           std::ldexp(error, 23 - std::ilogb(3 * x)) <= each->allowed.max_ulp.value_or(-1);
  }
  return false;
}

BOOST_FIXTURE_TEST_SUITE(criteria, scratch_directory)

BOOST_AUTO_TEST_CASE(the_scale_is_the_largest_term_as_it_was_written, *boost::unit_test::tolerance(1e-4)) {
  BOOST_TEST(scale_at("x", 5) == 0);
  BOOST_TEST(scale_at("x - y", 1001, 1000) == 1);
  BOOST_TEST(scale_at("3 * x - y", 1000, 2999) == 3000);
  BOOST_TEST(scale_at("x - 0.1", 0.125) == 0.1);
  BOOST_TEST(scale_at("x - 0.25", 0.125) == 0.125);
  BOOST_TEST(scale_at("log(1 + x)", 1e-9) == 1);
  BOOST_TEST(scale_at("log1p(x)", 1e-9) == 1e-9);
  BOOST_TEST(scale_at("exp(-x)", 20) == std::exp(-20));
  BOOST_TEST(scale_at("exp(3 * x)", 20) == 60 * std::exp(60));
  BOOST_TEST(scale_at("x ** y", 100, 3) == 3 * std::log(100) * 1e6);
  BOOST_TEST(scale_at("x ** 2 - y", 0, 7) == 7);
  BOOST_TEST(scale_at("x * (1 + erf(x))", -6) == 6);
  BOOST_TEST(scale_at("where(x > 0, x * 9, x * 2) - y", -4, -8) == 8);
  BOOST_TEST(scale_at("max(x * 9, y) - 1", -4, 1.5) == 0.5);
  // The root of an error of 2^-16 is 2^-8, which is as much as that error of a term of 256.
  BOOST_TEST(scale_at("sqrt(1 - x * x)", 1) == 256);
}

BOOST_AUTO_TEST_CASE(ranges_are_judged_exactly_in_runs_and_in_batches) {
  constexpr std::uint64_t count = 4 * chunk_length;
  const std::uint64_t first = encode(dtype::f32, 1.33);  // 3 x passes 4 in this segment.
  const std::uint64_t start = first - first % segment_length;
  const scoring_task task{
      {dtype::f32}, {dtype::f32}, std::make_shared<reference::formula>("3 * x", std::vector<std::string>{"x"})};
  random_stream random(51);
  for (int trial = 0; trial < 12; ++trial) {
    const bool in_runs = trial % 3 == 0;
    const std::uint64_t from = in_runs ? start : first;
    const std::uint64_t length = in_runs ? segment_length : count;
    const limit allowed = random_limit(random, decode(dtype::f32, from).high, decode(dtype::f32, from + length).high);
    const auto result_for = [&](std::uint64_t bits) {
      const bool is_spoiled = random_stream(bits + trial).below(20000) == 0;
      return encode(dtype::f32, 3 * decode(dtype::f32, bits).high) + (is_spoiled ? bits % 5 : 0);
    };
    std::uint64_t expected = 0;
    const auto table = std::make_shared<input_table>(task.inputs);
    for (std::uint64_t bits = from; bits < from + length; ++bits) {
      expected +=
          admits_triple(allowed, decode(dtype::f32, bits).high, decode(dtype::f32, result_for(bits)).high) ? 0 : 1;
      if (!in_runs) table->add_bits({&bits, 1});
    }
    const subject compute = [&](std::uint64_t, std::size_t lanes, std::span<const void* const> inputs, void* results) {
      for (std::size_t at = 0; at < lanes; ++at)
        set_bits_at(dtype::f32, results, at, result_for(bits_at(dtype::f32, inputs[0], at)));
    };
    const measurement measured =
        sweep_against({&allowed, 1}, {}, task, in_runs ? every_input(dtype::f32) : inputs_from(table), compute,
                      {.includes_segment = [&](std::uint64_t at) { return !in_runs || at == start; }});
    std::uint64_t rejected = 0;
    for (const breach& each : measured.assessments.at(0).breaches) rejected += each.count;
    BOOST_TEST(rejected == expected, allowed.identity() << ": " << rejected << " and not " << expected);
  }
}

BOOST_AUTO_TEST_CASE(ranges_are_not_stretched_over_a_set_that_they_cut) {
  const limit allowed{
      .clauses = {{.allowed = {.max_ulp = 1}}, {.where = {.input = {0, 2}}, .allowed = {.max_ulp = 9}}}};
  const auto ruling_on = [&](value_range inputs) {
    return allowed.decide({.place = {.input = inputs}, .ulp = {5, 5}}).verdict;
  };
  BOOST_TEST((ruling_on({1, 2}) == ruling::admitted));
  BOOST_TEST((ruling_on({1, 3}) == ruling::open));
  BOOST_TEST((ruling_on({2.5, 3}) == ruling::rejected));
}

BOOST_AUTO_TEST_CASE(the_shipped_contract_refuses_everyday_results_that_are_slightly_off) {
  std::size_t tried = 0;
  for (const cell_plan& plan : all_plans()) {
    if (is_integer(plan.rules.result)) continue;
    const limit allowed = shipped_contract().limit_of(plan.key).for_device();
    const double factor = plan.rules.result == dtype::bf16 ? 1.1 : 1.01;
    BOOST_TEST(!objections_to(spoiled_cell(plan, allowed, factor), allowed).empty(), plan.key.text());
    if (++tried % 16 == 0) BOOST_TEST(objections_to(spoiled_cell(plan, allowed, 1), allowed).empty(), plan.key.text());
  }
  BOOST_TEST(tried > 1000U);
}

BOOST_AUTO_TEST_CASE(a_variants_values_count_by_their_number) {
  const auto matches = [](const std::string& pattern, const std::string& variant) {
    return contract_entry{{.variants = {pattern}}}.matches({.variant = variant});
  };
  BOOST_TEST(!matches("alpha=-1", "alpha=1"));
  BOOST_TEST(!matches("eps=1e-5", "eps=1e5"));
  BOOST_TEST(!matches("alpha=-*", "alpha=1"));
  BOOST_TEST(!matches("alpha=1", "alpha=1+y"));
  BOOST_TEST(matches("Alpha=1.0", "alpha=1"));
  BOOST_TEST(matches("y+keep_dims=true+eps=1e+5", "eps=100000+keepDims=1+y"));
  BOOST_TEST(matches("axes=[0, 1]", "axes=0,1"));
  BOOST_TEST(matches("*alpha=-1*", "y_f16+alpha=-1"));
  BOOST_TEST(matches("*Ftz-True*", "precision_1ulp_ftz_true+saturate"));
}

BOOST_AUTO_TEST_CASE(integers_follow_one_rule_in_every_form) {
  write_values("x.bin", dtype::i8, {-128, -1, 0, 127});
  write_values("y.bin", dtype::i8, {-128, 1, 0, -127});
  write_values("clipped.bin", dtype::i8, {127, 1, 0, -127});
  write_values("thirds.bin", dtype::i8, {-43, 0, 0, 42});
  const auto check = [&](const std::string& options) {
    return shell("ulpgate check --dtype i8 --input x.bin " + options);
  };
  for (const char* reference :
       {"--op neg", "--reference=-x", "--reference=-x --standard mixed", "--reference=-x --standard stepwise"}) {
    BOOST_TEST(ends_with(check(fmt::format("--actual y.bin {}", reference)), 0), reference);
    BOOST_TEST(ends_with(check(fmt::format("--actual clipped.bin {}", reference)), 1), reference);
    BOOST_TEST(ends_with(check(fmt::format("--actual clipped.bin --saturate {}", reference)), 0), reference);
  }
  BOOST_TEST(ends_with(check("--actual thirds.bin --reference x/3 --max-ulp 0.5"), 0));
}

BOOST_AUTO_TEST_CASE(a_dump_fails_beyond_the_band_and_the_limit) {
  // A device whose Exp returns the other neighbour of the exact value.
  const auto device_exp = [](float x) {
    const double exact = std::exp(static_cast<double>(x));
    const auto nearest = static_cast<float>(exact);
    return std::nextafter(nearest, nearest < exact ? HUGE_VALF : 0);
  };
  std::vector<double> x;
  std::vector<double> conforming;
  std::vector<double> large;
  for (int at = 0; at < 1024; ++at) {
    const float power = device_exp(2 * static_cast<float>(x.emplace_back(nearest_in(dtype::f32, 0.001 + 0.002 * at))));
    conforming.push_back((power - 1) / (power + 1));
    large.push_back(1.01 / (1 + std::exp(-x.back())));
  }
  write_values("x.bin", dtype::f32, x);
  write_values("conforming.bin", dtype::f32, conforming);
  write_values("large.bin", dtype::f32, large);
  write_values("zeros.bin", dtype::f32, std::vector(x.size(), 0.0));
  const auto check = [&](const std::string& options) {
    return shell("ulpgate check --arch 2201 --dtype f32 --input x.bin " + options);
  };
  BOOST_TEST(ends_with(check("--op tanh --actual conforming.bin"), 0, {" 0 lie beyond it", "agrees with the model"}));
  for (const char* op : {"tanh", "silu", "sigmoid"})
    BOOST_TEST(ends_with(check(fmt::format("--op {} --actual zeros.bin", op)), 1,
                         {"1,024 results", "the model's uncertainty and"}),
               op);
  BOOST_TEST(ends_with(check("--op sigmoid --actual large.bin"), 1));
  BOOST_TEST(ends_with(check("--op sigmoid --actual large.bin --abs-error 0.01"), 0));
  // A limit that the user states holds, whatever a device may do.
  write("own.toml", "[[limit]]\nmax_ulp = 8\nmax_abs_error = 4.8e-8\nreason = 'r'\n");
  BOOST_TEST(ends_with(check("--op tanh --actual conforming.bin --contract own.toml"), 1));
}

BOOST_AUTO_TEST_CASE(check_offers_the_stepwise_rule_and_an_absolute_error) {
  write_values("x.bin", dtype::f32, {1e-6, 0.5, 1e-9});
  write_values("y.bin", dtype::f32, {std::log(1 + 1e-6F), std::log(1.5F), 0});
  const auto check = [&](const std::string& options) {
    return shell("ulpgate check --dtype f32 --input x.bin --actual y.bin " + options);
  };
  BOOST_TEST(ends_with(check("--reference 'log(1 + x)'"), 1, {"add --abs-error 4.64e-08"}));
  BOOST_TEST(ends_with(check("--reference 'log(1 + x)' --abs-error 4.64e-08"), 0));
  BOOST_TEST(ends_with(check("--reference 'log(1 + x)' --abs-error 4.6e-08"), 1));
  BOOST_TEST(ends_with(check("--reference 'log(1 + x)' --standard stepwise"), 0));
  BOOST_TEST(ends_with(check("--reference 'log1p(x)' --standard stepwise"), 1));
  BOOST_TEST(ends_with(check("--reference 'log1p(x)' --standard stepwise --scale 1"), 0));
  BOOST_TEST(ends_with(check("--reference 'log(1 + x)' --standard stepwise --max-ulp 9"), 1));
  BOOST_TEST(ends_with(check("--reference 'log(1 + x)' --variant saturate"), 2));
  write("own.toml", "[[limit]]\nmax_ulp = 1e9\nreason = 'r'\n[[limit]]\nop = 'lm'\nmax_ulp = 1\nreason = 'r'\n");
  BOOST_TEST(ends_with(check("--op ln --contract own.toml"), 2, {"own.toml:4", "'lm' is no built-in op"}));
  // The scale is 1, and 128 of its ULPs are 1.53e-5.
  for (const auto& [result, status] : {std::pair{1.6e-5, 0}, {1.7e-5, 1}}) {
    write_values("y.bin", dtype::f32, {result, std::log(1.5F), 0});
    BOOST_TEST(ends_with(check("--reference 'log(1 + x)' --standard stepwise"), status), result);
  }
}

BOOST_AUTO_TEST_CASE(a_dump_of_all_bit_patterns_dilutes_no_standard) {
  std::vector<double> x;
  std::vector<double> y;
  for (std::uint64_t bits = 0; bits < 65536; ++bits)
    y.push_back(std::clamp(x.emplace_back(decode(dtype::bf16, bits).high), -1.0, 1.0));
  write_values("x.bin", dtype::bf16, x);
  write_values("y.bin", dtype::bf16, y);
  BOOST_TEST(ends_with(shell("ulpgate check --dtype bf16 --input x.bin --actual y.bin --op tanh --standard mixed"), 1,
                       {"of ordinary size"}));
}

BOOST_AUTO_TEST_CASE(the_stepwise_rule_for_a_function) {
  const auto passes = [](auto function, const std::string& formula) {
    return static_cast<bool>(within_stepwise_rule(measure<float>(function, formula, {.stepwise = true})));
  };
  const auto naive = [](float x) { return std::exp(x) - 1; };
  BOOST_TEST(passes(naive, "exp(x) - 1"));
  BOOST_TEST(!passes(naive, "expm1(x)"));
  // The threshold is rounded too, and 3 * 2^-3 is among the samples.
  const auto step = [](float x) { return x >= 0.375F ? x : 0; };
  BOOST_TEST(passes(step, "where(x >= 0.37500001, x, 0)"));
  BOOST_TEST(!passes(step, "where(x > 0.375, x, 0)"));
  // 0.3F lies above 0.3, so the products at 5 and 15 are ties for the reference alone. An input is never rounded.
  const auto on_a_grid = [](float x) { return std::nearbyint(0.3F * x) / 4; };
  BOOST_TEST(passes(on_a_grid, "rint(0.3 * x) / 4"));
  BOOST_TEST(!passes(on_a_grid, "floor(0.3 * x) / 4"));
  BOOST_TEST(!passes([](float x) { return std::nearbyint(x); }, "round(x)"));
  // The largest float is among them too, and a rounding error takes it to infinity.
  const auto raised = [](float x) { return x * 1.0000002F; };
  BOOST_TEST(passes(raised, "x"));
  BOOST_TEST(!passes([](float x) { return std::abs(x) > 3.3e38F ? x * 2 : x; }, "x"));
  BOOST_TEST(mentions(failure_of([&] { within_stepwise_rule(measure<float>(naive, "x")); }), {".stepwise = true"}));
}

BOOST_AUTO_TEST_CASE(the_gate_judges_other_ranges_by_binades_or_asks_for_a_new_run) {
  BOOST_TEST_REQUIRE(ends_with(shell("ulpgate run --op tanh --dtype f32 --arch 2201 --out r"), 0,
                               {"tanh f32 on 2201: at most 1", "except for x from -0.00", "absolute error at most"}));
  const auto under = [&](const std::string& keys, const std::string& first = "") {
    write("c.toml", "[[limit]]\nmax_ulp = 1e8\nzero_sign = 1\nreason = 'r'\n[[limit]]\nreason = 'r'\n" + keys);
    return shell(first + "ulpgate gate r --partial --no-baseline --contract c.toml");
  };
  BOOST_TEST(ends_with(under("range = [1, 8]\nmax_ulp = 4"), 0));
  BOOST_TEST(ends_with(under("range = [-1, 1]\nmax_ulp = 4"), 1, {"a result is beyond the limit"}));
  const std::string inside_binade = "range = [0.0155, 1]\nmax_ulp = 40";
  BOOST_TEST(ends_with(under(inside_binade), 1, {"measure it again"}));
  BOOST_TEST(ends_with(
      under(inside_binade, "ulpgate run --op tanh --dtype f32 --arch 2201 --out r --contract c.toml && "), 0));
  BOOST_TEST(ends_with(under("length = [1, 2]\nmax_ulp = 1e9"), 1, {"the cell is no series"}));
  BOOST_TEST(ends_with(under("op = ['tanh', 'tahn']\nmax_ulp = 1e9"), 1, {"'tahn'"}));
  for (const char* mistake :
       {"range = [2, 1]\nmax_ulp = 1", "range = 1\nmax_ulp = 1", "range = [1, 2]", "range = [1, 2]\nflushed = 1",
        "input_magnitude = [-1, 1]\nmax_ulp = 1", "max_abs_error = -1", "standard = 'mixed'"})
    BOOST_TEST(ends_with(under(mistake), 2, {"c.toml:"}), mistake);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace ulpgate::test
