// Passes or fails a set of results.
#pragma once

#include "validation/gate/baseline.h"
#include "validation/gate/contract.h"

namespace ulpgate {

struct gate_options {
  bool require_full = false;
  bool partial = false;  // A filtered run may pass, as far as its filter reaches.
  bool with_own_criterion =
      false;  // An operator's cell keeps the limit that it was measured with, beside the contract.
};

struct failure {
  std::optional<cell_key> key;  // Empty if the run as a whole fails.
  std::string cause;
  std::string input;
  std::string command;
  bool against_baseline = false;
  std::optional<element> witness;
};

enum class change_kind : std::uint8_t { worse, better, other_bits, added, removed };

struct change {
  cell_key key;
  change_kind kind;
  std::string text;
};

struct verdict {
  std::vector<failure> failures;
  std::vector<change> changes;
  std::map<cell_key, limit> limits;
  std::string headline;  // One line that begins with PASS or FAIL.

  bool passed() const { return failures.empty(); }
};

// `baseline` may be null. For an operator's results, `limits` may be empty.
verdict gate(const results& run, const contract& limits, const pin_map* baseline, const gate_options& options);

// How a cell breaks a limit, without the commands.
std::vector<failure> breaches(const cell& one, const limit& allowed);

}  // namespace ulpgate
