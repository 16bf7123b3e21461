#include "validation/operator/layouts/launcher.h"

#include <fmt/format.h>

#include <algorithm>

#include "impl/framework/tiling_keys.h"
#include "validation/common/text.h"
#include "validation/observers/sparse_work.h"
#include "validation/operator/layouts/described_code.h"
#include "validation/operator/layouts/kernel_arguments.h"
#include "validation/operator/layouts/sparse_launch.h"
#include "validation/operator/process/watch.h"

namespace ulpgate {
namespace {

std::vector<host_tensor> blank_tensors(const std::vector<parameter>& parameters) {
  std::vector<host_tensor> tensors;
  for (const parameter& each : parameters) {
    const dtype type = dtype_of(each.declared).value();
    for (const std::string& name : each.tensors)
      tensors.push_back({.name = name,
                         .type = part_of(type),
                         .is_complex = is_complex(type),
                         .is_bool = each.declared == ge::DT_BOOL,
                         .is_scalar = each.definition->is_scalar});
  }
  return tensors;
}

std::vector<numeric_attribute> numeric_attributes(const signature& op) {
  std::vector<numeric_attribute> numeric;
  for (const auto& attribute : op.attributes) {
    std::visit(
        [&]<class T>(const T& value) {
          if constexpr (std::is_arithmetic_v<T>)
            numeric.push_back({.name = attribute.first, .values = {static_cast<double>(value)}});
          else if constexpr (!std::is_same_v<T, std::string>)
            numeric.push_back({.name = attribute.first, .values = {value.begin(), value.end()}, .is_list = true});
        },
        attribute.second);
  }
  return numeric;
}

subject_description description_of(const signature& op, const operator_options& options) {
  subject_description described{.key = op.key,
                                .arch = op.arch,
                                .cores = op.cores,
                                .inputs = blank_tensors(op.inputs),
                                .outputs = blank_tensors(op.outputs),
                                .attributes = numeric_attributes(op),
                                .notes = op.host->notes};
  if (op.config == nullptr)
    described.notes.push_back(fmt::format("the operator does not declare a chip of architecture {}", op.arch->id));
  if (options.bare) {
    described.derived_inputs = inputs_with_stated_shapes(*options.bare);
    described.derive_shapes = [&op](const tensor_call& call) { return stated_input_shapes(op, call); };
  }
  return described;
}

std::string context_of(const tensor_call& call, const tiling_result& tiling) {
  return fmt::format(", with {} and tiling key {}", call.text(), tiling.key);
}

}  // namespace

launcher::launcher(const compiler& tools, const signature& op, const operator_options& options)
    : op_(op),
      code_(tools, op, options),
      description_(description_of(op, options)),
      checks_(auto_sync_of(op, options)) {}

void launcher::run(tensor_call& call, const launch_variation& variation) {
  const tiling_result tiling = run_tiling(op_, call);
  for (host_tensor& output : call.outputs) output.reshape(output.shape.value());
  if (tiling.blocks == 0) return;
  const std::string context = context_of(call, tiling);
  instruction_trace seen;
  const launch_checks::prepared_launch prepared{
      .call = call,
      .key = tiling.key,
      .context = context,
      .fresh_memory = [&] { return kernel_arguments(op_, call, tiling, first_fill_pattern); },
      .run =
          [&](const kernel_arguments& arguments, launch_options options) {
            options.cores = call.cores;
            launch(arguments, tiling, context, std::move(options), seen);
          }};
  const bool is_checked = variation.is_plain() && !call.skips_checks && checks_.wants(call, tiling.key);
  if (is_checked) {
    checks_.run(prepared);
  } else {
    const kernel_arguments arguments = prepared.fresh_memory();
    prepared.run(arguments, {.check_synchronisation = false,
                             .perturbed = variation.perturbed,
                             .nearest_cast_at = variation.nearest_cast_at});
    arguments.fetch_outputs();
  }
  if (!variation.is_plain()) seen.narrowing_casts.clear();
  if (!seen.exhaustion.empty()) seen.exhaustion += context;
  add_launch(tiling, seen);
  if (variation.is_plain() && std::ranges::any_of(call.outputs, may_be_unwritten)) look_for_unwritten(prepared, tiling);
  if (is_checked) checks_.trace_unwritten_reads(prepared);
}

sparse_results launcher::run_sparsely(tensor_call& call) {
  if (!call.inputs.empty() && trace_.longest_load == 0)
    throw unsupported_error(fmt::format("{} needs a kernel that moves its inputs with DataCopy", call.text()));
  const tiling_result tiling = run_tiling(op_, call);
  instruction_trace seen;
  const sparse_outcome outcome =
      launch_sparsely(op_, call, tiling, [&](const kernel_arguments& arguments, launch_options options) {
        launch(arguments, tiling, context_of(call, tiling), std::move(options), seen);
      });
  add_launch(tiling, seen);
  for (std::size_t at = 0; at < outcome.unwritten.size(); ++at)
    add_unwritten(call, call.outputs[at], outcome.unwritten[at], tiling.key);
  return outcome.results;
}

void launcher::add_launch(const tiling_result& tiling, const instruction_trace& seen) {
  const std::scoped_lock lock(mutex_);
  trace_.merge(seen);
  most_blocks_ = std::max(most_blocks_, tiling.blocks);
  ++launches_;
}

void launcher::launch(const kernel_arguments& arguments, const tiling_result& tiling, const std::string& context,
                      launch_options options, instruction_trace& seen) {
  const kernel_entry entry = code_.entry_for(tiling.key);
  options.threads = 1;
  options.names = arguments.names();
  options.trace = &seen;
  options.workspace = arguments.workspace();
  options.ignore_declared_sizes = true;
  try {
    const auto kernel = [&] {
      try {
        entry(arguments.addresses());
      } catch (const block_abandoned&) {  // Its observer has noted that, and the other blocks go on.
      }
    };
    launch_on(
        op_.arch->id, tiling.blocks, [&] { run_watched("the kernel", context, kernel, core::running->block_index); },
        options);
  } catch (const kernel_fault& fault) {
    throw kernel_fault(fault.what() + context);
  } catch (const unavailable_call& reached) {
    const std::string others = code_.unavailable_calls(tiling.key);
    throw unsupported_error(fmt::format("{}{}{}", reached.what(), others.empty() ? "" : "; ", others));
  }
}

void launcher::look_for_unwritten(const launch_checks::prepared_launch& launch, const tiling_result& tiling) {
  tensor_call& call = launch.call;
  std::vector<host_tensor> first = call.outputs;
  const kernel_arguments arguments(op_, call, tiling, second_fill_pattern);
  launch.run(arguments, {.check_synchronisation = false});
  arguments.fetch_outputs();
  for (std::size_t at = 0; at < first.size(); ++at)
    add_unwritten(call, first[at], find_unwritten(first[at], call.outputs[at]), tiling.key);
  call.outputs = std::move(first);
}

void launcher::add_unwritten(const tensor_call& call, const host_tensor& output, unwritten_elements found,
                             std::uint64_t key) {
  const std::uint64_t values = output.elements() * output.values_per_element();
  const std::scoped_lock lock(mutex_);
  const auto known = unwritten_.find(output.name);
  if (found.count == 0 || (known != unwritten_.end() && known->second.values <= values)) return;
  unwritten_[output.name] = {values,
                             fmt::format("{} of {} in {} {} never written, from index {}, with {} and tiling key {}",
                                         grouped(found.count), counted(values, "element"), output.name,
                                         found.count == 1 ? "was" : "were", found.lowest_index, call.text(), key)};
}

void launcher::add_findings(operator_record& record) const {
  for (const auto& entry : unwritten_) record.unwritten.push_back(entry.second.message);
  checks_.describe(record);
  record.keys_run = code_.keys_used();
  record.keys_never_run = declared_tiling_keys();
  record.launches = launches_;
  if (record.fault.empty()) record.fault = trace_.exhaustion;
  for (const std::uint64_t key : record.keys_run) {
    if (!record.keys_never_run.empty() && !record.keys_never_run.contains(key))
      record.notes.push_back(fmt::format("the tiling function chose key {}, which the kernel does not declare", key));
  }
  record.most_blocks = most_blocks_;
  for (const auto& [site, writes] : trace_.overruns) {
    record.notes.push_back(fmt::format("{}:{} {} past the end of a global tensor, within its allocation's padding",
                                       std::filesystem::path(site.file).filename().string(), site.line,
                                       writes ? "writes" : "reads"));
  }
  for (const call_site& site : trace_.stagings) {
    record.notes.push_back(fmt::format(
        "{}:{} stages an operand of Select at byte {} of the unified buffer, inside one of the kernel's buffers",
        std::filesystem::path(site.file).filename().string(), site.line, op_.arch->staging_offset));
  }
  if (trace_.has_atomics)
    record.notes.emplace_back(
        "atomics were applied in the order of the blocks; a device's order varies, and a float sum with it");
}

}  // namespace ulpgate
