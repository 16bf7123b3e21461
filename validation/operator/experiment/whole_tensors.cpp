#include "validation/operator/experiment/whole_tensors.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "validation/operator/experiment/allowances.h"
#include "validation/operator/experiment/tensor_data.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

struct planned_launch {
  std::size_t shape_set;
  std::uint64_t length;
  int cores;
  std::size_t draw;
};

class tensor_sampler {
 public:
  tensor_sampler(experiment& trial, std::vector<output_samples>& samples) : trial_(trial), samples_(samples) {}

  void run() {
    const std::size_t lengths = trial_.space.has_open_shapes() ? std::size(open_lengths) : 1;
    for (const int cores : trial_.space.core_counts()) {
      for (std::size_t set = 0; set < trial_.space.shape_sets(); ++set) {
        for (const std::uint64_t length : std::span(open_lengths, lengths)) run_shape({set, length, cores});
      }
    }
    if (launched_.empty()) throw refused_call(trial_.notes.back());
    for (const launch_variation& variation : trial_.variations()) run_again(variation);
  }

 private:
  tensor_call call_of(const planned_launch& launch) const {
    tensor_call call = trial_.space.call_for(launch.shape_set, launch.length);
    call.cores = launch.cores;
    return call;
  }

  void run_shape(planned_launch launch) {
    tensor_call call = call_of(launch);
    for (launch.draw = 0; launch.draw < draws_for(trial_, call); ++launch.draw) {
      const std::string family = draw_inputs(trial_, call, launch.draw);
      for (const host_tensor& input : call.inputs) trial_.add_to_digest(input.bytes);
      if (!trial_.try_to_run(call)) return;
      launched_.push_back(launch);
      add_results(call, fmt::format("with {}{}", call.text(), family), is_everyday(trial_, launch.draw));
    }
  }

  void run_again(const launch_variation& variation) {
    for (output_samples& each : samples_) each.variations.push_back({variation});
    tensor_call call;
    for (const planned_launch& launch : launched_) {
      if (launch.draw == 0) call = call_of(launch);
      draw_inputs(trial_, call, launch.draw);
      trial_.tested.run(call, variation);
      for (output_samples& each : samples_) {
        const std::vector<std::byte>& bytes = call.outputs[each.position].bytes;
        each.variations.back().results.insert(each.variations.back().results.end(), bytes.begin(), bytes.end());
      }
    }
  }

  void add_results(const tensor_call& call, const std::string& origin, bool is_everyday) {
    for (const expected_output& expected : trial_.reference.expected(call)) {
      const bool has_values = expected.kind == reference_kind::values;
      if (has_values && !expected.recompute) trial_.add_to_digest(expected.columns[0]);  // A file is input too.
      output_samples& own = samples_of(call, expected);
      const row_range rows = own.add_launch(call, expected, origin);
      if (is_everyday) {
        std::vector<std::size_t>& everyday = own.everyday_rows.emplace_back(rows.end - rows.first);
        std::iota(everyday.begin(), everyday.end(), rows.first);
      }
      if (has_values && trial_.criterion_of(own.position, own.task).uses_stepwise_rule())
        std::ranges::copy(allowances_for(trial_, call, expected), std::back_inserter(own.allowances));
    }
  }

  output_samples& samples_of(const tensor_call& call, const expected_output& expected) {
    const auto known = std::ranges::find(samples_, expected.position, &output_samples::position);
    if (known == samples_.end()) {
      std::vector<dtype> types;
      for (const host_tensor& input : call.inputs) types.push_back(input.type);
      return samples_.emplace_back(trial_.samples_for(expected, types));
    }
    if (known->variables.size() != expected.variables.size())
      throw usage_error("the reference must give {} a scale for every shape or for none",
                        call.outputs[expected.position].name);
    return *known;
  }

  experiment& trial_;
  std::vector<output_samples>& samples_;
  std::vector<planned_launch> launched_;
};

}  // namespace

void sample_tensors(experiment& trial, std::vector<output_samples>& samples) { tensor_sampler(trial, samples).run(); }

}  // namespace ulpgate
