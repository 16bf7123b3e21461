#include "validation/suite/series.h"

#include "validation/suite/statistic_reference.h"

namespace ulpgate {
namespace {

const char* meaning_of(reference::statistic statistic) {
  switch (statistic) {
    case reference::statistic::sum: break;
    case reference::statistic::mean: return "mean(x)";
    case reference::statistic::squared_deviations: return "sum((x - mean(x))**2)";
    case reference::statistic::variance: return "variance(x)";
    case reference::statistic::corrected_variance: return "variance(x) * n / (n - 1)";
  }
  return "sum(x)";
}

}  // namespace

std::vector<host_tensor> tensors_of(const series& sample, dtype type) {
  return {flat_tensor("x", type, sample.data.means), flat_tensor("counts", dtype::i32, sample.data.counts),
          flat_tensor("deviations", dtype::f32, sample.data.deviations),
          flat_tensor("lanes", dtype::i32, {static_cast<double>(sample.lanes)})};
}

series series_in(const std::vector<host_tensor>& tensors) {
  return {
      .data = {.means = values_of(tensors[0]), .counts = values_of(tensors[1]), .deviations = values_of(tensors[2])},
      .lanes = static_cast<std::size_t>(values_of(tensors[3])[0])};
}

cell_plan series_plan(const architecture& arch, const std::string& name, const std::string& variant, dtype input,
                      dtype result, const series_op& op) {
  const auto draw = [input, result, complete = op.complete](std::size_t length, data_family family,
                                                            random_stream& random) {
    series sample{.data = {.means = draw_values(input, result, length, family, random)}};
    if (complete) complete(sample, random);
    return tensors_of(sample, input);
  };
  cell_plan plan{.key = {.variant = variant, .dtype = name_of(input)},
                 .arch = &arch,
                 .op = std::make_shared<op_definition>(op_definition{name, {"x"}, meaning_of(op.statistic)}),
                 .input = input,
                 .rules = {result},
                 .tensors = {.reference = statistic_reference(op.statistic), .lengths = op.lengths, .draw = draw}};
  for (const series& hazard : op.hazards) plan.tensors.hazards.push_back({tensors_of(hazard, input), hazard.note});
  return plan;
}

}  // namespace ulpgate
