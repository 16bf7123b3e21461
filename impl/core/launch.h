// Runs a kernel's blocks. Users reach this through <ulpgate/launch.h>.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "impl/core/calls.h"

namespace ulpgate {

// A kernel broke a rule of the API. The message names the function, the rule and the caller's line.
class kernel_fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A kernel reached a call that its architecture, or the model, does not have for these types.
class unavailable_call : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct device_tables;
struct instruction_trace;
struct lane_interceptor;
class finding_list;
class launch_observer;

// Lets a message say "elements 8..15 of y".
struct named_memory {
  std::string name;
  const void* start;  // Of its allocation.
  std::int64_t element_bytes = 1;
};

struct launch_options {
  std::string chip;              // A SoC name such as "Ascend910B3". It must have the kernel's architecture.
  std::optional<bool> saturate;  // Half results and casts to bf16. Unset means the chip's default.
  unsigned threads = 0;          // 0 means one per processor.
  int cores = 0;                 // How many blocks can wait at SyncAll. 0 means the most that such a chip has.
  bool auto_sync = true;         // The device compiler's --cce-auto-sync.
  bool check_synchronisation = true;
  finding_list* findings = nullptr;  // Takes the findings of that check, warnings too. Without it, an error is thrown.

  // The rest is for ulpgate's own commands.
  const device_tables* captured = nullptr;
  instruction_trace* trace = nullptr;
  perturbation perturbed = perturbation::none;
  std::optional<call_site> nearest_cast_at;  // The narrowing Casts of this line round to nearest even.
  const lane_interceptor* interceptor = nullptr;
  std::uint8_t* workspace = nullptr;  // What GetUserWorkspace returns.
  // A device ignores the sizes that SetGlobalBuffer and InitBuffer are given. So does this, and checks the accesses
  // against the memory that exists. An exhausted unified buffer goes into the trace.
  bool ignore_declared_sizes = false;
  std::vector<named_memory> names;
  std::vector<launch_observer*> observers;
};

// If blocks fail, throws what the lowest of them threw.
void launch_on(int arch, std::int64_t block_count, const std::function<void()>& kernel, const launch_options& options);

}  // namespace ulpgate
