// Samples an operator launch by launch: for a reduction, a broadcast, or the user's own files.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "validation/check/columns.h"
#include "validation/criteria/sensitivity.h"
#include "validation/operator/experiment/samples.h"
#include "validation/operator/experiment/tensor_data.h"
#include "validation/operator/references/custom_reference.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

// At least one step of bf16, and so far above the working type's errors that a noisy kernel cannot excuse itself.
constexpr double least_move_of_stored_inputs = 0x1p-7;

// The values of an input as a formula meets them, one for each result.
column broadcast_to(const host_tensor& input, const host_tensor& output) {
  const std::string_view bytes(reinterpret_cast<const char*>(input.bytes.data()), input.bytes.size());
  column values({.storage = {bytes},
                 .type = input.type,
                 .element_size = size_of(input.type),
                 .shape = input.shape,
                 .strides = row_major_strides(input.shape.value())},
                input.type, true);
  if (!values.arrange(output.shape.value(), true)) {
    throw usage_error(
        "{} has the shape {}, which does not broadcast to the {} of {}; give a C++ --reference or a --golden file",
        input.name, shape_text(input.shape.value()), shape_text(output.shape.value()), output.name);
  }
  return values;
}

// What one launch gives the reference of one output to work on.
struct reference_columns {
  std::vector<std::string> names;
  std::vector<dtype> types;
  std::vector<std::vector<std::byte>> values;

  void* add(const std::string& name, dtype type, std::size_t count) {
    names.push_back(name);
    types.push_back(type);
    return values.emplace_back(count * size_of(type)).data();
  }
};

struct planned_launch {
  std::size_t shape_set;
  std::uint64_t length;
  int cores;
  std::size_t draw;
};

class tensor_sampler {
 public:
  tensor_sampler(experiment& plan, const compiler& tools, std::vector<output_samples>& samples)
      : plan_(plan), samples_(samples) {
    if (const std::optional<std::string> file = plan.reference_file()) custom_.emplace(tools, *file);
  }

  void run() {
    const std::size_t lengths = plan_.has_open_shapes() ? std::size(open_lengths) : 1;
    for (const int cores : plan_.core_counts) {
      for (std::size_t set = 0; set < plan_.shape_sets(); ++set) {
        for (const std::uint64_t length : std::span(open_lengths, lengths)) run_shape({set, length, cores});
      }
    }
    if (launched_.empty()) throw refused_call(plan_.notes.back());
    for (const launch_variation& variation : plan_.variations()) run_again(variation);
  }

 private:
  operator_call_data call_of(const planned_launch& launch) const {
    operator_call_data call = plan_.call_for(launch.shape_set, launch.length);
    call.cores = launch.cores;
    return call;
  }

  void run_shape(planned_launch launch) {
    operator_call_data call = call_of(launch);
    for (launch.draw = 0; launch.draw < draws_for(plan_, call); ++launch.draw) {
      const std::string family = draw_inputs(plan_, call, launch.draw);
      for (const host_tensor& input : call.inputs) plan_.add_to_digest(input.bytes);
      if (!plan_.try_to_run(call)) return;
      launched_.push_back(launch);
      add_results(call, fmt::format("with {}{}", call.text(), family), is_everyday(plan_, launch.draw));
    }
  }

  void run_again(const launch_variation& variation) {
    for (output_samples& each : samples_) each.variations.push_back({variation});
    operator_call_data call;
    for (const planned_launch& launch : launched_) {
      if (launch.draw == 0) call = call_of(launch);
      draw_inputs(plan_, call, launch.draw);
      plan_.runner.run(call, variation);
      for (output_samples& each : samples_) {
        const std::vector<std::byte>& bytes = std::ranges::find(call.outputs, each.output, &host_tensor::name)->bytes;
        each.variations.back().results.insert(each.variations.back().results.end(), bytes.begin(), bytes.end());
      }
    }
  }

  void add_results(const operator_call_data& call, const std::string& origin, bool is_everyday) {
    const std::vector<reference_tensor> exact =
        custom_ ? (*custom_)(plan_.op, call) : std::vector<reference_tensor>(call.outputs.size());
    for (std::size_t at = 0; at < call.outputs.size(); ++at) {
      const host_tensor& output = call.outputs[at];
      if (!plan_.is_scored(output.name)) continue;
      const reference_columns columns = columns_for(call, output, exact[at]);
      output_samples& own = samples_of(call, output, columns);
      const row_range rows{own.inputs->size(), own.inputs->size() + output.values()};
      own.inputs->add_columns(columns.values);
      own.results.insert(own.results.end(), output.bytes.begin(), output.bytes.end());
      own.origins[rows.first] = {origin};
      own.launches.push_back(rows);
      if (is_everyday) {
        std::vector<std::size_t>& everyday = own.everyday_rows.emplace_back(output.values());
        std::iota(everyday.begin(), everyday.end(), rows.first);
      }
      if (!plan_.formula_for(output) && plan_.criterion_of(own.output, own.task).uses_stepwise_rule())
        std::ranges::copy(allowances_for(call, at, columns), std::back_inserter(own.allowances));
    }
  }

