// Checks an operator's launches for races and stray use of memory, and keeps the findings.
#pragma once

#include <functional>
#include <map>

#include "validation/observers/unwritten_reads.h"
#include "validation/operator/layouts/auto_sync.h"
#include "validation/operator/layouts/kernel_arguments.h"

namespace ulpgate {

// For one thread at a time.
class launch_checks {
 public:
  explicit launch_checks(auto_sync_setting setting) : auto_sync_(std::move(setting)) {}

  // Order seldom depends on data, so only the first few launches of a shape are checked. Long ones mostly repeat a
  // loop, and are checked until their tiling key has had its share.
  bool wants(const tensor_call& call, std::uint64_t key);

  struct prepared_launch {
    tensor_call& call;
    std::uint64_t key;
    std::string context;                             // Ends a finding's description.
    std::function<kernel_arguments()> fresh_memory;  // With the inputs in place.
    std::function<void(const kernel_arguments&, launch_options)> run;
  };
  // Leaves the outputs of an ordinary launch in the call. The findings are kept even if the kernel faults.
  void run(const prepared_launch& launch);
  // Launches again, if the last `run` read memory that was never written.
  void trace_unwritten_reads(const prepared_launch& launch);

  void describe(operator_record& record) const;

 private:
  auto_sync_setting auto_sync_;
  std::map<std::string, int> launches_;                            // By shape.
  std::map<std::uint64_t, std::uint64_t> calls_of_long_launches_;  // By tiling key.
  finding_list findings_;
  finding_list doubtful_;              // If automatic synchronisation is off, which is not certain.
  std::vector<unwritten_read> reads_;  // Of the last launch.
  std::vector<call_site> traced_;
  std::vector<call_site> blamed_;
};

}  // namespace ulpgate
