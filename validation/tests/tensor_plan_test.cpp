// Built-in ops on whole tensors: their reference, and the path that scores them.
#include "validation/criteria/criterion.h"
#include "validation/operator/references/formula_reference.h"
#include "validation/suite/launch_search.h"
#include "validation/suite/series.h"
#include "validation/suite/suite.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

// A statistic of floats, whose kernel gives this result whatever the data.
cell_plan plan_giving(reference::statistic statistic, double result) {
  cell_plan plan = series_plan(*all_plans().front().arch, "fake", "default", dtype::f32, dtype::f32,
                               {.statistic = statistic, .lengths = {1}});
  plan.tensors.kernel = [=](const launch_options&, const std::vector<host_tensor>&) {
    return flat_tensor("y", dtype::f32, {result});
  };
  return plan;
}

element scored(reference::statistic statistic, const std::vector<double>& values, double result) {
  const cell_plan plan = plan_giving(statistic, result);
  launch_record record(plan);
  return record.score(record.add({tensors_of({{values}}, dtype::f32)}).first, unit_of::result);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(tensor_plans)

// 1 + 2^-24 is a tie, which goes to 1. No double can tell it from the same sum with 2^-120 more.
BOOST_AUTO_TEST_CASE(a_statistic_is_more_precise_than_a_double) {
  using enum reference::statistic;
  BOOST_TEST((scored(sum, {1, 0x1p-24}, 1).kind == outcome::right));
  BOOST_TEST((scored(sum, {1, 0x1p-24, 0x1p-120}, 1).kind == outcome::misrounded));
  BOOST_TEST((scored(sum, {0x1p120, 0x1p-140, -0x1p120}, 0x1p-140).kind == outcome::right));
  BOOST_TEST((scored(sum, {-0.0}, 0.0).kind == outcome::zero_sign));
  BOOST_TEST((scored(sum, {-1, 1}, 0.0).kind == outcome::right));
  // The nearest float to 1/3 is 11184811 / 2^25, and 1/3 is 11184810 and two thirds of these.
  BOOST_TEST(scored(mean, {1, 0, 0}, 1.0 / 3).error.value().value() == 1.0 / 3);
}

BOOST_AUTO_TEST_CASE(a_limit_for_some_lengths_sees_the_length_of_the_data) {
  const cell_plan plan = plan_giving(reference::statistic::sum, 2);
  launch_record record(plan);
  for (const std::size_t length : {2, 3, 5}) record.add({tensors_of({{std::vector(length, 1.0)}}, dtype::f32)});
  limit allowed = limit_of({.max_ulp = 0});
  allowed.clauses.push_back({.where = {.length = {3, 4}}, .allowed = {.max_ulp = 1e9}});
  const std::vector<breach> breaches = record.measure({&allowed, 1}).assessments.at(0).breaches;
  BOOST_REQUIRE(breaches.size() == 1);
  BOOST_TEST((breaches[0].count == 1 && breaches[0].witness.index == 2 && breaches[0].witness.inputs.size() == 5));
}

// The last result of a row of 9 keeps its sign.
BOOST_AUTO_TEST_CASE(an_op_may_give_a_result_for_each_value) {
  cell_plan plan{.rules = {dtype::f32}};
  plan.tensors = {
      .kernel =
          [](const launch_options&, const std::vector<host_tensor>& inputs) {
            std::vector<double> values = values_of(inputs[0]);
            for (std::size_t at = 0; at < 8; ++at) values[at] = -values[at];
            return flat_tensor("y", dtype::f32, values);
          },
      .reference = std::make_shared<formula_reference>(formula_reference::definition{.value = "-x", .scale = "abs(x)"}),
      .lengths = {8, 9},
      .draw =
          [](std::size_t length, data_family family, random_stream& random) {
            return std::vector{
                flat_tensor("x", dtype::f32, draw_values(dtype::f32, dtype::f32, length, family, random))};
          }};
  launch_record record(plan);
  search_launches(plan.tensors, 1, record);
  const measurement measured = record.measure({});
  BOOST_TEST(measured.count == 8 + 9 + 8 * 9U);  // The two draws, and 8 climbs from the faulty one.
  BOOST_TEST(measured.counts[outcome::misrounded] == 1 + 8U);
  BOOST_TEST(measured.first[outcome::misrounded].value().index == 16U);
  BOOST_TEST(mentions(measured.worst.value().note, {"9 values"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
