#include "validation/operator/sampling/row_runner.h"

#include <algorithm>

#include "validation/operator/experiment/planner.h"
#include "validation/usage_error.h"

namespace ulpgate {

namespace {

constexpr std::uint64_t shortest_unit = 4096;  // It suits most tilings.

bool takes_length(const experiment& trial, std::uint64_t length) {
  return plan_call(trial, trial.space.same_shapes(0, trial.space.core_counts()[0], {length})).answer !=
         host_answer::refuses;
}

}  // namespace

unsigned scalar_columns(const experiment& trial, const tensor_call& call) {
  unsigned scalars = 0;
  for (std::size_t column = 0; column < trial.space.free_inputs().size(); ++column)
    scalars |= call.inputs[trial.space.free_inputs()[column]].elements() == 1 ? 1U << column : 0;
  return scalars + 1 == 1U << trial.space.free_inputs().size() ? 0 : scalars;
}

std::vector<std::uint64_t> scalars_of(const std::vector<std::uint64_t>& row, unsigned scalars) {
  std::vector<std::uint64_t> values;
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (is_scalar_column(scalars, column)) values.push_back(row[column]);
  }
  return values;
}

std::uint64_t length_of(const experiment& trial, const tensor_call& call) {
  std::uint64_t longest = 0;
  for (const std::size_t at : trial.space.free_inputs()) longest = std::max(longest, call.inputs[at].elements());
  return longest;
}

void require_one_result_each(const experiment& trial, const tensor_call& call, const host_tensor& output) {
  if (output.values() == length_of(trial, call)) return;
  throw usage_error(
      "with {}, {} has the shape {}, so a formula cannot describe it; give a C++ --reference or a --golden file",
      call.text(), output.name, shape_text(output.shape.value()));
}

std::uint64_t longest_row_launch(const experiment& trial) {
  for (std::uint64_t length = segment_length; length >= shortest_unit; length /= 2) {
    if (takes_length(trial, length)) return length;
  }
  return 0;
}

row_runner::row_runner(experiment& trial)
    : trial_(trial),
      call_(trial.space.call_for(0, probe_length)),
      scalars_(scalar_columns(trial, call_)),
      longest_(trial.space.has_open_shapes() ? longest_row_launch(trial) : length_of(trial, call_)),
      unit_(shortest_unit) {
  while (trial.space.has_open_shapes() && unit_ < longest_ && !takes_length(trial, unit_)) unit_ *= 2;
}

void row_runner::run(std::size_t count, std::span<const void* const> inputs, std::span<void* const> results,
                     const launch_variation& variation) {
  for (std::size_t first = 0, rows = 0; first < count; first += rows) {
    rows = rows_with_equal_scalars(inputs, first, std::min<std::size_t>(longest_, count - first));
    trial_.space.reshape(call_, 0, (rows + unit_ - 1) / unit_ * unit_);
    for (std::size_t column = 0; column < inputs.size(); ++column)
      fill_cyclically(input(column), offset_by(inputs[column], input(column).type, first), rows);
    // The threads of a sweep share nothing but the subject.
    call_.skips_checks ? trial_.tested.run(call_, variation) : trial_.run(call_, variation);
    for (std::size_t at = 0; at < results.size(); ++at) {
      const host_tensor& output = call_.outputs[at];
      if (results[at] == nullptr) continue;
      require_one_result_each(trial_, call_, output);
      std::copy_n(output.bytes.begin(), rows * size_of(output.type),
                  static_cast<std::byte*>(results[at]) + first * size_of(output.type));
    }
  }
}

void row_runner::run_for(std::size_t output, std::size_t count, std::span<const void* const> inputs, void* results) {
  std::vector<void*> places(call_.outputs.size());
  places[output] = results;
  run(count, inputs, places, {});
}

std::size_t row_runner::rows_with_equal_scalars(std::span<const void* const> inputs, std::size_t first,
                                                std::size_t rows) {
  for (std::size_t column = 0; column < inputs.size(); ++column) {
    if (!is_scalar_column(scalars_, column)) continue;
    const dtype type = input(column).type;
    std::size_t equal = 1;
    while (equal < rows && bits_at(type, inputs[column], first + equal) == bits_at(type, inputs[column], first))
      ++equal;
    rows = equal;
  }
  return rows;
}

}  // namespace ulpgate
