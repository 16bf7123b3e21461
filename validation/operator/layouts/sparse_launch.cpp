#include "validation/operator/layouts/sparse_launch.h"

#include <sys/prctl.h>

#include <algorithm>

#include "validation/observers/sparse_work.h"
#include "validation/operator/process/watch.h"
#include "validation/score/encoding.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

unwritten_elements unwritten_in(const host_tensor& output, byte_range memory, const sparse_work& work) {
  unwritten_elements found;
  for (const byte_range gap : work.never_written(memory)) {
    // No observer sees a write through a bare pointer. Outside the windows, memory starts as zeros.
    const std::uint64_t bits = bits_at(output.type, gap.first, 0);
    if (bits != 0 && bits != filled_value(output.type, first_fill_pattern)) continue;
    if (found.count == 0) found.lowest_index = (gap.first - memory.first) / size_of(output.type);
    found.count += gap.size() / size_of(output.type);
  }
  return found;
}

std::vector<computed_part> computed_parts(const tensor_call& call, const kernel_arguments& arguments,
                                          const sparse_work& work) {
  const auto differs_in_size = [&](const host_tensor& output) {
    return output.elements() != call.outputs[0].elements();
  };
  if (std::ranges::any_of(call.outputs, differs_in_size)) return {};
  const auto range_of = [&](std::size_t output, element_span place) {
    const std::uint64_t size = call.outputs[output].element_bytes();
    std::byte* first = arguments.output_range(output).first + place.first * size;
    return byte_range{first, first + place.count * size};
  };
  std::vector<element_span> places = windows_of(call.outputs[0].elements());
  for (std::size_t output = 0; output < call.outputs.size(); ++output) {
    const std::uint64_t size = call.outputs[output].element_bytes();
    for (const element_span place : std::exchange(places, {})) {
      for (const byte_range bytes : work.computed(range_of(output, place)))
        places.push_back({(bytes.first - arguments.output_range(output).first) / size, bytes.size() / size});
    }
  }
  std::vector<computed_part> parts;
  for (const element_span place : places) {
    computed_part& part = parts.emplace_back(computed_part{place, call.outputs});
    for (std::size_t output = 0; output < call.outputs.size(); ++output) {
      part.outputs[output].shape = {place.count};
      part.outputs[output].bytes.assign(range_of(output, place).first, range_of(output, place).end);
    }
  }
  return parts;
}

// Why a fault or a gap in an output proves nothing. Empty if it does.
std::string doubt_about(const tensor_call& call, const sparse_work& work) {
  const auto may_hold_indices = [](const host_tensor& input) {
    return is_integer(input.type) && !input.has_all_values();
  };
  if (work.scalar_pipe_read_skipped_values() && std::ranges::any_of(call.inputs, may_hold_indices))
    return "its addresses may depend on values that were left out";
  return work.has_abandoned_a_block() ? "it makes too many calls, and was stopped early" : "";
}

}  // namespace

sparse_outcome launch_sparsely(const signature& op, tensor_call& call, const tiling_result& tiling,
                               const std::function<void(const kernel_arguments&, launch_options)>& launch) {
  for (const host_tensor& output : call.outputs) require_size(output.name, output.shape.value(), most_sparse_elements);
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);  // A huge page for each window would be most of the memory.
  const kernel_arguments arguments(op, call, tiling, first_fill_pattern, backing::windows);
  sparse_work work(arguments.outside_windows(), renew_time_limit);
  try {
    launch(arguments, {.cores = call.cores, .check_synchronisation = false, .observers = {&work}});
  } catch (const kernel_fault&) {
    const bool may_be_ours =
        work.has_abandoned_a_block() ? work.blocks_wait_for_others() : !doubt_about(call, work).empty();
    if (!may_be_ours) throw;
  }
  sparse_outcome outcome{.results = {computed_parts(call, arguments, work), doubt_about(call, work)}};
  for (std::size_t at = 0; at < call.outputs.size() && outcome.results.left_out.empty(); ++at) {
    const byte_range memory = arguments.output_range(at);
    const bool must_be_written = std::ranges::count(arguments.unwritten(), memory.first, &byte_range::first) != 0;
    outcome.unwritten.push_back(must_be_written ? unwritten_in(call.outputs[at], memory, work) : unwritten_elements{});
  }
  return outcome;
}

}  // namespace ulpgate
