// The precision standards of CANN operator development. docs/verdict.md gives our reading of each.
#pragma once

#include <string>

#include "validation/score/scored_batch.h"

namespace ulpgate {

enum class standard_kind : std::uint8_t { mixed, mere_mare, ratio, isclose };

struct standard {
  standard_kind kind = standard_kind::isclose;
  std::string title;
  int level = 0;  // Of the ratio standard.
  double rtol = 0;
  double atol = 0;
};

// `rtol` and `atol` belong to isclose alone. Throws for an unknown name.
standard standard_named(const std::string& name, dtype type, std::optional<double> rtol, std::optional<double> atol);

struct relative_errors {
  double count = 0;
  double sum = 0;
  double most = 0;
  double squares = 0;      // Of the absolute errors.
  double small_wrong = 0;  // Small values with more than the small error.
};

// Sums over a part of the results.
struct standard_sums {
  double count = 0;
  double outside_tolerance = 0;
  double above_cap = 0;
  double special = 0;
  relative_errors actual;
  relative_errors baseline;

  void merge(const standard_sums& other);
};

struct standard_verdict {
  bool passed;
  std::string text;
};

// Adds up a standard's sums for each segment, so that the threads' order does not matter. A share or a mean must also
// hold for the inputs of ordinary size alone, since most bit patterns are tiny or huge.
class standard_tally {
 public:
  // For the ratio standard. Without it, the baseline is the correctly rounded result.
  using baseline_source = std::function<const double*(const scored_batch&)>;

  standard_tally(standard rule, dtype type, baseline_source baseline = {})
      : rule_(std::move(rule)), type_(type), baseline_(std::move(baseline)) {}

  // For one more sweep, of this many inputs.
  sweep_observer watch(std::uint64_t count);
  standard_verdict verdict() const;
  bool all_match() const;  // Then the mixed tolerance holds for any part of the results too.

 private:
  struct part {
    standard_sums ordinary;
    standard_sums others;

    standard_sums all() const;
  };
  part total() const;
  void see(const scored_batch& batch, part& sums) const;
  bool needs_lanes(const chunk_summary& summary, part& sums) const;

  standard rule_;
  dtype type_;
  baseline_source baseline_;
  std::vector<part> parts_;
};

}  // namespace ulpgate
