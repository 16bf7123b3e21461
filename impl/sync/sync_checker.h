// The checks of synchronisation, within each core and between them, as an observer of a launch.
#pragma once

#include <mutex>

#include "impl/sync/core_races.h"

namespace ulpgate {

class sync_checker : public launch_observer {
 public:
  sync_checker(const architecture& arch, const launch_options& options) : races_(arch, options) {}

  std::unique_ptr<observer> watch(core& state) override;
  void barrier_opened() override;
  // After the last block.
  const finding_list& finish();

 private:
  class block_checker;

  core_races races_;
  std::mutex mutex_;
  finding_list findings_;
};

}  // namespace ulpgate
