// Measures the built-in cells that a filter selects.
#pragma once

#include <filesystem>

#include "validation/criteria/contract.h"
#include "validation/sweep/sweep.h"

namespace ulpgate {

struct run_options {
  cell_filter filter;  // Resolved.
  bool full_depth = false;
  unsigned threads = 0;
  shard part;
  std::string capture;               // Identifies the device tables in use, if any.
  const contract* limits = nullptr;  // Each result is held to those that a cell's maxima cannot judge.
  // If set, finished cells are kept below it, and a later run of the same build and options takes them up.
  std::filesystem::path journal;
  bool takes_shortcuts = true;                    // See scoring_task.
  std::function<void(double fraction)> progress;  // Called from any thread, one at a time.
};

struct run_outcome {
  results measured;
  std::size_t resumed_cells = 0;
  std::filesystem::path journal;  // To remove once the results are safe.
};

run_outcome run_suite(const run_options& options);

}  // namespace ulpgate
