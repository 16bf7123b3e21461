// The accepted results. A baseline file is a results file of full depth, plus the entries of quick depth.
#pragma once

#include <filesystem>
#include <map>

#include "validation/files/results.h"

namespace ulpgate {

// What must not change unnoticed.
struct baseline_entry {
  std::uint64_t count = 0;
  std::uint64_t digest = 0;
  double max_ulp = 0;
  double max_scaled_ulp = 0;
  per_outcome<std::uint64_t> counts;
  std::vector<std::string> worst_inputs;
  std::optional<operator_setup> setup;
};

using baseline_entries = std::map<cell_key, baseline_entry>;

baseline_entry baseline_entry_of(const cell& one);

// An ordinary results file serves as the baseline of its own depth.
baseline_entries read_baseline(const std::filesystem::path& file, const std::string& depth);

// The file's contents with this run in place of the earlier one of its depth. A filtered run replaces only its cells.
std::string updated_baseline(const std::filesystem::path& file, const results& run);

}  // namespace ulpgate
