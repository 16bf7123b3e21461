// Turns options into what a cell is held to.
#pragma once

#include "validation/criteria/limit.h"
#include "validation/criteria/options.h"
#include "validation/criteria/standards.h"
#include "validation/files/results.h"

namespace ulpgate {

// Only a contract limits these outcomes: a zero's sign leaves the value right, and the others were declared.
constexpr outcome declared_outcomes[] = {outcome::zero_sign, outcome::out_of_domain, outcome::flushed,
                                         outcome::saturated};

bool names_stepwise_rule(std::string_view standard);

enum class default_limit : std::uint8_t { stepwise, one_ulp };

struct judged_subject {
  cell_key key;
  dtype result;
  bool has_scale = false;
  bool is_dump = false;          // It comes from a real device, and may repeat its inputs.
  dtype reference = dtype::f64;  // The type that given exact values were rounded to.
};

struct criterion {
  std::vector<limit> own;  // Those of the options. One without a clause leaves the errors to the standard.
  std::optional<standard> by_standard;
  std::optional<limit> by_contract;
  std::optional<dtype> rounded_reference;  // Its type, where its rounding matters.

  std::vector<limit> limits() const;
  bool uses_stepwise_rule() const;
  std::string own_text() const;  // Empty if there is only a contract.
};

criterion criterion_for(const criterion_options& options, default_limit otherwise, const judged_subject& subject);

// A limit of this one accuracy, which admits no special mismatch.
limit limit_of(const accuracy& allowed);

}  // namespace ulpgate
