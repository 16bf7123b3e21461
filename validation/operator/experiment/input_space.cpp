#include "validation/operator/experiment/input_space.h"

#include <algorithm>
#include <cmath>

#include "validation/check/columns.h"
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

}  // namespace

input_space::input_space(const subject_description& described, const operator_options& options)
    : described_(described),
      options_(options),
      core_counts_(options.cores.empty() ? std::vector{described.cores} : options.cores) {
  resolve_shapes();
  resolve_values();
}

void input_space::resolve_shapes() {
  std::vector<std::string> names = names_of(described_.inputs);
  std::ranges::move(names_of(described_.outputs), std::back_inserter(names));
  options_.shapes.check_names(names, entry_names::optional);
  for (const option_entry& entry : options_.shapes.entries())
    shape_sets_ = std::max(shape_sets_, options_.shapes.named(entry.name).size());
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

// A tensor with fewer shapes than there are sets keeps its last.
std::optional<shape_type> input_space::given_shape(const host_tensor& tensor, std::size_t shape_set) const {
  if (tensor.is_scalar && !options_.shapes.has(tensor.name)) return shape_type{1};
  const std::vector<shape_type> shapes = options_.shapes.all_for(tensor.name);
  if (shapes.empty()) return {};
  return shapes[std::min(shape_set, shapes.size() - 1)];
}

bool input_space::has_open_shapes() const {
  return std::ranges::any_of(free_inputs_, [&](std::size_t at) { return !given_shape(described_.inputs[at], 0); });
}

tensor_call input_space::call_for(std::size_t shape_set, std::uint64_t length) const {
  tensor_call call{.inputs = described_.inputs, .outputs = described_.outputs, .cores = core_counts_[0]};
  for (host_tensor& input : call.inputs) {
    if (fixed_.contains(input.name)) input = fixed_.at(input.name);
  }
  reshape(call, shape_set, length);
  return call;
}

void input_space::reshape(tensor_call& call, std::size_t shape_set, std::uint64_t length) const {
  for (const std::size_t at : free_inputs_)
    call.inputs[at].reshape(given_shape(call.inputs[at], shape_set).value_or(shape_type{length}));
  for (host_tensor& output : call.outputs) {
    const bool is_input = std::ranges::count(call.inputs, output.name, &host_tensor::name) != 0;
    output.shape = options_.shapes.has(output.name) && !is_input ? given_shape(output, shape_set) : std::nullopt;
  }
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
