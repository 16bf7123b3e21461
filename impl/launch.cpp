// Checks the options of a launch, and runs its blocks under the observers that they ask for.
#include <fmt/ranges.h>

#include "impl/arch/chips.h"
#include "impl/arch/table.h"
#include "impl/core/launch.h"
#include "impl/core/scheduler.h"
#include "impl/sync/sync_checker.h"

namespace ulpgate {
namespace {

void run_checked(const architecture& arch, std::int64_t blocks, const std::function<void()>& kernel,
                 const launch_options& options) {
  sync_checker checker(arch, options);
  std::vector<launch_observer*> observers = options.observers;
  observers.push_back(&checker);
  std::exception_ptr failure;
  try {
    block_scheduler(arch, blocks, kernel, options, observers).run();
  } catch (...) {
    failure = std::current_exception();
  }
  const finding_list& found = checker.finish();
  if (options.findings != nullptr) options.findings->merge(found);
  if (failure) std::rethrow_exception(failure);
  if (options.findings != nullptr) return;
  std::vector<std::string> errors;
  for (const finding& each : found.sorted()) {
    if (each.level == severity::error) errors.push_back(text_of(each));
  }
  if (!errors.empty()) throw kernel_fault(fmt::to_string(fmt::join(errors, "\n")));
}

}  // namespace

void launch_on(int arch, std::int64_t block_count, const std::function<void()>& kernel, const launch_options& options) {
  const int index = architecture_index(arch);
  if (index < 0) throw std::invalid_argument(fmt::format("launch: there is no architecture {}", arch));
  const architecture& row = architectures[index];
  if (core::running != nullptr) throw std::invalid_argument("launch: a kernel cannot launch another");
  if (block_count < 1 || block_count > most_blocks) {
    throw std::invalid_argument(fmt::format("launch: blockDim must be from 1 to {}, not {}", most_blocks, block_count));
  }
  if (!options.chip.empty() && find_architecture(options.chip) != &row) {
    throw std::invalid_argument(fmt::format("launch: '{}' is not a chip of architecture {}", options.chip, row.id));
  }
  if (!row.can_switch_saturation && options.saturate == !row.saturates_by_default) {
    throw std::invalid_argument(fmt::format("launch: architecture {} always saturates", row.id));
  }
  if (options.check_synchronisation) return run_checked(row, block_count, kernel, options);
  block_scheduler(row, block_count, kernel, options, options.observers).run();
}

}  // namespace ulpgate
