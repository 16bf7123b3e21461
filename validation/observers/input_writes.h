// Reports each call that writes to an input. The blocks must run one at a time.
#pragma once

#include <vector>

#include "impl/core/observer.h"
#include "impl/sync/finding.h"

namespace ulpgate {

class input_writes final : public launch_observer {
 public:
  input_writes(std::vector<byte_range> inputs, finding_list& findings)
      : inputs_(std::move(inputs)), findings_(findings) {}

  std::unique_ptr<observer> watch(core& state) override;
  bool has_seen_any() const { return has_seen_any_; }

  static constexpr const char* advice =
      "write to an output or the workspace, or declare an output with this input's name";

 private:
  class of_block;

  std::vector<byte_range> inputs_;
  finding_list& findings_;
  bool has_seen_any_ = false;
};

}  // namespace ulpgate
