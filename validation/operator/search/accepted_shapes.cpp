#include "validation/operator/search/accepted_shapes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "validation/operator/experiment/tensor_data.h"

namespace ulpgate {
namespace {

constexpr std::size_t most_related_inputs = 5;  // Any further ones share the relation of the last.

// The likeliest come first.
constexpr std::array all_relations{shape_relation::same,         shape_relation::last_axis,
                                   shape_relation::one_element,  shape_relation::one_column,
                                   shape_relation::leading_axes, shape_relation::one_row};

shape_type related_shape(shape_relation relation, shape_type shape) {
  switch (relation) {
    case shape_relation::same: break;
    case shape_relation::last_axis: return {shape.back()};
    case shape_relation::one_element: return {1};
    case shape_relation::one_column: shape.back() = 1; break;
    case shape_relation::leading_axes:
      return shape.size() == 1 ? shape_type{1} : shape_type(shape.begin(), shape.end() - 1);
    case shape_relation::one_row: std::fill(shape.begin(), shape.end() - 1, 1); break;
  }
  return shape;
}

}  // namespace

accepted_shapes::accepted_shapes(experiment& trial) : trial_(trial) {
  for (std::size_t column = 0; column < trial.space.free_inputs().size(); ++column) {
    if (trial.space.is_open(column)) open_.push_back(column);
  }

  std::set<std::size_t> ranks = trial.options.ranks;
  for (std::size_t rank = 1; trial.options.ranks.empty() && rank <= highest_generated_rank; ++rank) ranks.insert(rank);
  if (!trial.options.ranks.empty()) trial.covered.leave_out("other ranks, as asked");
  std::vector<std::size_t> refused;
  for (const std::size_t rank : ranks) {
    // The user's shape for an output was meant for one rank of the inputs.
    if (!families_.empty() && trial.space.has_given_output_shape()) {
      trial.covered.leave_out("higher ranks, since an output's shape is given");
      break;
    }
    if (std::optional<shape_family> family = rank < trial.space.lowest_rank() ? std::nullopt : family_of_rank(rank)) {
      family->plans_as_flat = plans_as_flat(*family);
      families_.push_back(std::move(*family));
    } else {
      refused.push_back(rank);
    }
  }
  if (!refused.empty())
    trial.covered.leave_out(fmt::format("rank{} {}, which the host code or the reference refuses",
                                        refused.size() == 1 ? "" : "s", fmt::join(refused, ", ")));
  find_unchecked_weights();
}

const shape_family* accepted_shapes::family_with_rows() const {
  const auto found = std::ranges::find_if(families_, [](const shape_family& each) { return each.rank() > 1; });
  return found == families_.end() ? nullptr : &*found;
}

call_shapes accepted_shapes::shapes_for(const shape_family& family, const shape_type& leading, int cores) const {
  call_shapes shapes = trial_.space.same_shapes(0, cores, leading);
  for (const std::size_t column : open_) shapes.inputs[column] = related_shape(family.relations[column], leading);
  return shapes;
}

std::optional<planned_call> accepted_shapes::nearest(const shape_family& family, shape_type leading, int cores) const {
  for (const std::uint64_t unit : {1, 8, 32, 256, 4096, 65536}) {
    leading.back() = (leading.back() + unit - 1) / unit * unit;
    planned_call planned = plan_call(trial_, shapes_for(family, leading, cores));
    if (planned.answer != host_answer::refuses) return planned;
  }
  // The operator may take only one width.
  leading.back() = family.example.back();
  planned_call planned = plan_call(trial_, shapes_for(family, leading, cores));
  return planned.answer == host_answer::refuses ? std::nullopt : std::optional(std::move(planned));
}

// The axes of the first ones all differ, so that no relation is accepted by chance.
std::vector<shape_type> accepted_shapes::examples_of_rank(std::size_t rank) const {
  std::vector<std::uint64_t> widths{64};
  for (const host_tensor& input : trial_.space.outline_for(trial_.space.same_shapes(0, 1, {1})).inputs) {
    if (input.elements() > 1) widths.push_back(input.shape.value().back());
  }
  widths.insert(widths.end(), {256, 4096, 16, 8, 4, 3, 2, 1, 65536});
  std::vector<shape_type> examples;
  for (const shape_type& leading :
       {shape_type{1, 2, 1, 2, 7, 3, 5}, {1, 1, 1, 1, 1, 16, 16}, {1, 1, 1, 1, 2, 64, 64}, {1, 1, 1, 1, 1, 1, 1}}) {
    for (const std::uint64_t width : widths)
      examples.emplace_back(leading.end() - static_cast<std::ptrdiff_t>(rank - 1), leading.end()).push_back(width);
  }
  return examples;
}

planned_call accepted_shapes::plan_example(const shape_family& family) const {
  return plan_and_refer(trial_, shapes_for(family, family.example, trial_.space.core_counts()[0]));
}

std::optional<shape_family> accepted_shapes::family_of_rank(std::size_t rank) const {
  const std::vector<shape_type> examples = examples_of_rank(rank);
  shape_family family{.relations = std::vector(trial_.space.free_inputs().size(), shape_relation::same)};
  bool has_reference_refused = false;
  for (const shape_type& example : examples) {
    family.example = example;
    const planned_call planned = plan_call(trial_, shapes_for(family, example, trial_.space.core_counts()[0]));
    // With a width of 1, every relation holds.
    if (planned.answer == host_answer::refuses || (example.back() == 1 && open_.size() > 1)) continue;
    if (planned.most_elements > longest_referred ? !has_reference_refused
                                                 : plan_example(family).answer != host_answer::refuses)
      return family;
    has_reference_refused = true;
  }
  const std::vector<shape_type> likeliest(examples.begin(), examples.begin() + 2);
  if (open_.size() == 1 || !host_survives(trial_, [&] { related_family(likeliest); })) return {};
  return related_family(likeliest);
}

std::optional<shape_family> accepted_shapes::related_family(const std::vector<shape_type>& examples) const {
  const std::size_t varied = std::min(open_.size(), most_related_inputs);
  std::size_t combinations = 1;
  for (std::size_t at = 0; at < varied; ++at) combinations *= all_relations.size();
  shape_family family{.relations = std::vector(trial_.space.free_inputs().size(), shape_relation::same)};
  for (const shape_type& example : examples) {
    family.example = example;
    for (std::size_t combination = 1; combination < combinations; ++combination) {
      // The first input is the last to change.
      for (std::size_t at = 0, rest = combination; at < varied; ++at, rest /= all_relations.size())
        family.relations[open_[(at + 1) % varied]] = all_relations[rest % all_relations.size()];
      for (std::size_t at = varied; at < open_.size(); ++at)
        family.relations[open_[at]] = family.relations[open_[varied - 1]];
      const auto is_leading = [&](std::size_t column) { return family.relations[column] == shape_relation::same; };
      if (std::ranges::any_of(open_, is_leading) && plan_example(family).is_accepted()) return family;
    }
  }
  return {};
}

bool accepted_shapes::plans_as_flat(const shape_family& family) const {
  if (families_.empty() || families_[0].rank() != 1) return false;
  const int cores = trial_.space.core_counts()[0];
  return std::ranges::all_of(std::array{1, 67}, [&](std::uint64_t factor) {
    shape_type shape = family.example;
    shape.front() *= factor;
    shape.back() += factor - 1;
    const planned_call own = plan_call(trial_, shapes_for(family, shape, cores));
    const planned_call flat = plan_call(trial_, shapes_for(families_[0], {element_count(shape)}, cores));
    return own.answer == flat.answer && own.plan == flat.plan && own.output_elements == flat.output_elements;
  });
}

void accepted_shapes::find_unchecked_weights() {
  const shape_family* rows = family_with_rows();
  if (rows == nullptr || rows->plans_as_flat) return;
  for (const std::size_t column : std::span(open_).subspan(1)) {
    if (rows->relations[column] != shape_relation::same || !reads_one_row(*rows, column)) continue;
    for (shape_family& each : families_) each.relations[column] = shape_relation::last_axis;
    trial_.notes.push_back(
        fmt::format("{} was made as long as the last axis, since the kernel reads no more of it and the host code "
                    "ignores its shape",
                    trial_.space.free_input(column).name));
  }
}

bool accepted_shapes::reads_one_row(const shape_family& family, std::size_t column) const {
  shape_family whole = family;
  whole.example[whole.rank() - 2] = family.example.back() + 3;  // A value for each row would reach past the first row.
  shape_family shortened = whole;
  shortened.relations[column] = shape_relation::last_axis;
  const planned_call planned = plan_example(whole);
  if (!planned.is_accepted() || planned.most_elements > 1 << 20 ||
      !host_survives(trial_, [&] { plan_example(shortened); }))
    return false;
  if (const planned_call other = plan_example(shortened); !other.is_accepted() || other.plan != planned.plan)
    return false;

  tensor_call call = trial_.space.call_for(planned.shapes);
  draw_quickly(trial_, call);
  if (!trial_.try_to_run(call)) return false;
  const std::vector<host_tensor> before = call.outputs;
  host_tensor& input = call.inputs[trial_.space.free_inputs()[column]];
  const std::vector<std::byte> drawn = input.bytes;
  const auto second_row =
      input.bytes.begin() +
      static_cast<std::ptrdiff_t>(family.example.back() * input.values_per_element() * size_of(input.type));
  std::rotate(second_row,
              second_row + (input.bytes.end() - input.bytes.begin()) / static_cast<std::ptrdiff_t>(input.elements()),
              input.bytes.end());
  return input.bytes != drawn && trial_.try_to_run(call) &&
         std::ranges::equal(before, call.outputs, {}, &host_tensor::bytes, &host_tensor::bytes);
}

}  // namespace ulpgate
