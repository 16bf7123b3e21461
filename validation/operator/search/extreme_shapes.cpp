#include "validation/operator/search/extreme_shapes.h"

#include <fmt/format.h>

#include <algorithm>

#include "validation/common/text.h"
#include "validation/operator/experiment/tensor_data.h"
#include "validation/operator/process/error_kind.h"
#include "validation/operator/search/broadcasts.h"

namespace ulpgate {
namespace {

tensor_call call_with_patterns(const experiment& trial, const call_shapes& shapes) {
  constexpr std::uint64_t pattern_length = 4093;  // A prime, so that an offset that wraps finds other values.
  const tensor_call outline = trial.space.outline_for(shapes);
  tensor_call call = outline.without_results();
  for (const std::size_t at : trial.space.free_inputs())
    call.inputs[at].reshape({std::min(call.inputs[at].elements(), pattern_length)});
  draw_inputs(trial, call, 0);
  for (const std::size_t at : trial.space.free_inputs()) call.inputs[at].shape = outline.inputs[at].shape;
  return call;
}

// The input's values for these results. Empty if one of them lay outside the windows.
std::optional<host_tensor> values_for(const host_tensor& input, const shape_type& output, element_span place) {
  const std::vector<element_span> windows = windows_of(input.elements());
  host_tensor values = input;
  values.reshape({place.count});
  for (std::uint64_t at = 0; at < place.count; ++at) {
    const std::uint64_t index = broadcast_index(input.shape.value(), output, place.first + at);
    const element_span window = *std::prev(std::ranges::upper_bound(windows, index, {}, &element_span::first));
    if (index >= window.first + window.count) return {};
    set_bits_at(input.type, values.bytes.data(), at, bits_at(input.type, input.bytes.data(), index % input.values()));
  }
  return values;
}

// Returns how many results it has scored.
std::uint64_t score_part(const tensor_call& call, const computed_part& part, further_launches& further) {
  tensor_call flat{.outputs = part.outputs, .cores = call.cores};
  for (const host_tensor& input : call.inputs) {
    std::optional<host_tensor> values = values_for(input, call.outputs[0].shape.value(), part.place);
    if (!values) return 0;
    flat.inputs.push_back(std::move(*values));
  }
  further.judge(flat, {.launch = "with " + call.text(), .index = part.place.first});
  return part.place.count;
}

}  // namespace

void run_extreme_shapes(experiment& trial, further_launches& further) {
  for (const call_shapes& shapes : trial.space.extreme_sets(set_size::empty)) {
    tensor_call call = trial.space.call_for(shapes);
    further.run(call, draw_inputs(trial, call, 0));
  }
  for (const call_shapes& shapes : trial.space.extreme_sets(set_size::sparse)) {
    tensor_call call = call_with_patterns(trial, shapes);
    try {
      const sparse_results results = trial.tested.run_sparsely(call);
      trial.cover(call);
      std::uint64_t scored = 0;
      for (const computed_part& part : results.parts)
        scored += trial.reference.is_elementwise() ? score_part(call, part, further) : 0;
      trial.covered.leave_out(fmt::format("with {}, races and {}", call.text(),
                                          scored == 0 ? "all values" : "all but " + counted(scored, "result")));
      if (!results.left_out.empty())
        throw unsupported_error(
            fmt::format("the addresses of {} cannot be checked: {}", call.text(), results.left_out));
    } catch (const kernel_fault& fault) {
      trial.add_fault(call, fault);
    }
  }
}

}  // namespace ulpgate
