// What `check` prints.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "validation/check/check.h"
#include "validation/files/cell_text.h"
#include "validation/files/json.h"
#include "validation/files/tensor.h"
#include "validation/report/matrix.h"

namespace ulpgate {
namespace {

std::string histogram_text(const measurement& measured) {
  constexpr double widest = 40;
  const auto tallest = static_cast<double>(std::ranges::max(measured.histogram));
  text_table table{{"error in ULPs", "results"}};
  for (int bin = 0; bin < histogram_bins; ++bin) {
    const std::uint64_t count = measured.histogram[bin];
    if (count == 0) continue;
    table.push_back(
        {bin == histogram_bins - 1 ? "more" : fmt::format("<= {}", bin_edge(bin)), grouped(count),
         std::string(static_cast<std::size_t>(std::ceil(widest * static_cast<double>(count) / tallest)), '#')});
  }
  return table.size() == 1 ? "" : "\n" + aligned(table);
}

std::string position_text(std::uint64_t index, const shape_type& shape) {
  if (shape.size() < 2) return fmt::to_string(index);
  shape_type place = row_major_strides(shape);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) place[axis] = index / place[axis] % shape[axis];
  return fmt::format("{} [{}]", index, fmt::join(place, ", "));
}

std::string worst_text(const check_result& result) {
  const cell& one = result.scored;
  text_table table{{"index", "error", "inputs", "actual", "exact"}};
  for (const element& found : result.worst) {
    char* end = nullptr;
    const double exact = std::strtod(found.exact.c_str(), &end);
    table.push_back({position_text(found.index, result.shape),
                     found.error                        ? fmt::format("{:.7g}", found.error->value())
                     : found.kind == outcome::undecided ? "undecided"
                                                        : "special",
                     inputs_text(one, found), value_text(one.result, found.result),
                     *end == '\0' && std::isfinite(exact) ? fmt::format("{0:.12g} ({0:a})", exact) : found.exact});
  }
  return table.size() == 1 ? "" : "\n" + aligned(table);
}

std::string blame(const check_result& result) {
  const three_way& compared = result.compared.value();
  if (compared.with_model.beyond != 0) {
    return fmt::format(
        "The dump differs from the model by more than the model's uncertainty, first at index {}. Suspect the kernel, "
        "or the model.",
        compared.with_model.first_beyond);
  }
  if (compared.model_max_ulp > 1)
    return fmt::format("The dump agrees with the model, so its error is that of the algorithm on {}.",
                       result.scored.key.arch);
  return "The dump agrees with the model.";
}

}  // namespace

std::string check_text(const check_result& result) {
  const cell& one = result.scored;
  const measurement& measured = one.measured;
  std::string text = fmt::format("{}: {}\n", result.passed ? "PASS" : "FAIL", result.criterion);
  for (const objection& each : result.failures) {
    text += fmt::format("  {}\n", each.cause);
    if (!each.input.empty()) text += fmt::format("    input:  {}\n", each.input);
    if (!each.remedy.empty()) text += fmt::format("    accept: {}\n", each.remedy);
  }
  text += result.advice;
  text += fmt::format(
      "\n{} of {} against {}{}\n", counted(measured.count, "result"), name_of(one.result), one.reference,
      one.grade ? fmt::format(", on {} ({}; evidence: {})", one.key.arch, one.key.variant, name_of(*one.grade)) : "");
  if (measured.scored() == 0 || !summarise(measured, one.result).corner.empty()) text += accuracy_text(one) + "\n";
  if (measured.worst)
    text += fmt::format("max {:.7g} ULP at index {}, mean {:.3g}", measured.max_ulp(), measured.worst->index,
                        measured.mean_ulp());
  if (measured.worst_scaled) text += fmt::format("; max {:.7g} ULP of the inputs' scale", measured.max_scaled_ulp());
  std::vector<std::string> counts;
  for (const outcome kind : counted_outcomes)
    counts.push_back(fmt::format("{} {}", name_of(kind), grouped(measured.counts[kind])));
  text += fmt::format("{}{}\n", measured.worst ? "\n" : "", fmt::join(counts, "; "));
  for (const std::string& pattern : result.patterns) text += fmt::format("pattern: {}\n", pattern);
  if (const auto& open = measured.first[outcome::undecided]) {
    text += fmt::format(
        "undecided: at index {} ({}), 528 bits do not tell which side of a jump, a pole or a tie the formula lies on.\n"
        "  A form that does not cancel, or has no jump there, will decide it.\n",
        open->index, inputs_text(one, *open));
  }
  if (result.compared) {
    text += fmt::format("\n{}\nThe model itself is off by up to {:.7g} ULP on these inputs.\n{}\n",
                        result.compared->with_model.text(), result.compared->model_max_ulp, blame(result));
  }
  return text + histogram_text(measured) + worst_text(result);
}

std::string check_json(const check_result& result) {
  json object = json_of(result.scored, false);
  object["passed"] = result.passed;
  object["criterion"] = result.criterion;
  object["failures"] = json::array();
  for (const objection& each : result.failures) object["failures"].push_back(each.cause);
  object["patterns"] = result.patterns;
  if (const auto& compared = result.compared) {
    object["model"] = {{"equal", compared->with_model.equal},
                       {"within_uncertainty", compared->with_model.within},
                       {"beyond_uncertainty", compared->with_model.beyond},
                       {"uncertain_steps", compared->uncertain_steps},
                       {"max_ulp", compared->model_max_ulp}};
  }
  return dump_by_lines(object);
}

}  // namespace ulpgate
