#include "validation/operator/experiment/input_space.h"

#include <algorithm>
#include <cmath>

#include "validation/check/columns.h"
#include "validation/common/text.h"
#include "validation/score/encoding.h"
#include "validation/sweep/random.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

void assign_values(host_tensor& input, const std::vector<double>& values, const std::optional<shape_type>& shape) {
  input.reshape(shape.value_or(shape_type{values.size() / input.values_per_element()}));
  if (values.size() != input.values() && values.size() != 1)
    throw usage_error("--value {} has {} values, and its shape takes {}", input.name, values.size(), input.values());
  for (std::size_t at = 0; at < input.values(); ++at) {
    const double value = values[at % values.size()];
    if (is_integer(input.type) && nearest_in(input.type, value) != value)
      throw usage_error("--value {}: {} is not a value of {}", input.name, value, name_of(input.type));
    set_bits_at(input.type, input.bytes.data(), at, encode(input.type, value));
  }
}

void read_values(host_tensor& input, const std::string& file, const std::optional<shape_type>& shape) {
  column values(open_tensor(file), input.type, true);
  const std::optional<shape_type>& own = values.source().shape;
  input.reshape(
      own && !input.is_complex ? *own : shape.value_or(shape_type{values.stored_count() / input.values_per_element()}));
  if (input.values() == 0 || !values.arrange(input.shape_in_files(), false)) {
    throw usage_error("{}: it has {} values, which do not fit the shape {}", file, values.stored_count(),
                      shape_text(*input.shape));
  }
  values.read(0, input.values(), input.bytes.data());
}

// A tensor with fewer shapes than there are sets keeps its last.
const shape_type& shape_at(const std::vector<shape_type>& shapes, std::size_t position) {
  return shapes[std::min(position, shapes.size() - 1)];
}

shape_type broadcast_of(const std::vector<shape_type>& shapes) {
  shape_type whole;
  for (const shape_type& shape : shapes) {
    if (shape.size() > whole.size()) whole.insert(whole.begin(), shape.size() - whole.size(), 1);
    std::transform(shape.rbegin(), shape.rend(), whole.rbegin(), whole.rbegin(),
                   [](std::uint64_t own, std::uint64_t other) { return other == 1 ? own : other; });
  }
  return whole;
}

}  // namespace

input_space::input_space(const subject_description& described, const operator_options& options)
    : described_(described),
      options_(options),
      core_counts_(options.cores.empty() ? std::vector{described.cores} : options.cores) {
  resolve_shapes();
  resolve_values();
  if (!options.ranks.empty() && !has_open_shapes())
    throw usage_error("--ranks cannot apply, since all shapes are given");
}

void input_space::resolve_shapes() {
  std::vector<std::string> names = names_of(described_.inputs);
  std::ranges::move(names_of(described_.outputs), std::back_inserter(names));
  options_.shapes.check_names(names, entry_names::optional);
  std::size_t given = 1;
  for (const option_entry& entry : options_.shapes.entries())
    given = std::max(given, options_.shapes.named(entry.name).size());
  const bool has_files = !options_.inputs.empty() || !options_.goldens.empty() || !options_.saves.empty();
  std::vector<std::size_t> extreme;
  for (std::size_t position = 0; position < given; ++position) {
    const set_size size = size_at(position);
    if (size == set_size::sparse && has_files)
      throw usage_error("--input, --golden and --save take at most {} elements", grouped(most_tensor_elements));
    size == set_size::ordinary || has_files ? void(sets_.emplace_back(position)) : extreme.push_back(position);
  }
  if (sets_.empty()) sets_.emplace_back();
  ordinary_sets_ = sets_.size();
  sets_.insert(sets_.end(), extreme.begin(), extreme.end());
}

set_size input_space::size_at(std::size_t position) const {
  const std::vector<shape_type> shapes = shapes_at(position);
  if (shapes.empty()) return set_size::ordinary;
  const std::uint64_t largest = element_count(std::ranges::max(shapes, {}, element_count));
  const std::uint64_t results = options_.formulas.empty() ? largest : element_count(broadcast_of(shapes));
  return std::max(largest, results) > most_tensor_elements ? set_size::sparse
         : results == 0                                    ? set_size::empty
                                                           : set_size::ordinary;
}

std::vector<shape_type> input_space::shapes_at(std::size_t position) const {
  std::vector<shape_type> shapes;
  for (const option_entry& entry : options_.shapes.entries())
    shapes.push_back(shape_at(options_.shapes.named(entry.name), position));
  return shapes;
}

std::vector<call_shapes> input_space::extreme_sets(set_size size) const {
  std::vector<call_shapes> all;
  for (std::size_t set = ordinary_sets_; set < sets_.size(); ++set) {
    if (size_at(sets_[set].value()) != size) continue;
    for (const int cores : core_counts_)
      all.push_back(same_shapes(set, cores, std::ranges::max(shapes_at(sets_[set].value()), {}, element_count)));
  }
  return all;
}

