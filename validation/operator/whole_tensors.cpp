// Samples an operator launch by launch: for a reduction, a broadcast, or the user's own files.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "validation/check/columns.h"
#include "validation/files/disk.h"
#include "validation/operator/custom_reference.h"
#include "validation/operator/experiment.h"
#include "validation/sweep/series_sweep.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

// Around a repeat of floats, and long enough for many cores.
constexpr std::uint64_t open_lengths[] = {1, 63, 64, 65, 4097, 100003};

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

class tensor_sampler {
 public:
  tensor_sampler(experiment& plan, const compiler& tools, std::vector<output_samples>& samples)
      : plan_(plan),
        samples_(samples),
        goldens_("--golden", plan.options.goldens, tensor_names(plan.op.outputs),
                 tensor_names(plan.op.outputs).size() == 1),
        saves_("--save", plan.options.saves, tensor_names(plan.op.outputs), tensor_names(plan.op.outputs).size() == 1) {
    const auto file = std::ranges::find_if(plan.options.references, is_reference_file);
    if (file != plan.options.references.end()) custom_.emplace(tools, *file);
  }

  void run() {
    const bool once = plan_.free_inputs.empty() || !plan_.options.saves.empty();
    const std::size_t draws = once ? 1 : std::size(series_families) * (plan_.options.full_depth ? 8 : 1);
    std::vector<std::uint64_t> lengths{open_lengths[4]};
    if (!once && plan_.has_open_shapes()) lengths.assign(std::begin(open_lengths), std::end(open_lengths));
    bool any_ran = false;
    for (const int cores : plan_.core_counts) {
      for (std::size_t set = 0; set < plan_.shape_sets(); ++set) {
        for (const std::uint64_t length : lengths) {
          operator_call_data call = plan_.call_for(set, length);
          call.cores = cores;
          for (std::size_t draw = 0; draw < draws && run_drawn(call, draw); ++draw) any_ran = true;
        }
      }
    }
    if (!any_ran) throw refused_call(plan_.notes.back());
  }

 private:
  bool run_drawn(operator_call_data& call, std::size_t draw) {
    std::string family;
    for (const std::size_t at : plan_.free_inputs) {
      host_tensor& input = call.inputs[at];
      random_stream random(draw * 1000 + at);
      // Weights, counts and the like stay everyday values.
      const std::size_t kind = family.empty() ? draw % std::size(series_families) : 0;
      const dtype type = is_integer(input.type) ? dtype::f16 : input.type;
      const std::vector<double> drawn = draw_values(type, type, input.values(), kind, random);
      if (family.empty()) family = fmt::format(" on {}", series_families[kind]);
      for (std::size_t index = 0; index < input.values(); ++index) {
        const double value = is_integer(input.type) ? 30 * drawn[index] : drawn[index];
        const std::uint64_t bits = encode(input.type, is_unsigned(input.type) ? std::abs(value) : value);
        set_bits_at(input.type, input.bytes.data(), index,
                    plan_.into_range(input, bits) == bits
                        ? bits
                        : plan_.into_range(input, random.bits() & all_ones(input.type)));
      }
    }
    if (!plan_.try_to_run(call)) return false;
    save(call);
    const std::vector<reference_tensor> exact =
        custom_ ? (*custom_)(plan_.op, call) : std::vector<reference_tensor>(call.outputs.size());
    std::map<std::size_t, std::size_t> scored;  // From a place among the outputs to one among the samples.
    for (std::size_t at = 0; at < call.outputs.size(); ++at) {
      if (output_samples* added = add(call, call.outputs[at], exact[at])) {
        const row_range rows{added->inputs->size() - call.outputs[at].values(), added->inputs->size()};
        added->judged_apart.push_back(rows);
        added->origins[rows.first] = fmt::format("with {}{}", call.text(), family);
        scored[at] = added - samples_.data();
      }
    }
    if (custom_ && scored.empty()) throw usage_error("the reference assigns no output");
    for (std::size_t way = 0; way < other_roundings.size(); ++way) {
      if (plan_.has_bounded_steps()) plan_.runner.run(call, other_roundings[way]);
      for (const auto& [output, sample] : scored)
        std::ranges::copy(call.outputs[output].bytes, std::back_inserter(samples_[sample].other_results[way]));
    }
    return true;
  }

  void save(const operator_call_data& call) const {
    std::vector<output_file> files;
    for (const host_tensor& output : call.outputs) {
      const std::optional<std::string> file = saves_.find(output.name);
      if (!file) continue;
      const shape_type shape =
          output.element_bytes == size_of(output.type) ? output.shape.value() : shape_type{output.elements(), 2};
      files.push_back({*file, header_for(*file, output.type, shape)
                                  .append(reinterpret_cast<const char*>(output.bytes.data()), output.bytes.size())});
    }
    replace_files(files);
  }

  // Null if the output has no reference.
  output_samples* add(const operator_call_data& call, const host_tensor& output, const reference_tensor& exact) {
    output_samples fresh{output.name};
    std::vector<std::vector<std::byte>> columns;
    const auto add_column = [&](const std::string& name, dtype type) -> void* {
      fresh.variables.push_back(name);
      fresh.task.inputs.push_back(type);
      return columns.emplace_back(output.values() * size_of(type)).data();
    };
    if (plan_.formula_for(output)) {
      std::vector<const host_tensor*> inputs;
      for (const host_tensor& input : call.inputs) {
        inputs.push_back(&input);
        broadcast_to(input, output).read(0, output.values(), add_column(input.name, input.type));
      }
      fresh.task = plan_.task_for(output, inputs);
    } else {
      if (const std::optional<std::string> file = goldens_.find(output.name)) {
        column golden(open_tensor(*file), output.type, false);
        if (!golden.arrange(
                output.element_bytes == size_of(output.type) ? output.shape.value() : shape_type{output.values()},
                false)) {
          throw usage_error("{}: its {} values do not fit the shape {} of {}", *file, golden.stored_count(),
                            shape_text(output.shape.value()), output.name);
        }
        golden.read(0, output.values(), add_column("golden", golden.type()));
      } else if (!exact.values.empty()) {
        std::ranges::copy(exact.values, static_cast<double*>(add_column("golden", dtype::f64)));
        if (!exact.scales.empty())
          std::ranges::copy(exact.scales, static_cast<double*>(add_column("scale", dtype::f64)));
      } else {
        return nullptr;
      }
      fresh.task.rules = {.result = output.type, .wraps = is_integer(output.type)};
      fresh.task.reference = std::make_shared<reference::formula>("golden", fresh.variables);
      if (fresh.variables.size() == 2)
        fresh.task.scale = std::make_shared<reference::formula>("scale", fresh.variables);
    }

    auto known = std::ranges::find(samples_, output.name, &output_samples::output);
    if (known == samples_.end()) {
      fresh.inputs = std::make_shared<input_table>(fresh.task.inputs);
      known = samples_.insert(samples_.end(), fresh);
    }
    if (known->variables != fresh.variables)
      throw usage_error("the reference must give {} a scale for every shape or for none", output.name);
    known->inputs->add_columns(columns);
    std::ranges::copy(output.bytes, std::back_inserter(known->results));
    return &*known;
  }

  experiment& plan_;
  std::vector<output_samples>& samples_;
  named_values goldens_;
  named_values saves_;
  std::optional<custom_reference> custom_;
};

}  // namespace

void sample_tensors(experiment& plan, const compiler& tools, std::vector<output_samples>& samples) {
  tensor_sampler(plan, tools, samples).run();
}

}  // namespace ulpgate
