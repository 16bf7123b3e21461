#include "validation/suite/launch_record.h"

#include <algorithm>
#include <cmath>

#include "validation/sweep/digest.h"
#include "validation/tensors/stored_rows.h"

namespace ulpgate {
namespace {

// An element keeps this many values of the data. Its note says how many there are.
constexpr std::size_t most_shown_values = 32;

tensor_extent extent_of(const host_tensor& data) {
  double largest = 0;
  for (const double value : values_of(data)) largest = std::max(largest, std::abs(value));
  return {.largest_magnitude = largest, .length = static_cast<double>(data.values())};
}

}  // namespace

row_range launch_record::add(launch_inputs inputs) {
  tensor_call call{.inputs = inputs.tensors};
  subject_.run(call, {});
  const std::vector<expected_output> expected = plan_.tensors.reference->expected(call);
  if (inputs_.empty()) samples_ = samples_for(expected[0], plan_.rules);
  const row_range added = samples_.add_launch(call, expected[0], {inputs.note});
  extents_.resize(added.end, extent_of(call.inputs[0]));
  digest_ += hash_bytes(call.outputs[0].bytes.data(), call.outputs[0].bytes.size(), inputs_.size());
  inputs_.push_back(std::move(inputs));
  return added;
}

const launch_inputs& launch_record::inputs_of(std::uint64_t row) const {
  return inputs_[std::ranges::upper_bound(samples_.launches, row, {}, &row_range::end) - samples_.launches.begin()];
}

element launch_record::score(std::uint64_t row, unit_of unit) const {
  element scored = score_precisely(samples_.task, unit, samples_.inputs->row(row), samples_.result_bits(row));
  scored.index = row;
  show_inputs(scored);
  return scored;
}

measurement launch_record::measure(std::span<const limit> limits) const {
  const stored_rows stored = rows_of(samples_, samples_.results, {});
  measurement measured =
      sweep_against(limits, {.row_extents = extents_}, samples_.task, stored.inputs, stored.results, {.threads = 1});
  for_each_element(measured, [this](element& found) { show_inputs(found); });
  measured.digest = digest_;  // Baselines hold a hash of each launch, where the sweep has one of each chunk.
  return measured;
}

// In place of the reference's variables.
void launch_record::show_inputs(element& found) const {
  const launch_inputs& inputs = inputs_of(found.index);
  const host_tensor& data = inputs.tensors[0];
  found.note = inputs.note;
  found.inputs.resize(std::min<std::size_t>(data.values(), most_shown_values));
  for (std::size_t at = 0; at < found.inputs.size(); ++at) found.inputs[at] = bits_at(data.type, data.bytes.data(), at);
}

}  // namespace ulpgate