void input_space::resolve_values() {
  const std::vector<std::string> names = names_of(described_.inputs);
  const std::vector<std::optional<std::string>> files = options_.input_files(names);
  options_.ranges.check_names(names, entry_names::optional);
  for (std::size_t at = 0; at < names.size(); ++at) {
    const host_tensor& input = described_.inputs[at];
    if (const std::optional<std::vector<double>> values = options_.values.one_for(input.name)) {
      assign_values(fixed_[input.name] = input, *values,
                    options_.shapes.has(input.name) ? given_shape(input, 0) : std::nullopt);
    } else if (files[at]) {
      read_values(fixed_[input.name] = input, *files[at], given_shape(input, 0));
    } else if (!options_.inputs.empty()) {
      throw usage_error("{} has neither an --input nor a --value", input.name);
    } else {
      free_inputs_.push_back(at);
      if (const std::optional<value_range> range = options_.range_for(input.name)) ranges_[input.name] = *range;
      // A range without a name is meant for the numbers.
      const value_range own = options_.ranges.has(input.name) ? ranges_[input.name] : value_range{0, 1};
      if (input.is_bool) ranges_[input.name] = {std::max(own.low, 0.0), std::min(own.high, 1.0)};
    }
    if (fixed_.contains(input.name) && options_.ranges.has(input.name))
      throw usage_error("--range cannot apply to {}, whose values are given", input.name);
  }
  if (free_inputs_.empty() && !options_.ranges.empty())
    throw usage_error("--range cannot apply, since all values are given");
}

std::optional<shape_type> input_space::given_shape(const host_tensor& tensor, std::size_t shape_set) const {
  if ((tensor.is_scalar && !options_.shapes.has(tensor.name)) || is_derived(tensor)) return shape_type{1};
  const std::vector<shape_type> shapes = options_.shapes.all_for(tensor.name);
  // A fixed input has one shape for all sets.
  const std::optional<std::size_t> position = options_.values.has(tensor.name) ? 0 : sets_[shape_set];
  return shapes.empty() || !position ? std::nullopt : std::optional(shape_at(shapes, *position));
}

bool input_space::is_derived(const host_tensor& input) const {
  return std::ranges::count(described_.derived_inputs, input.name) != 0 && !options_.shapes.has(input.name);
}

void input_space::shape_inputs(tensor_call& call, const call_shapes& shapes) const {
  for (std::size_t column = 0; column < free_inputs_.size(); ++column) {
    host_tensor& input = call.inputs[free_inputs_[column]];
    input.shape = given_shape(input, shapes.shape_set).value_or(shapes.inputs[column]);
  }
  if (described_.derived_inputs.empty()) return;
  const std::vector<shape_type> derived = described_.derive_shapes(call);
  for (const std::size_t at : free_inputs_) {
    if (is_derived(call.inputs[at])) call.inputs[at].shape = derived[at];
  }
}

bool input_space::has_open_shapes() const {
  return std::ranges::any_of(free_inputs_, [&](std::size_t at) { return !given_shape(described_.inputs[at], 0); });
}

std::optional<shape_type> input_space::given_output_shape(const host_tensor& output, std::size_t shape_set) const {
  const bool is_input = std::ranges::count(described_.inputs, output.name, &host_tensor::name) != 0;
  return options_.shapes.has(output.name) && !is_input ? given_shape(output, shape_set) : std::nullopt;
}

bool input_space::has_given_output_shape() const {
  return std::ranges::any_of(described_.outputs,
                             [&](const host_tensor& output) { return given_output_shape(output, 0).has_value(); });
}

shape_type input_space::with_lowest_rank(shape_type shape) const {
  shape.insert(shape.begin(), lowest_rank_ - std::min(lowest_rank_, shape.size()), 1);
  return shape;
}

call_shapes input_space::same_shapes(std::size_t shape_set, int cores, const shape_type& shape) const {
  return {.shape_set = shape_set, .cores = cores, .inputs = std::vector(free_inputs_.size(), with_lowest_rank(shape))};
}

tensor_call input_space::outline_for(const call_shapes& shapes) const {
  constexpr std::uint64_t longest_with_values = 64;  // Host code reads the values of counts and lists of axes.
  tensor_call call{.inputs = described_.inputs, .outputs = described_.outputs, .cores = shapes.cores};
  for (host_tensor& input : call.inputs) {
    if (fixed_.contains(input.name)) input = fixed_.at(input.name);
  }
  shape_inputs(call, shapes);
  for (const std::size_t at : free_inputs_) {
    host_tensor& input = call.inputs[at];
    if (input.elements() > longest_with_values) continue;
    input.reshape(input.shape.value());
    const std::uint64_t bits = into_range(input, encode(input.type, 1));
    for (std::size_t index = 0; index < input.values(); ++index)
      set_bits_at(input.type, input.bytes.data(), index, bits);
  }
  for (host_tensor& output : call.outputs) output.shape = given_output_shape(output, shapes.shape_set);
  return call;
}

tensor_call input_space::call_for(const call_shapes& shapes) const {
  tensor_call call = outline_for(shapes);
  for (const std::size_t at : free_inputs_) call.inputs[at].reshape(call.inputs[at].shape.value());
  return call;
}

tensor_call input_space::call_for(std::size_t shape_set, std::uint64_t length) const {
  return call_for(same_shapes(shape_set, core_counts_[0], {length}));
}

void input_space::reshape(tensor_call& call, std::size_t shape_set, std::uint64_t length) const {
  shape_inputs(call, same_shapes(shape_set, call.cores, {length}));
  for (const std::size_t at : free_inputs_) call.inputs[at].reshape(call.inputs[at].shape.value());
  for (host_tensor& output : call.outputs) output.shape = given_output_shape(output, shape_set);
}

std::optional<value_range> input_space::range_of(const std::string& input) const {
  const auto found = ranges_.find(input);
  return found == ranges_.end() ? std::nullopt : std::optional(found->second);
}

std::uint64_t input_space::into_range(const host_tensor& input, std::uint64_t bits) const {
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

std::map<std::string, double> input_space::constants() const {
  std::map<std::string, double> constants;
  for (const numeric_attribute& each : described_.attributes) {
    if (!each.is_list) constants[each.name] = each.values.front();
  }
  for (const auto& [name, input] : fixed_) {
    if (input.values() == 1) constants[name] = values_of(input).front();
  }
  return constants;
}

}  // namespace ulpgate
