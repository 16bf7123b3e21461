// Passes or fails a set of results.
#pragma once

#include "validation/criteria/contract.h"
#include "validation/gate/baseline.h"

namespace ulpgate {

struct gate_options {
  bool require_full = false;
  bool partial = false;  // A filtered run may pass, as far as its filter reaches.
  // An operator's cell keeps the limit that it was measured with, beside the contract.
  bool with_own_criterion = false;
  std::filesystem::path baseline_file;  // For the commands that reproduce an operator's failures.
  // The built-in cells. They tell a limit for a cell that the run left out from a misspelt one.
  std::vector<cell_key> built_in_cells;
};

struct failure {
  std::optional<cell_key> key;  // Empty if the run as a whole fails.
  std::string cause;
  std::string input;
  std::string remedy;
  std::string command;
  bool against_baseline = false;
  bool is_finding = false;  // The verdict's findings tell the rest.
};

// One cause, however many cells have it.
struct judged_finding {
  finding found;  // In the first of the cells.
  std::vector<cell_key> cells;
  std::string auto_sync;       // Empty unless the setting bears on it.
  std::string waived_because;  // Empty unless it is waived.
  std::string waiver_table;    // Would accept it, if it fails.
  std::string command;

  bool is_waived() const { return !waived_because.empty(); }
  bool fails() const { return found.level == severity::error && !is_waived(); }
};

enum class change_kind : std::uint8_t { worse, better, other_bits, other_inputs, added, removed };

struct change {
  cell_key key;
  change_kind kind;
  std::string text;
};

struct verdict {
  std::vector<failure> failures;
  std::vector<judged_finding> findings;  // The gravest first, and the waived last.
  std::vector<change> changes;
  std::map<cell_key, limit> limits;
  std::vector<std::string> notes;
  std::string advice;    // What would accept the failures.
  std::string headline;  // One line that begins with PASS or FAIL.

  bool passed() const { return failures.empty(); }
  bool has_failing_finding() const { return !findings.empty() && findings.front().fails(); }
};

// `baseline` may be null. For an operator's results, `limits` may be empty.
verdict gate(const results& run, const contract& limits, const baseline_entries* baseline, const gate_options& options);

}  // namespace ulpgate
