#include "validation/operator/references/reference_set.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "validation/operator/references/formula_reference.h"
#include "validation/operator/references/golden_reference.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

usage_error lacking_reference(const std::string& output) {
  return usage_error("the output {0} has no reference; give it one, or leave it out with --unscored {0}", output);
}

void check_output_names(const std::vector<std::string>& names, const operator_options& options) {
  options.formulas.check_names(names, entry_names::optional);
  options.scales.check_names(names, entry_names::optional);
  options.goldens.check_names(names, names.size() == 1 ? entry_names::optional : entry_names::required);
  if (!options.has_reference()) return;
  if (!options.formulas.unnamed().empty() && names.size() > 1)
    throw usage_error("the operator has several outputs: write --reference 'NAME=FORMULA'");
  for (const std::string& name : options.unscored) {
    if (std::ranges::count(names, name) == 0)
      throw usage_error("--unscored {}: the operator's outputs are {}", name, fmt::to_string(fmt::join(names, ", ")));
  }
  if (std::ranges::none_of(names, [&](const std::string& name) { return options.scores(name); }))
    throw usage_error("--unscored leaves no output to score");
}

// Null if the output has neither a formula nor a golden file.
std::unique_ptr<tensor_reference> own_reference(std::size_t position, const std::string& name,
                                                const operator_options& options,
                                                const std::map<std::string, double>& constants) {
  const std::optional<std::string> formula = options.formulas.one_for(name);
  const std::optional<std::string> golden = options.goldens.one_for(name);
  if (formula && golden) throw usage_error("{} has two references: a formula and a golden file", name);
  if (golden) return std::make_unique<golden_reference>(position, *golden);
  if (!formula) return nullptr;
  return std::make_unique<formula_reference>(formula_reference::definition{
      .output = position, .value = *formula, .scale = options.scales.one_for(name), .constants = constants});
}

}  // namespace

reference_set::reference_set(const subject_description& described, const operator_options& options,
                             const std::map<std::string, double>& constants, std::unique_ptr<tensor_reference> program)
    : program_(std::move(program)) {
  const std::vector<std::string> names = names_of(described.outputs);
  check_output_names(names, options);
  if (!options.has_reference()) return;
  for (std::size_t at = 0; at < names.size(); ++at) {
    const std::string& name = names[at];
    std::unique_ptr<tensor_reference> own = own_reference(at, name, options, constants);
    if (!options.scores(name) && own) throw usage_error("{} has a reference, and is --unscored", name);
    if (options.scores(name) && !own && !program_) throw lacking_reference(name);
    if (options.scales.has(name) && !options.formulas.one_for(name))
      throw usage_error("--scale needs a formula as the reference of {}", name);
    if (options.scores(name)) scored_[at] = std::move(own);
  }
  if (!options.scales.empty() && options.formulas.empty())
    throw usage_error("--scale needs a formula as the reference; a C++ reference gives its own with call.scale()");
}

std::vector<expected_output> reference_set::expected(const tensor_call& call) const {
  std::vector<expected_output> assigned = program_ ? program_->expected(call) : std::vector<expected_output>();
  std::vector<expected_output> all;
  for (const auto& [position, own] : scored_) {
    const host_tensor& output = call.outputs[position];
    const auto by_program = std::ranges::find(assigned, position, &expected_output::position);
    if (!own && by_program == assigned.end()) throw lacking_reference(output.name);
    if (own && by_program != assigned.end() && output.values() != 0)
      throw usage_error("{} has two references: the file gives it too", output.name);
    all.push_back(own ? std::move(own->expected(call).front()) : std::move(*by_program));
  }
  return all;
}

bool reference_set::is_elementwise() const {
  return !program_ && std::ranges::all_of(scored_, [](const auto& entry) { return entry.second->is_elementwise(); });
}

reference_formulas reference_set::formulas_for(std::size_t position, const std::vector<std::string>& inputs) const {
  return scored_.at(position)->formulas_for(position, inputs);
}

std::optional<std::string> reference_set::fingerprint() const {
  return program_ ? program_->fingerprint() : std::nullopt;
}

}  // namespace ulpgate
