// Leaves out the work on all but some windows of global memory, and keeps track of what that makes meaningless.
//
// A call is skipped if it touches a large tensor only outside its windows, or reads what a skipped call should have
// written. So every byte that is not marked as skipped has the value that a whole launch would give it, provided that
// the inputs it depends on lie in windows. The blocks must run one at a time.
#pragma once

#include <vector>

#include "impl/core/launch.h"
#include "impl/core/observer.h"
#include "impl/sync/interval_map.h"

namespace ulpgate {

// Ends a block that has used up its share of the calls.
struct block_abandoned : kernel_fault {
  block_abandoned() : kernel_fault("the block makes too many calls") {}
};

class sparse_work final : public launch_observer {
 public:
  // `on_progress` is called every million calls.
  sparse_work(interval_set outside_windows, std::function<void()> on_progress)
      : outside_windows_(std::move(outside_windows)), on_progress_(std::move(on_progress)) {}

  std::unique_ptr<observer> watch(core& state) override;

  // The parts of `bytes` that no call has written, not even a skipped one.
  std::vector<byte_range> never_written(byte_range bytes) const;
  // The parts that a call has really written.
  std::vector<byte_range> computed(byte_range bytes) const;

  bool has_abandoned_a_block() const { return has_abandoned_a_block_; }
  bool blocks_wait_for_others() const { return blocks_wait_for_others_; }
  bool scalar_pipe_read_skipped_values() const { return scalar_pipe_read_skipped_values_; }

 private:
  class of_block;
  enum class stored : std::uint8_t { computed, skipped };

  interval_set outside_windows_;
  std::function<void()> on_progress_;
  interval_map<stored> global_;
  std::int64_t pages_touched_ = 0;  // Outside the windows.
  bool has_abandoned_a_block_ = false;
  bool blocks_wait_for_others_ = false;
  bool scalar_pipe_read_skipped_values_ = false;
};

}  // namespace ulpgate
