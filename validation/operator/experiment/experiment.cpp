#include "validation/operator/experiment/experiment.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "validation/check/columns.h"
#include "validation/common/text.h"
#include "validation/criteria/rules.h"
#include "validation/files/disk.h"
#include "validation/operator/experiment/cast_bias.h"
#include "validation/operator/references/custom_reference.h"
#include "validation/suite/suite.h"
#include "validation/sweep/digest.h"

namespace ulpgate {
namespace {

constexpr int most_cores = 1024;
constexpr std::size_t most_noted_refusals = 3;

std::vector<std::string> formulas_among(std::vector<std::string> references) {
  std::erase_if(references, is_reference_file);
  return references;
}

void assign_values(host_tensor& input, const std::string& text, const std::optional<shape_type>& shape) {
  const std::vector<double> values = parse_numbers("--value " + input.name, text);
  input.reshape(shape.value_or(shape_type{values.size() * size_of(input.type) / input.element_bytes}));
  if (values.size() != input.values() && values.size() != 1)
    throw usage_error("--value {} has {} values, and its shape takes {}", input.name, values.size(), input.values());
  for (std::size_t at = 0; at < input.values(); ++at) {
    const double value = values[at % values.size()];
    if (is_integer(input.type) && nearest_in(input.type, value) != value)
      throw usage_error("--value {}: {} is not a value of {}", input.name, value, name_of(input.type));
    set_bits_at(input.type, input.bytes.data(), at, encode(input.type, value));
  }
}

// Returns the file's path.
std::filesystem::path read_file(host_tensor& input, const std::string& file, const std::optional<shape_type>& shape) {
  column values(open_tensor(file), input.type, true);
  const std::optional<shape_type>& own = values.source().shape;
  const bool is_complex = input.element_bytes != size_of(input.type);
  input.reshape(own && !is_complex ? *own : shape.value_or(shape_type{values.stored_count() / (is_complex ? 2 : 1)}));
  if (input.values() == 0 || !values.arrange(is_complex ? shape_type{input.values()} : *input.shape, false)) {
    throw usage_error("{}: it has {} values, which do not fit the shape {}", file, values.stored_count(),
                      shape_text(*input.shape));
  }
  values.read(0, input.values(), input.bytes.data());
  return values.source().file;
}

}  // namespace

usage_error lacking_reference(const std::string& output) {
  return usage_error("the output {0} has no reference; give it one, or leave it out with --unscored {0}", output);
}

experiment::experiment(const signature& called, const operator_options& given, launcher& launches)
    : op(called),
      options(given),
      runner(launches),
      notes(op.host->notes),
      shapes_("--shape", options.shapes, tensor_names(op.inputs) + tensor_names(op.outputs), true),
      references_("--reference", formulas_among(options.references), tensor_names(op.outputs), true),
      scales_("--scale", options.scales, tensor_names(op.outputs), true),
      goldens_("--golden", options.goldens, tensor_names(op.outputs), tensor_names(op.outputs).size() == 1) {
  for (const std::string& name : tensor_names(op.inputs) + tensor_names(op.outputs) + compiler::words{""})
    shape_sets_ = std::max(shape_sets_, shapes_.all(name).size());
  for (const std::string& text : options.cores) {
    for (const double count : parse_numbers("--cores", text))
      core_counts.push_back(static_cast<int>(whole_number("--cores", count, 1, most_cores)));
  }
  if (core_counts.empty()) core_counts = {op.cores};
  if (op.config == nullptr)
    notes.push_back(fmt::format("the operator does not declare a chip of architecture {}", op.arch->id));
  fix_inputs();
  if (options.has_reference()) check_references();
}

// Each output has exactly one reference, or is left out by name. A C++ file shows its outputs only when it runs.
void experiment::check_references() {
  const std::vector<std::string> names = tensor_names(op.outputs);
  if (!references_.all("").empty() && names.size() > 1)
    throw usage_error("the operator has several outputs: write --reference 'NAME=FORMULA'");
  if (std::ranges::count_if(options.references, is_reference_file) > 1)
    throw usage_error("--reference takes one C++ file, which may assign several outputs");
  for (const std::string& name : options.unscored) {
    if (std::ranges::count(names, name) == 0)
      throw usage_error("--unscored {}: the operator's outputs are {}", name, fmt::to_string(fmt::join(names, ", ")));
    notes.push_back(fmt::format("the output {} was not scored", name));
  }
  if (std::ranges::none_of(names, [&](const std::string& name) { return is_scored(name); }))
    throw usage_error("--unscored leaves no output to score");
  bool uses_shared_scale = false;
  for (const host_tensor& output : runner.blank_call().outputs) {
    const bool has_formula = formula_for(output).has_value();
    const std::optional<std::string> golden = golden_for(output);
    if (golden) files_read_.push_back(open_tensor(*golden).file);
    if (has_formula && golden) throw usage_error("{} has two references: a formula and a golden file", output.name);
    if (!is_scored(output.name) && (has_formula || golden))
      throw usage_error("{} has a reference, and is --unscored", output.name);
    if (is_scored(output.name) && !has_formula && !golden && !reference_file()) throw lacking_reference(output.name);
    if (!has_formula && !scales_.all(output.name).empty())
      throw usage_error("--scale needs a formula as the reference of {}", output.name);
    uses_shared_scale = uses_shared_scale || has_formula;
  }
  if (!scales_.all("").empty() && !uses_shared_scale)
    throw usage_error("--scale needs a formula as the reference; a C++ reference gives its own with call.scale()");
}

void experiment::fix_inputs() {
  const std::vector<std::string> names = tensor_names(op.inputs);
  const named_values values("--value", options.values, names, false);
  const named_values files("--input", options.inputs, names, true);
  const named_values ranges("--range", options.ranges, names, true);
  std::vector<std::string> unnamed = files.all("");
  std::vector<host_tensor> inputs = runner.blank_call().inputs;
  for (host_tensor& input : inputs) {
    std::vector<std::string> file = files.all(input.name);
    if (file.size() > 1) throw usage_error("--input is given twice for {}", input.name);
    const std::optional<std::string> text = values.find(input.name);
    if (!text && file.empty() && !unnamed.empty()) {
      file = {unnamed.front()};
      unnamed.erase(unnamed.begin());
    }
    if (text && !file.empty()) throw usage_error("{} has both an --input and a --value", input.name);
    if (text) {
      assign_values(input, *text, shapes_.all(input.name).empty() ? std::nullopt : given_shape(input.name, 0));
    } else if (!file.empty()) {
      files_read_.push_back(read_file(input, file[0], given_shape(input.name, 0)));
    } else if (!options.inputs.empty()) {
      throw usage_error("{} has neither an --input nor a --value", input.name);
    } else {
      free_inputs.push_back(&input - inputs.data());
      if (const std::optional<value_range> range = range_for(ranges, input.name); range && !input.is_bool) {
        ranges_[input.name] = *range;
        notes.push_back(fmt::format("{} was tried only from {} to {}", input.name, range->low, range->high));
      }
      if (input.is_bool) ranges_[input.name] = {0, 1};
      continue;
    }
    if (!ranges.all(input.name).empty())
      throw usage_error("--range cannot apply to {}, whose values are given", input.name);
    fixed_[input.name] = input;
  }
  if (free_inputs.empty() && !options.ranges.empty())
    throw usage_error("--range cannot apply, since all values are given");
  if (!unnamed.empty()) throw usage_error("--input {} is one too many", unnamed.front());
}

// A name with fewer shapes than there are sets keeps its last.
std::optional<shape_type> experiment::given_shape(const std::string& name, std::size_t shape_set) const {
  std::vector<std::string> texts = shapes_.all(name);
  const auto is_scalar = [&](const parameter& each) {
    return each.definition->is_scalar && std::ranges::count(each.tensors, name) != 0;
  };
  if (texts.empty() && std::ranges::any_of(op.inputs, is_scalar)) return shape_type{1};
  if (texts.empty()) texts = shapes_.all("");
  if (texts.empty()) return {};
  std::optional<shape_type> shape = shape_option(texts[std::min(shape_set, texts.size() - 1)]);
  if (!shape || element_count(*shape) == 0) throw usage_error("--shape must have at least one element");
  return shape;
}

bool experiment::has_open_shapes() const {
  const std::vector<std::string> names = tensor_names(op.inputs);
  return std::ranges::any_of(free_inputs, [&](std::size_t at) { return !given_shape(names[at], 0); });
}

operator_call_data experiment::call_for(std::size_t shape_set, std::uint64_t length) const {
  operator_call_data call = runner.blank_call();
  call.cores = core_counts[0];
  for (host_tensor& input : call.inputs) {
    if (fixed_.contains(input.name)) input = fixed_.at(input.name);
  }
  reshape(call, shape_set, length);
  return call;
}

void experiment::reshape(operator_call_data& call, std::size_t shape_set, std::uint64_t length) const {
  for (const std::size_t at : free_inputs)
    call.inputs[at].reshape(given_shape(call.inputs[at].name, shape_set).value_or(shape_type{length}));
  for (host_tensor& output : call.outputs) {
    const bool is_input = std::ranges::count(call.inputs, output.name, &host_tensor::name) != 0;
    output.shape = shapes_.all(output.name).empty() || is_input ? std::nullopt : given_shape(output.name, shape_set);
  }
}

bool experiment::try_to_run(operator_call_data& call) {
  try {
    runner.run(call);
    return true;
  } catch (const refused_call& refusal) {
    if (!has_open_shapes()) throw;  // The user asked for these.
    if (++refusals_ <= most_noted_refusals) notes.emplace_back(refusal.what());
    return false;
  }
}

std::optional<value_range> experiment::range_of(const std::string& input) const {
  const auto found = ranges_.find(input);
  return found == ranges_.end() ? std::nullopt : std::optional(found->second);
}

std::uint64_t experiment::into_range(const host_tensor& input, std::uint64_t bits) const {
  const std::optional<value_range> range = range_of(input.name);
  if (!range || range->contains(decode(input.type, bits).high)) return bits;
  const double largest = decode(input.type, highest_bits(input.type)).high;
  const double low = std::max(range->low, -largest);
  const double high = std::min(range->high, largest);
  const int top = std::ilogb(std::max({std::abs(low), std::abs(high), 0x1p-149}));
  // The ends, evenly spread values, and values of every size.
  random_stream random(bits);
  for (int tries = 0; tries < 200; ++tries) {
    const std::uint64_t kind = random.below(64);
    const double value = kind < 2    ? (kind == 0 ? low : high)
                         : kind < 32 ? random.uniform(low, high)
                                     : std::ldexp(random.uniform(-2, 2), random.between(std::min(top, 0) - 24, top));
    if (range->contains(nearest_in(input.type, value))) return encode(input.type, value);
  }
  throw usage_error("--range: {} has no value of {} from {} to {}", input.name, name_of(input.type), range->low,
                    range->high);
}

std::optional<std::string> experiment::formula_for(const host_tensor& output) const {
  return references_.find(output.name);
}

std::optional<std::string> experiment::golden_for(const host_tensor& output) const {
  return goldens_.find(output.name);
}

std::optional<std::string> experiment::reference_file() const {
  const auto file = std::ranges::find_if(options.references, is_reference_file);
  return file == options.references.end() ? std::nullopt : std::optional(*file);
}

bool experiment::is_scored(const std::string& output) const {
  return std::ranges::count(options.unscored, output) == 0;
}

scoring_rules experiment::rules_for(const host_tensor& output, const std::vector<const host_tensor*>& inputs) const {
  std::vector<dtype> types;
  for (const host_tensor* input : inputs) types.push_back(input->type);
  return ulpgate::rules_for(types, output.type, {.flush = options.flush, .saturate = options.saturate});
}

scoring_task experiment::task_for(const host_tensor& output, const std::vector<const host_tensor*>& inputs) const {
  std::map<std::string, double> constants;
  for (const auto& [name, value] : op.attributes) {
    std::visit(
        [&, &attribute = name]<class T>(const T& number) {
          if constexpr (std::is_arithmetic_v<T>) constants[attribute] = static_cast<double>(number);
        },
        value);
  }
  for (const auto& [name, input] : fixed_) {
    if (input.values() == 1) constants[name] = decode(input.type, bits_at(input.type, input.bytes.data(), 0)).high;
  }
  if (inputs.size() > most_inputs)
    throw usage_error("a formula has at most {} inputs; a C++ reference has no limit", most_inputs);
  scoring_task task;
  std::vector<std::string> variables;
  for (const host_tensor* input : inputs) {
    task.inputs.push_back(input->type);
    variables.push_back(input->name);
  }
  // An only input may be called x, whatever its name.
  const auto parsed = [&](const std::string& text) {
    try {
      return std::make_shared<reference::formula>(text, variables, constants);
    } catch (const reference::formula_error& error) {
      if (variables.size() != 1 || constants.contains("x") ||
          std::string_view(error.what()).find("unknown name 'x'") == std::string_view::npos)
        throw;
      return std::make_shared<reference::formula>(text, std::vector<std::string>{"x"}, constants);
    }
  };
  task.reference = parsed(formula_for(output).value());
  if (const auto scale = scales_.find(output.name)) task.scale = parsed(*scale);
  task.rules = rules_for(output, inputs);
  return task;
}

cell_key experiment::key_of(const std::string& output) const {
  cell_key key = op.key;
  if (tensor_names(op.outputs).size() > 1) key.variant = joined_variant(key.variant, output);
  return key;
}

criterion experiment::criterion_of(const std::string& output, const scoring_task& task) const {
  return criterion_for(options.limits, default_limit::stepwise,
                       {.key = key_of(output), .result = task.rules.result, .has_scale = task.scale != nullptr});
}

// The scalar unit computes in float, and is not traced.
working_precision experiment::working() const {
  working_precision found{.rounds_floats = false};
  std::optional<dtype> widest_rounded;
  const auto precision = [](dtype type) { return format_of(type).precision; };
  for (const instruction& step : runner.trace().steps) {
    if (is_arithmetic(step.code) && !is_integer(step.type)) {
      found.type = std::ranges::min(found.type, step.type, {}, precision);
      found.rounds_floats = true;
    }
    // A value that is whole in float stays so on its way through half.
    if (step.code == opcode::cast && !is_integer(step.source) && (is_integer(step.type) || step.type == step.source))
      widest_rounded = std::ranges::max(widest_rounded.value_or(step.source), step.source, {}, precision);
  }
  found.rounded_from = widest_rounded.value_or(dtype::f32);
  return found;
}

std::vector<launch_variation> experiment::variations() const {
  std::vector<launch_variation> all;
  if (summary_of(*op.arch, runner.trace()).uncertain_steps != 0)
    all = {{.perturbed = perturbation::down}, {.perturbed = perturbation::up}, {.perturbed = perturbation::at_random}};
  for (const narrowing_cast& cast : runner.trace().narrowing_casts) {
    if (is_directed(cast)) all.push_back({.nearest_cast_at = cast.site});
  }
  return all;
}

void experiment::add_to_digest(std::span<const std::byte> values) {
  inputs_digest_ = hash_bytes(values.data(), values.size(), inputs_digest_);
}

void experiment::describe(operator_record& record) const {
  record.notes = notes;
  if (refusals_ > most_noted_refusals)
    record.notes.push_back(
        fmt::format("{} refused too", counted(refusals_ - most_noted_refusals, "other shape") +
                                          (refusals_ - most_noted_refusals == 1 ? " was" : " were")));
  for (const narrowing_cast& cast : runner.trace().narrowing_casts) {
    if (!is_directed(cast)) record.notes.push_back(text_of(cast) + " rounds ties away from zero, and not to even");
  }
  runner.describe(record);
  operator_setup& setup = record.setup.emplace(operator_setup{options.deciding(), inputs_digest_});
  if (options.cores.empty()) setup.options.push_back(fmt::format("--cores {}", op.cores));
  if (const std::optional<std::string> file = reference_file()) {
    const std::string text = read_text(*file);
    std::erase(setup.options, "--reference " + shell_word(*file));
    setup.options.push_back(
        fmt::format("a C++ reference with the hash {:016x}", hash_bytes(text.data(), text.size(), 0)));
  }
}

}  // namespace ulpgate
