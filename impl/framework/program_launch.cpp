// Runs the launches of a whole program under the checks.
#include <fmt/ranges.h>

#include "framework/platform.h"
#include "framework/program.h"
#include "impl/arch/table.h"
#include "impl/core/core.h"
#include "impl/framework/program_faults.h"
#include "impl/framework/program_handles.h"
#include "impl/framework/program_memory.h"
#include "impl/sync/finding.h"

namespace ulpgate {
namespace {

block_runner run_block = [](const std::function<void()>& kernel, std::int64_t /*block*/) { kernel(); };

std::vector<named_memory> memory_of(const caller& from, std::initializer_list<launch_argument> arguments) {
  std::vector<named_memory> names;
  for (const launch_argument& argument : arguments) {
    if (argument.address == nullptr) continue;
    const std::string name = fmt::format("argument {}", &argument - arguments.begin() + 1);
    const std::optional<program_allocation> found = allocation_at(argument.address);
    if (!found || found->side != memory_side::device)
      end_for_misuse(from, name + " is not device memory: it is the host's, or has been freed");
    note_launch_on(argument.address, from.site);
    names.push_back({name, found->start, argument.element_bytes});
  }
  return names;
}

// Prints the warnings, and returns the errors.
std::vector<std::string> errors_among(const finding_list& findings) {
  std::vector<std::string> errors;
  for (const finding& each : findings.sorted()) {
    if (each.level == severity::error) errors.push_back(text_of(each));
    if (each.level == severity::warning)
      warn_once(fmt::format("{} {}:{}", row_of(each.kind).name, each.at.file, each.at.line), text_of(each));
  }
  return errors;
}

}  // namespace

bool describe_platform(const program_chip& chip) {
  const architecture& arch = architectures[architecture_index(chip.arch)];
  tiling_platform() = initial_platform() = {.arch = arch.id,
                                            .is_regbase = arch.is_regbase,
                                            .cores = static_cast<std::uint32_t>(chip.cores),
                                            .ub_bytes = arch.tiling_ub_bytes,
                                            .system_workspace_bytes = arch.system_workspace_bytes};
  return true;
}

void run_blocks_through(block_runner runner) { run_block = runner; }

void run_launch(const program_launch& launch, std::initializer_list<launch_argument> arguments,
                const std::function<void()>& kernel) {
  const caller from{"launch", launch.site};
  check_stream(from, launch.stream);
  finding_list findings;
  instruction_trace trace;
  // One thread, so that the blocks print in their order.
  const launch_options options{.threads = 1,
                               .cores = launch.chip.cores,
                               .auto_sync = launch.chip.auto_sync,
                               .findings = &findings,
                               .trace = &trace,
                               .ignore_declared_sizes = true,
                               .names = memory_of(from, arguments)};
  std::string failure;
  program_end status = program_end::fault;
  try {
    launch_on(
        launch.chip.arch, launch.blocks, [&] { run_block(kernel, block_index(from)); }, options);
  } catch (const unavailable_call& error) {
    failure = error.what();
    status = program_end::unmodelled;
  } catch (const std::exception& error) {
    failure = error.what();
  }
  std::vector<std::string> errors = errors_among(findings);
  if (!trace.exhaustion.empty() && trace.exhaustion != failure) errors.push_back(trace.exhaustion);
  if (!failure.empty()) errors.push_back(failure);
  if (!errors.empty())
    end_program(status, fmt::format("{}\n  in the launch at {}", fmt::join(errors, "\n"), short_text_of(launch.site)));
}

}  // namespace ulpgate