  reference_columns columns_for(const operator_call_data& call, const host_tensor& output,
                                const reference_tensor& exact) const {
    const std::optional<std::string> file = plan_.golden_for(output);
    const bool has_formula = plan_.formula_for(output).has_value();
    if (!exact.values.empty() && (has_formula || file))
      throw usage_error("{} has two references: the C++ file assigns it too", output.name);
    reference_columns columns;
    const std::size_t count = output.values();
    if (has_formula) {
      for (const host_tensor& input : call.inputs)
        broadcast_to(input, output).read(0, count, columns.add(input.name, input.type, count));
    } else if (file) {
      column golden(open_tensor(*file), output.type, false);
      if (!golden.arrange(output.element_bytes == size_of(output.type) ? output.shape.value() : shape_type{count},
                          false)) {
        throw usage_error("{}: its {} values do not fit the shape {} of {}", *file, golden.stored_count(),
                          shape_text(output.shape.value()), output.name);
      }
      golden.read(0, count, columns.add("golden", golden.type(), count));
      plan_.add_to_digest(columns.values.back());
    } else if (exact.values.size() == count) {
      std::ranges::copy(exact.values, static_cast<double*>(columns.add("golden", dtype::f64, count)));
      if (!exact.scales.empty())
        std::ranges::copy(exact.scales, static_cast<double*>(columns.add("scale", dtype::f64, count)));
    } else {
      throw lacking_reference(output.name);
    }
    return columns;
  }

  output_samples& samples_of(const operator_call_data& call, const host_tensor& output,
                             const reference_columns& columns) {
    const auto known = std::ranges::find(samples_, output.name, &output_samples::output);
    if (known != samples_.end() && known->variables != columns.names)
      throw usage_error("the reference must give {} a scale for every shape or for none", output.name);
    if (known != samples_.end()) return *known;
    std::vector<const host_tensor*> inputs;
    for (const host_tensor& input : call.inputs) inputs.push_back(&input);
    const auto column_named = [&](const char* name) {
      return std::make_shared<reference::formula>(name, columns.names);
    };
    const scoring_task task = plan_.formula_for(output)
                                  ? plan_.task_for(output, inputs)
                                  : scoring_task{columns.types, plan_.rules_for(output, inputs), column_named("golden"),
                                                 columns.names.size() == 2 ? column_named("scale") : nullptr};
    return samples_.emplace_back(
        output_samples{output.name, task, columns.names, std::make_shared<input_table>(task.inputs)});
  }

  std::vector<double> allowances_for(const operator_call_data& call, std::size_t position,
                                     const reference_columns& columns) const {
    const host_tensor& output = call.outputs[position];
    const auto column_values = [&](std::size_t at) {
      return at < columns.values.size() ? values_of({.type = columns.types[at], .bytes = columns.values[at]})
                                        : std::vector<double>();
    };
    launch_values launch{
        .type = output.type, .results = values_of(output), .exact = column_values(0), .given_scales = column_values(1)};
    if (const auto largest = std::ranges::max_element(call.inputs, {}, &host_tensor::values);
        largest != call.inputs.end()) {
      const shape_type& shape = largest->shape.value();
      launch.largest_input = values_of(*largest);
      launch.longest_sum =
          std::max(shape.empty() ? 1 : shape.back(), largest->values() / std::max<std::uint64_t>(output.values(), 1));
    }
    if (plan_.golden_for(output)) {  // A file cannot be evaluated elsewhere, so the kernel stands in.
      launch.least_move = least_move_of_stored_inputs;
      launch.evaluate = [&](const input_move& move) { return results_for_moved_inputs(call, position, move); };
    } else {
      launch.evaluate = [&](const input_move& move) {
        return std::move(custom_.value()(plan_.op, call, move)[position].values);
      };
    }
    return cancellation_allowances(launch, plan_.working());
  }

  std::vector<double> results_for_moved_inputs(const operator_call_data& call, std::size_t position,
                                               const input_move& move) const {
    operator_call_data moved{call.inputs, call.outputs, call.cores};
    std::uint64_t place = 0;
    for (host_tensor& input : moved.inputs) {
      const std::vector<double> values = is_integer(input.type) ? std::vector<double>() : values_of(input);
      for (std::size_t at = 0; at < values.size(); ++at)
        set_bits_at(input.type, input.bytes.data(), at, encode(input.type, move(place++, values[at])));
    }
    // These inputs are ours. Where the operator does not take them, it is not to blame, and they explain nothing.
    try {
      plan_.runner.run(moved);
    } catch (const refused_call&) {
      return values_of(call.outputs[position]);
    } catch (const kernel_fault&) {
      return values_of(call.outputs[position]);
    }
    return values_of(moved.outputs[position]);
  }

  experiment& plan_;
  std::vector<output_samples>& samples_;
  std::optional<custom_reference> custom_;
  std::vector<planned_launch> launched_;
};

}  // namespace

void sample_tensors(experiment& plan, const compiler& tools, std::vector<output_samples>& samples) {
  tensor_sampler(plan, tools, samples).run();
}

}  // namespace ulpgate
