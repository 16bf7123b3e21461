// How results are classified. docs/scoring.md has the definitions.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "impl/numeric/dtype.h"

namespace ulpgate {

struct scoring_rules {
  dtype result = dtype::f32;
  bool flush = false;
  bool saturate = false;
  bool wraps = false;                           // Integer results are taken modulo 2^n.
  std::optional<std::array<double, 2>> domain;  // The vendor's stated range of the first input.

  bool operator==(const scoring_rules&) const = default;
};

// A result with zero_sign is otherwise right.
enum class outcome : std::uint8_t {
  right,
  zero_sign,
  out_of_domain,
  flushed,
  saturated,
  special_mismatch,
  misrounded,
  undecided
};

constexpr std::array<std::string_view, 8> outcome_names = {
    "right", "zero_sign", "out_of_domain", "flushed", "saturated", "special_mismatches", "misrounded", "undecided"};

constexpr std::array<outcome, 7> counted_outcomes = {outcome::zero_sign, outcome::out_of_domain,    outcome::flushed,
                                                     outcome::saturated, outcome::special_mismatch, outcome::misrounded,
                                                     outcome::undecided};

constexpr std::string_view name_of(outcome kind) { return outcome_names[static_cast<std::size_t>(kind)]; }

template <class T>
struct per_outcome {
  std::array<T, outcome_names.size()> values{};
  T& operator[](outcome kind) { return values[static_cast<std::size_t>(kind)]; }
  const T& operator[](outcome kind) const { return values[static_cast<std::size_t>(kind)]; }
};

}  // namespace ulpgate
