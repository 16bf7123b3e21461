// The precision standards of CANN operator development. docs/checking-a-dump.md gives our reading of each.
#pragma once

#include <string>

#include "validation/score/chunk_scorer.h"

namespace ulpgate {

enum class standard_kind : std::uint8_t { mixed, mere_mare, ratio, isclose };

struct standard {
  standard_kind kind = standard_kind::isclose;
  std::string title;
  int level = 0;  // Of the ratio standard.
  double rtol = 0;
  double atol = 0;
};

// `rtol` and `atol` belong to isclose alone. Throws for an unknown name, or a type that the standard does not cover.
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

  // `baseline_results` is for the ratio standard.
  void add(const standard& rule, dtype type, const scored_block& block, const double* baseline_results);
  void merge(const standard_sums& other);
};

struct standard_verdict {
  bool passed;
  std::string text;
};
standard_verdict judge_by(const standard& rule, dtype type, const standard_sums& sums);

}  // namespace ulpgate
