// Shapes, data, references and samplers, on subjects that are functions in this process.
#include <cmath>
#include <numeric>

#include "validation/files/names.h"
#include "validation/operator/experiment/scoring.h"
#include "validation/operator/experiment/tensor_data.h"
#include "validation/operator/layouts/unwritten.h"
#include "validation/operator/references/reference_set.h"
#include "validation/operator/sampling/elementwise.h"
#include "validation/operator/sampling/whole_tensors.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

using values_function = std::function<std::vector<double>(std::vector<double>)>;

void assign(host_tensor& tensor, const shape_type& shape, const std::vector<double>& values) {
  tensor.reshape(shape);
  for (std::size_t at = 0; at < values.size(); ++at)
    set_bits_at(tensor.type, tensor.bytes.data(), at, encode(tensor.type, values[at]));
}

// Its one output is a function of its first input.
struct function_subject : tensor_subject {
  subject_description described{.key = {.op = "fake", .dtype = "f32", .arch = "2201"},
                                .arch = &architecture_named("2201"),
                                .cores = 2,
                                .inputs = {{.name = "x"}},
                                .outputs = {{.name = "y"}}};
  values_function function;
  bool is_reduction = false;
  instruction_trace nothing;

  const subject_description& description() const override { return described; }
  const instruction_trace& trace() const override { return nothing; }
  void run(tensor_call& call, const launch_variation& /*variation*/) override {
    const std::vector<double> results = function(values_of(call.inputs[0]));
    assign(call.outputs[0], {results.size()}, results);
  }
  launch_plan plan(tensor_call& call) const override {
    call.outputs[0].shape = {is_reduction ? 1 : call.inputs[0].elements()};
    return {};
  }
};

// Stands where a C++ file would.
struct sum_reference : tensor_reference {
  std::vector<expected_output> expected(const tensor_call& call) const override {
    const std::vector<double> values = values_of(call.inputs[0]);
    std::vector<expected_output> all{expecting_values(0, dtype::f64, 1)};
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    set_bits_at(dtype::f64, all[0].columns[0].data(), 0, std::bit_cast<std::uint64_t>(sum));
    return all;
  }
};

struct fake_operator {
  function_subject tested;
  subject_description& described = tested.described;
  operator_options options;

  input_space space() const { return {described, options}; }
  reference_set references() const {
    return {described, options, space().constants(),
            options.reference_file ? std::make_unique<sum_reference>() : nullptr};
  }

  cell measured(values_function function) {
    tested.function = std::move(function);
    tested.is_reduction = options.reference_file.has_value();
    options.limits.max_ulp = 0.5;
    const input_space inputs = space();
    const reference_set exact = references();
    experiment trial(tested, inputs, exact, options);
    std::vector<output_samples> samples;
    (is_elementwise(trial) ? sample_elements : sample_tensors)(trial, samples);
    return score_output(trial, samples.at(0), {});
  }
};

std::vector<double> column_of(const expected_output& expected, std::size_t at) {
  return values_of({.type = expected.variables.at(at).type, .bytes = expected.columns.at(at)});
}

