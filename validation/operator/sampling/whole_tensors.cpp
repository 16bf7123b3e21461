#include "validation/operator/sampling/whole_tensors.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "validation/operator/experiment/allowances.h"
#include "validation/operator/experiment/scoring.h"
#include "validation/operator/experiment/tensor_data.h"
#include "validation/operator/search/empty_inputs.h"
#include "validation/operator/search/extreme_shapes.h"
#include "validation/operator/search/shape_search.h"
#include "validation/operator/search/special_values.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

struct drawn_launch {
  call_shapes shapes;
  std::size_t draw;
};

class tensor_sampler {
 public:
  tensor_sampler(experiment& trial, std::vector<output_samples>& samples)
      : trial_(trial),
        space_(trial.space),
        samples_(samples),
        further_(trial, [this](const tensor_call& call, const expected_output& expected, const row_origin& origin) {
          add_results(call, expected, origin);
        }) {}

  void run() {
    const std::size_t lengths = space_.has_open_shapes() ? std::size(open_lengths) : 1;
    for (const int cores : space_.core_counts()) {
      for (std::size_t set = 0; set < space_.shape_sets(); ++set) {
        for (const std::uint64_t length : std::span(open_lengths, lengths)) {
          if (const call_shapes shapes = space_.same_shapes(set, cores, {length}); suits_reference(shapes))
            run_shape(shapes);
        }
      }
    }
    if (space_.has_open_shapes()) {
      run_open_shapes();
    } else if (!space_.free_inputs().empty()) {
      for (std::size_t set = 0; set < space_.shape_sets(); ++set)
        run_special_values(trial_, further_, space_.same_shapes(set, space_.core_counts()[0], {}));
    }
    run_extreme_shapes(trial_, further_);
    for (const launch_variation& variation : trial_.variations()) run_again(variation);
  }

 private:
  void run_open_shapes() {
    const accepted_shapes accepted(trial_);
    const std::vector<call_shapes> typical = typical_shapes(accepted);
    const auto has_width = [&](const drawn_launch& launch) {
      return element_count(std::ranges::max(launch.shapes.inputs, {}, element_count)) > 1;
    };
    const bool lacks_figures = std::ranges::none_of(launched_, has_width);
    for (const call_shapes& shapes : typical) {
      if (lacks_figures) {
        run_shape(shapes);
      } else if (std::ranges::max(shapes.inputs, {}, element_count).size() > 1) {
        run_families(shapes);
      }
    }
    if (unreferenced_ && std::ranges::none_of(launched_, has_width)) throw_error_of_reference(*unreferenced_);
    if (launched_.empty() && !trial_.first_fault) throw refused_call(trial_.refusals.at(0));
    if (lacks_figures) trial_.refusals.clear();  // They were of shapes that the operator is not meant for.
    if (std::ranges::any_of(samples_, [&](const output_samples& each) { return !objections_in(trial_, each).empty(); }))
      further_.note_failing_cell();
    search_shapes(trial_, accepted, {.longest = 1 << 21, .work = 1 << 22},
                  [&](const call_shapes& shapes) { further_.run_everyday(shapes); });
    for (const call_shapes& shapes : typical) run_special_values(trial_, further_, shapes);
    run_empty_inputs(trial_, accepted, further_);
  }

  // It may be for inputs whose shapes differ.
  bool suits_reference(const call_shapes& shapes) {
    if (!unreferenced_ && space_.has_open_shapes() && plan_call(trial_, shapes).is_accepted() &&
        !plan_and_refer(trial_, shapes).is_accepted()) {
      unreferenced_ = shapes;
      trial_.covered.leave_out("calls that the reference refuses");
    }
    return !unreferenced_;
  }

  void throw_error_of_reference(const call_shapes& shapes) {
    tensor_call call = space_.call_for(shapes);
    draw_quickly(trial_, call);
    if (trial_.try_to_run(call)) trial_.reference.expected(call);
  }

