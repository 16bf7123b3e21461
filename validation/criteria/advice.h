// The smallest changes of the options that would accept results which break them.
#pragma once

#include <span>

#include "validation/criteria/criterion.h"

namespace ulpgate {

struct judged_cell {
  const cell& measured;
  criterion held_to;
};

// Each alternative accepts all the cells. There is none where a limit is not the cause.
struct advice {
  std::vector<std::string> options;  // To add to the command,
  bool replaces_standard = false;    // or else to give in place of its --standard.
  std::string contract;              // Only where no option helps.

  std::string text() const;
};

advice advice_for(std::span<const judged_cell> cells, const criterion_options& given);

// Where the results lie that break the options' own limits. Empty if one has no place among the inputs.
std::optional<input_spans> failing_inputs(std::span<const judged_cell> cells);

// The part of `domain` without a failing input that keeps most everyday values, and the share of those that it keeps.
// Its ends stay a factor of `margin` away from the failing inputs.
struct passing_range {
  value_range inputs;
  double everyday_share;
};
std::optional<passing_range> range_avoiding(const input_spans& failing, value_range domain, double margin);

}  // namespace ulpgate