// Negates all but the last `count % width` values.
values_function negating_by(std::size_t width) {
  return [width](std::vector<double> values) {
    for (std::size_t at = 0; at < values.size() / width * width; ++at) values[at] = -values[at];
    return values;
  };
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(experiments, fake_operator)

BOOST_AUTO_TEST_CASE(each_input_has_its_own_shapes_or_the_shared_ones) {
  described.inputs = {{.name = "x"}, {.name = "w"}, {.name = "n", .is_scalar = true}};
  BOOST_TEST(space().call_for(0, 77).text() == "--shape 77 --shape n=1 --cores 2");
  BOOST_TEST(space().has_open_shapes());
  for (const char* typed : {"2x3", "4x3", "w=3"}) options.shapes.add(typed);
  BOOST_TEST((space().shape_sets() == 2 && !space().has_open_shapes()));
  BOOST_TEST(space().call_for(1, 77).text() == "--shape 4x3 --shape w=3 --shape n=1 --cores 2");
}

BOOST_AUTO_TEST_CASE(fixed_single_values_and_attributes_are_constants) {
  described.inputs = {{.name = "n", .type = dtype::i8}, {.name = "x"}, {.name = "w"}};
  described.attributes = {{.name = "alpha", .values = {0.5}}, {.name = "axes", .values = {1}, .is_list = true}};
  options.values.add("w=1,2");
  options.values.add("n=3");
  BOOST_TEST(space().free_inputs() == std::vector<std::size_t>{1});
  BOOST_TEST((space().constants() == std::map<std::string, double>{{"alpha", 0.5}, {"n", 3}}));
  options.values.clear();
  options.values.add("n=300");
  BOOST_TEST(mentions(failure_of([&] { space(); }), {"300 is not a value of i8"}));
}

BOOST_AUTO_TEST_CASE(every_family_of_data_keeps_to_the_range) {
  options.ranges.add("0.25,3");
  const input_space inputs = space();
  const reference_set exact = references();
  const experiment trial(tested, inputs, exact, options);
  tensor_call call = inputs.call_for(0, 500);
  BOOST_REQUIRE(draws_for(trial, call) > 1);
  for (std::size_t draw = 0; draw < draws_for(trial, call); ++draw) {
    const std::string family = draw_inputs(trial, call, draw);
    const auto [lowest, highest] = std::ranges::minmax(values_of(call.inputs[0]));
    BOOST_TEST((lowest >= 0.25 && highest <= 3), family);
  }
}

BOOST_AUTO_TEST_CASE(a_bool_keeps_to_a_range_with_its_name) {
  described.inputs = {{.name = "x"}, {.name = "mask", .type = dtype::u8, .is_bool = true}};
  options.ranges.add("5,9");
  BOOST_TEST((space().range_of("mask").value().low == 0 && space().range_of("mask").value().high == 1));
  options.ranges.add("mask=1,7");
  BOOST_TEST((space().range_of("mask").value().low == 1 && space().range_of("mask").value().high == 1));
}

BOOST_AUTO_TEST_CASE(a_file_of_bools_is_an_input_and_a_golden) {
  described.inputs = {{.name = "mask", .type = dtype::u8, .is_bool = true}};
  described.outputs = {{.name = "y", .type = dtype::u8, .is_bool = true}};
  options.inputs.add(data_file("pasted/positive.npy"));
  options.goldens.add(data_file("pasted/saved.pt:positive"));
  tensor_call call = space().call_for(0, 6);
  call.outputs[0].reshape({2, 3});
  const std::vector<double> positive{1, 0, 1, 1, 1, 0};
  BOOST_TEST(values_of(call.inputs[0]) == positive);
  BOOST_TEST(column_of(references().expected(call).at(0), 0) == positive);
}

BOOST_AUTO_TEST_CASE(a_formula_gets_its_inputs_broadcast) {
  described.inputs = {{.name = "a"}, {.name = "b"}};
  options.add_reference("a + b");
  tensor_call call{.inputs = described.inputs, .outputs = described.outputs};
  assign(call.inputs[0], {2, 1}, {1, 2});
  assign(call.inputs[1], {3}, {10, 20, 30});
  call.outputs[0].reshape({2, 3});
  const expected_output expected = references().expected(call).at(0);
  BOOST_TEST((column_of(expected, 0) == std::vector<double>{1, 1, 1, 2, 2, 2}));
  BOOST_TEST((column_of(expected, 1) == std::vector<double>{10, 20, 30, 10, 20, 30}));
  call.outputs[0].reshape({2});
  BOOST_TEST(mentions(failure_of([&] { references().expected(call); }), {"does not broadcast"}));
}

BOOST_AUTO_TEST_CASE(only_a_lone_input_may_be_called_x) {
  options.add_reference("max(x, 0.125)");
  options.scales.add("exp(self)");
  const reference_formulas formulas = references().formulas_for(0, {"self"});
  BOOST_TEST((formulas.value->variables().at(0) == "x" && formulas.scale->variables().at(0) == "self"));
  BOOST_TEST(mentions(failure_of([&] { references().formulas_for(0, {"self", "other"}); }), {"unknown name 'x'"}));
}

BOOST_AUTO_TEST_CASE(a_golden_file_gives_values_of_the_outputs_shape) {
  const scratch_directory files;
  options.goldens.add(files.path("y.bin"));
  files.write_values("y.bin", dtype::f32, {4, 5, 6});
  tensor_call call = space().call_for(0, 3);
  call.outputs[0].reshape({3});
  const expected_output expected = references().expected(call).at(0);
  BOOST_TEST((expected.kind == reference_kind::values && !references().is_elementwise()));
  BOOST_TEST((column_of(expected, 0) == std::vector<double>{4, 5, 6}));
  call.outputs[0].reshape({4});
  BOOST_TEST(mentions(failure_of([&] { references().expected(call); }), {"3 values do not fit"}));
}

BOOST_AUTO_TEST_CASE(each_output_has_exactly_one_reference) {
  described.outputs = {{.name = "y"}, {.name = "z"}};
  options.add_reference("y=x");
  BOOST_TEST(mentions(failure_of([&] { references(); }), {"the output z has no reference"}));
  options.unscored = {"z"};
  BOOST_TEST(references().is_elementwise());
  options.add_reference("sum.cpp");
  tensor_call call = space().call_for(0, 1);
  call.outputs[0].reshape({1});
  BOOST_TEST(mentions(failure_of([&] { references().expected(call); }), {"y has two references"}));
}

BOOST_AUTO_TEST_CASE(a_right_function_passes_on_every_half) {
  described.inputs[0].type = described.outputs[0].type = dtype::f16;
  options.add_reference("-x");
  const cell one = measured(negating_by(1));
  BOOST_TEST((one.exhaustive && one.measured.count == 65536 && one.measured.max_ulp() == 0));
  BOOST_TEST((one.record.value().objections.empty() && one.record.value().notes.empty()));
}

// The long launches are whole multiples of 8, so only the test of lengths can find this.
BOOST_AUTO_TEST_CASE(a_tail_that_is_skipped_is_found_at_the_shortest_length) {
  options.add_reference("-x");
  const operator_record record = measured(negating_by(8)).record.value();
  BOOST_TEST(!record.objections.empty());
  BOOST_TEST(mentions(record.notes.at(0), {"gave at another place, first at index 0 with --shape 1 --cores 2"}));
}

BOOST_AUTO_TEST_CASE(a_sum_that_drops_the_tail_of_one_length_is_found_there) {
  options.add_reference("sum.cpp");
  const auto summing = [](std::size_t faulty_length) {
    return [=](std::vector<double> values) {
      if (values.size() == faulty_length && !values.empty()) values.pop_back();
      return std::vector{std::accumulate(values.begin(), values.end(), 0.0)};
    };
  };
  BOOST_TEST(measured(summing(0)).record.value().objections.empty());
  const cell one = measured(summing(65));
  BOOST_TEST((!one.record.value().objections.empty() && !one.has_formula()));
  BOOST_TEST(mentions(one.measured.worst.value().note, {"at index 0 with --shape 65 "}));
}

BOOST_AUTO_TEST_CASE(a_sum_gets_special_values_at_each_end_and_nothing_at_all) {
  options.add_reference("sum.cpp");
  const auto dropping = [](auto is_dropped) {
    return [=](std::vector<double> values) {
      if (!values.empty() && is_dropped(values.back())) values.pop_back();
      return std::vector{std::accumulate(values.begin(), values.end(), 0.0)};
    };
  };
  const auto first_objection = [&](const values_function& function) {
    const std::vector<objection> found = measured(function).record.value().objections;
    return found.empty() ? "none" : found[0].input;
  };
  const auto is_nan = [](double value) { return std::isnan(value); };
  BOOST_TEST(mentions(first_objection(dropping(is_nan)), {"with nan at index 1030 of x", "--leave-out nan"}));
  BOOST_TEST(
      mentions(first_objection(dropping([](double value) { return value == -HUGE_VAL; })), {"--leave-out infinities"}));
  const auto starting_wrong = [](const std::vector<double>& values) {
    return std::vector{values.empty() ? 1 : std::accumulate(values.begin(), values.end(), 0.0)};
  };
  BOOST_TEST(mentions(first_objection(starting_wrong), {"--shape 0 ", "--leave-out empty"}));
  options.add_left_out("nan");
  BOOST_TEST(first_objection(dropping(is_nan)) == "none");
}

BOOST_AUTO_TEST_CASE(a_tail_that_loses_a_nan_is_found) {
  options.add_reference("x");
  const auto zeroing_in_tail = [](std::vector<double> values) {
    if (values.size() % 8 != 0 && std::isnan(values.back())) values.back() = 0;
    return values;
  };
  BOOST_TEST(mentions(measured(zeroing_in_tail).record.value().objections.at(0).input, {"x = nan"}));
}

BOOST_AUTO_TEST_CASE(a_length_that_is_refused_is_a_note_unless_the_user_asked_for_it) {
  options.add_reference("-x");
  const auto refusing_one = [](const std::vector<double>& values) {
    if (values.size() == 1) throw refused_call("too short");
    return negating_by(1)(values);
  };
  BOOST_TEST(measured(refusing_one).record.value().notes == std::vector<std::string>{"too short"});
  options.shapes.add("1");
  BOOST_CHECK_THROW(measured(refusing_one), refused_call);
}

BOOST_AUTO_TEST_CASE(a_computed_value_that_equals_the_fill_pattern_is_not_unwritten) {
  const auto output = [](const std::vector<double>& values) {
    host_tensor tensor{.type = dtype::u16};
    assign(tensor, {values.size()}, values);
    return tensor;
  };
  const host_tensor first = output({1, first_fill_pattern, first_fill_pattern, first_fill_pattern});
  const unwritten_elements found =
      find_unwritten(first, output({1, first_fill_pattern, second_fill_pattern, second_fill_pattern}));
  BOOST_TEST((found.count == 2 && found.lowest_index == 2));
  BOOST_TEST((may_be_unwritten(first) && !may_be_unwritten(output({1, 2}))));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