  // Short ones with a tail, for trying many kinds of data.
  std::vector<call_shapes> typical_shapes(const accepted_shapes& accepted) const {
    std::vector<call_shapes> typical;
    for (const shape_family& family : accepted.families()) {
      if (family.rank() > 1 && &family != accepted.family_with_rows()) break;
      shape_type shape = family.example;
      shape.back() = family.rank() == 1 ? 1031 : 67;
      if (const std::optional<planned_call> planned = accepted.nearest(family, shape, space_.core_counts()[0]))
        typical.push_back(planned->shapes);
    }
    return typical;
  }

  void run_families(const call_shapes& shapes) {
    tensor_call call = space_.call_for(shapes);
    for (std::size_t draw = 0; draw < draws_for(trial_, call); ++draw) {
      if (!further_.run(call, draw_inputs(trial_, call, draw))) return;
    }
  }

  void run_shape(const call_shapes& shapes) {
    tensor_call call = space_.call_for(shapes);
    for (std::size_t draw = 0; draw < draws_for(trial_, call); ++draw) {
      const std::string family = draw_inputs(trial_, call, draw);
      for (const host_tensor& input : call.inputs) trial_.add_to_digest(input.bytes);
      if (!trial_.try_to_run(call)) return;
      launched_.push_back({shapes, draw});
      const row_origin origin{.launch = fmt::format("with {}{}", call.text(), family),
                              .call = [&trial = trial_, shapes, draw] {
                                tensor_call again = trial.space.call_for(shapes);
                                draw_inputs(trial, again, draw);
                                return again;
                              }};
      for (const expected_output& expected : trial_.reference.expected(call)) {
        if (expected.kind == reference_kind::values && !expected.recompute)
          trial_.add_to_digest(expected.columns[0]);  // A file is input too.
        const row_range rows = add_results(call, expected, origin);
        if (!is_everyday(trial_, draw)) continue;
        std::vector<std::size_t>& everyday =
            samples_of(call, expected).everyday_rows.emplace_back(rows.end - rows.first);
        std::iota(everyday.begin(), everyday.end(), rows.first);
      }
    }
  }

  void run_again(const launch_variation& variation) {
    for (output_samples& each : samples_) each.variations.push_back({variation});
    tensor_call call;
    for (const drawn_launch& launch : launched_) {
      if (launch.draw == 0) call = space_.call_for(launch.shapes);
      draw_inputs(trial_, call, launch.draw);
      trial_.run(call, variation);
      for (output_samples& each : samples_) {
        const std::vector<std::byte>& bytes = call.outputs[each.position].bytes;
        each.variations.back().results.insert(each.variations.back().results.end(), bytes.begin(), bytes.end());
      }
    }
  }

  row_range add_results(const tensor_call& call, const expected_output& expected, const row_origin& origin) {
    output_samples& own = samples_of(call, expected);
    const row_range rows = own.add_launch(call, expected, origin);
    if (expected.kind == reference_kind::values && trial_.criterion_of(own.position, own.task).uses_stepwise_rule())
      std::ranges::copy(allowances_for(trial_, call, expected), std::back_inserter(own.allowances));
    return rows;
  }

  output_samples& samples_of(const tensor_call& call, const expected_output& expected) {
    const auto known = std::ranges::find(samples_, expected.position, &output_samples::position);
    if (known == samples_.end()) return samples_.emplace_back(trial_.samples_for(expected, call));
    if (known->variables.size() != expected.variables.size())
      throw usage_error("the reference must give {} a scale for every shape or for none",
                        call.outputs[expected.position].name);
    return *known;
  }

  experiment& trial_;
  const input_space& space_;
  std::vector<output_samples>& samples_;
  further_launches further_;
  std::optional<call_shapes> unreferenced_;  // The first that the reference refused.
  std::vector<drawn_launch> launched_;       // Those that the figures are of.
};

}  // namespace

void sample_tensors(experiment& trial, std::vector<output_samples>& samples) { tensor_sampler(trial, samples).run(); }

}  // namespace ulpgate
