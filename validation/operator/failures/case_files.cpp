#include "validation/operator/failures/case_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "reference/interval/enclose.h"
#include "validation/files/disk.h"
#include "validation/operator/experiment/saving.h"
#include "validation/score/result_score.h"

namespace ulpgate {
namespace fs = std::filesystem;
namespace {

// Names are the user's text, and must not lead out of the folder.
std::string file_name(const std::string& text) {
  static const std::regex unsafe("[^A-Za-z0-9_=+-]");
  return std::regex_replace(text, unsafe, "_").substr(0, 200);
}

// To about 13 digits or better.
double formula_value(const scoring_task& task, const std::vector<std::uint64_t>& inputs) {
  std::vector<reference::exact_value> values;
  for (std::size_t at = 0; at < inputs.size(); ++at) values.push_back(decode(task.inputs[at], inputs[at]));
  const reference::interval<double> value = reference::enclose(*task.reference, values);
  if (!value.is_special() && value.high - value.low <= 0x1p-44 * std::abs(value.low))
    return value.low + (value.high - value.low) / 2;
  return score_precisely(task, unit_of::result, inputs, 0).exact_value();
}

host_tensor exact_values(const experiment& trial, const tensor_call& call, const expected_output& expected) {
  output_samples samples = trial.samples_for(expected, call);
  samples.add_launch(call, expected, {});
  std::map<std::vector<std::uint64_t>, double> known;
  host_tensor exact = call.outputs[expected.position];
  exact.type = dtype::f64;
  exact.reshape(exact.shape.value());
  for (std::size_t row = 0; row < exact.values(); ++row) {
    const std::vector<std::uint64_t> inputs = samples.inputs->row(row);
    if (expected.kind == reference_kind::formula && !known.contains(inputs))
      known[inputs] = formula_value(samples.task, inputs);
    const double value =
        expected.kind == reference_kind::formula ? known[inputs] : decode(samples.task.inputs[0], inputs[0]).high;
    set_bits_at(dtype::f64, exact.bytes.data(), row, std::bit_cast<std::uint64_t>(value));
  }
  return exact;
}

void add_shape(operator_options& options, const host_tensor& tensor) {
  options.shapes.add(fmt::format("{}={}", tensor.name, fmt::join(tensor.shape.value(), "x")));
}

}  // namespace

failing_case save_case(const experiment& trial, const cell_key& key, const tensor_call& call) {
  failing_case saved{.description = "the smallest failing launch found has " + call.text()};
  if (trial.options.failures.empty()) return saved;
  const fs::path folder =
      trial.options.failures / file_name(fmt::format("{}-{}-{}-{}", key.op, key.dtype, key.arch, key.variant));
  std::vector<output_file> files;
  const auto add_file = [&](const host_tensor& tensor, const char* role) {
    const fs::path path = folder / fmt::format("{}.{}.npy", file_name(tensor.name), role);
    return files.emplace_back(file_of(tensor, path)).path.string();
  };

  operator_options alone = trial.options;
  alone.shapes.clear();
  alone.ranks.clear();
  alone.cores = {call.cores};
  alone.baseline.clear();
  // A file cannot hold an empty tensor, so such a call is made again from its shapes.
  const bool by_shapes = has_empty_input(call);
  if (!by_shapes) alone.ranges.clear();
  for (const host_tensor& input : call.inputs) {
    const bool is_fixed = alone.values.has(input.name);
    if (by_shapes || input.is_complex || (is_fixed && trial.options.shapes.has(input.name))) add_shape(alone, input);
    if (!by_shapes && !is_fixed) alone.inputs.add(input.name + "=" + add_file(input, "input"));
  }
  for (const host_tensor& output : call.outputs) {
    if (trial.options.shapes.has(output.name) && !alone.shapes.has(output.name)) add_shape(alone, output);
  }
  for (const expected_output& expected :
       trial.first_fault ? std::vector<expected_output>() : trial.reference.expected(call)) {
    add_file(call.outputs[expected.position], "result");
    add_file(exact_values(trial, call, expected), "exact");
  }
  replace_files(files);
  if (!files.empty()) saved.description += fmt::format("; its tensors are in {}", folder.string());
  saved.command = alone.command_for(trial.tested.description().key);
  return saved;
}

}  // namespace ulpgate
