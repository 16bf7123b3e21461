#include "validation/operator/measure_operator.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "validation/check/columns.h"
#include "validation/files/json.h"
#include "validation/files/names.h"
#include "validation/operator/layouts/include_paths.h"
#include "validation/operator/layouts/kernel_code.h"
#include "validation/operator/measure_signature.h"
#include "validation/operator/process/isolation.h"
#include "validation/operator/references/cpp_reference.h"
#include "validation/operator/references/python_process.h"
#include "validation/suite/version.h"
#include "validation/sweep/host.h"

namespace ulpgate {
namespace fs = std::filesystem;
namespace {

// Why the signature cannot be scored.
std::optional<std::string> obstacle_to(const signature& op, const operator_options& options) {
  for (const auto* list : {&op.inputs, &op.outputs}) {
    for (const parameter& each : *list) {
      const std::optional<dtype> type = dtype_of(each.declared);
      if (!type) return "the model has no values of " + ge::TypeUtils::DataTypeToSerialString(each.declared);
      if (type == dtype::f64 && list == &op.outputs && options.saves.empty()) return "results of f64 cannot be scored";
      if (is_complex(*type) && !options.formulas.empty()) return "a formula has no complex numbers";
    }
  }
  return {};
}

// Whether each --input file that states a type states the signature's.
bool fits_files(const signature& op, const operator_options& options) {
  const std::vector<std::optional<std::string>> files = options.input_files(tensor_names(op.inputs));
  bool fits = true;
  for_each_tensor(op.inputs, files, [&](const parameter& each, const std::optional<std::string>& file) {
    const std::optional<dtype> stated = file ? stated_type(open_tensor(*file)) : std::nullopt;
    fits = fits && (!stated || stated == part_of(dtype_of(each.declared).value()));
  });
  return fits;
}

// Runs in the signature's own process, and returns its cells as JSON.
std::string measure_to_text(const shared_tools& tools, const signature& op, const operator_options& options,
                            const std::optional<known_crash>& crash) {
  try {
    return to_json(results{.cells = measure_signature(tools, op, options, crash)}, true);
  } catch (const refused_call& refusal) {
    throw usage_error("{}: {}\nGive shapes and attributes that it takes, with --shape, --value and --attr.",
                      op.key.text(), std::string_view(refusal.what()));
  } catch (const std::exception& error) {
    throw_error(kind_of(error), fmt::format("{}: {}", op.key.text(), error.what()));
  }
}

// This program wrote the text, so a failure to read it is an internal error.
results results_in(const std::string& text) {
  try {
    return results_from(parse_json(text));
  } catch (const std::exception& error) {
    throw_error(error_kind::internal, fmt::format("the results of a process cannot be read: {}", error.what()));
  }
}

// A tiling key that one type never chooses is usually another type's, and is not worth a note.
void drop_keys_run_by_others(std::vector<cell>& cells) {
  for (cell& one : cells) {
    for (const cell& other : cells) {
      for (const std::uint64_t key : other.record.value().keys_run) {
        if (other.key.arch == one.key.arch) one.record.value().keys_never_run.erase(key);
      }
    }
  }
}

std::vector<signature> measurable(signature_choice choice, const operator_options& options, results& run) {
  std::vector<signature>& all = choice.chosen;
  run.unavailable = choice.unavailable;
  std::set<std::string> obstacles;
  std::erase_if(all, [&](const signature& op) {
    const std::optional<std::string> obstacle = obstacle_to(op, options);
    if (!obstacle) return false;
    run.unavailable.push_back({op.key.op, op.key.arch, {op.key.dtype}, *obstacle});
    obstacles.insert(*obstacle);
    return true;
  });
  if (const std::optional<std::string> request = unmet_request(all, options); request || all.empty())
    throw unsupported_error(fmt::format("{}{}", request ? *request + ": " : "", fmt::join(obstacles, "; ")));
  if (!options.inputs.empty() && options.filter.dtypes.empty()) {
    std::erase_if(all, [&](const signature& op) { return !fits_files(op, options); });
    if (const std::optional<std::string> request = unmet_request(all, options); request || all.empty())
      throw usage_error(
          "the operator does not declare the types of the --input files{}; if they were widened, give --dtype",
          request ? " with " + *request : "");
    if (std::ranges::any_of(all, [&](const signature& op) { return op.key.dtype != all[0].key.dtype; }))
      throw usage_error("the dtype of the --input files is ambiguous; give it with --dtype");
    run.filter.dtypes = {all[0].key.dtype};
  }
  if (!options.saves.empty() && (all.size() > 1 || options.cores.size() > 1)) {
    throw usage_error(
        "--save takes one launch: choose among {} and {} with --dtype, --arch or --variant, and give one --cores",
        all.front().key.text(), all.back().key.text());
  }
  for (const signature& op : all) {
    const auto found = op.host->functions.find(op.definition->cores.op);
    if (found == op.host->functions.end() || found->second.tile == nullptr)
      throw usage_error("op_host/ registers no tiling function for {} on {}{}", op.definition->cores.op, op.key.arch,
                        op.host->left_out());
  }
  return all;
}

isolation_settings isolation_for(const compiler& tools, const operator_options& options) {
  return {.at_once = options.full_depth ? 1 : thread_count(options.threads),
          .timeout = options.timeout,
          .owners = tools.owners(),
          .in_this_process = options.debug};
}

// Each in a process of its own. One that crashes is measured again with more care, for the figures of its other shapes.
std::vector<cell> measure_apart(const shared_tools& tools, const std::vector<signature>& signatures,
                                const operator_options& options) {
  const isolation_settings settings = isolation_for(tools.builds, options);
  const std::vector<isolated_result> answers = run_isolated(
      signatures.size(), settings, [&](std::size_t at) { return measure_to_text(tools, signatures[at], options, {}); });
  std::vector<cell> cells;
  for (std::size_t at = 0; at < signatures.size(); ++at) {
    const isolated_result& first = answers[at];
    if (first.failure && first.failure != error_kind::kernel_fault) throw_error(*first.failure, first.text);
    isolated_result last = first;
    for (const bool may_be_in_host_code : {false, true}) {
      const auto again = [&](std::size_t) {
        return measure_to_text(tools, signatures[at], options, known_crash{first.text, may_be_in_host_code});
      };
      if (last.failure && !(may_be_in_host_code && last.has_hung)) last = run_isolated(1, settings, again).front();
    }
    for (cell& one : last.failure ? std::vector{blank_cell(signatures[at], options)} : results_in(last.text).cells) {
      if (std::string& fault = one.record.value().fault; first.failure && fault.empty()) fault = first.text;
      cells.push_back(std::move(one));
    }
  }
  return cells;
}

// It loads the host code, and the processes of the signatures inherit that.
results measure_all(const compiler& tools, const operator_options& options) {
  results run{std::string(version), std::string(source_hash), options.full_depth ? "full" : "quick"};
  for (const std::string& name : options.filter.dtypes) run.filter.dtypes.push_back(type_name(name));
  for (const std::string& name : options.filter.archs)
    run.filter.archs.push_back(std::to_string(architecture_named(name).id));
  const std::vector<signature> signatures = measurable(signatures_of(tools, options), options, run);
  std::optional<python_process> python;
  if (options.python_reference) python.emplace(options, signatures[0].key.op);
  std::vector<std::function<void()>> shared_builds;
  for (const signature& op : signatures) {
    if (std::ranges::count(run.archs, op.key.arch, &arch_entry::id) != 0) continue;
    run.archs.push_back(
        {op.key.arch, op.arch->product, op.arch->stand_in == 0 ? "" : std::to_string(op.arch->stand_in)});
    shared_builds.emplace_back([&] { kernel_code::prepare(tools, *op.arch, options); });
  }
  if (options.reference_file) shared_builds.emplace_back([&] { cpp_reference(tools, *options.reference_file, {}); });
  parallel_for(shared_builds.size(), options.threads, [&](std::size_t at, unsigned) { shared_builds[at](); });

  run.cells = measure_apart({tools, python ? &*python : nullptr}, signatures, options);
  drop_keys_run_by_others(run.cells);
  // One contract and one baseline may then hold many operators, each with many sets of attributes.
  run.filter.ops = distinct(run, &cell_key::op);
  run.filter.variants = distinct(run, &cell_key::variant);
  return run;
}

}  // namespace

results measure_operator(const operator_options& options) {
  for (const char* folder : {"op_host", "op_kernel"}) {
    if (!options.bare && !fs::is_directory(options.directory / folder))
      throw usage_error("{} has no {}/; give the operator's own directory, or describe its kernel in ulpgate.toml",
                        options.directory.string(), folder);
  }
  if (!options.has_reference() && options.saves.empty())
    throw usage_error("give a --reference, a --golden file or --save");
  if (!options.goldens.empty() && options.inputs.empty() && options.values.empty())
    throw usage_error("--golden needs the --input files that it was computed from");

  operator_options building = options;
  building.include_paths = include_paths_for(options);
  const compiler tools(building);
  const isolated_result answer = run_isolated(1, isolation_for(tools, options), [&](std::size_t) {
                                   return to_json(measure_all(tools, options), true);
                                 }).front();
  if (answer.failure) throw_error(*answer.failure, answer.text);
  return results_in(answer.text);
}

}  // namespace ulpgate
