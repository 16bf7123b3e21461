// How far each result of a cell may be off. The command line, a contract and the C++ API all state one of these.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "validation/score/measurement.h"

namespace ulpgate {

constexpr std::uint64_t any_count = UINT64_MAX;

// A set of results. Every part must hold.
struct scope {
  value_range input;            // The first. NaN lies only in the range of everything.
  value_range input_magnitude;  // The largest of all inputs. NaN counts as infinite.
  value_range result_magnitude;
  value_range length;  // Of a series.

  bool operator==(const scope&) const = default;
  bool is_everything() const { return *this == scope{}; }
  std::string text() const;
};

struct scope_key {
  const char* name;
  value_range scope::*part;
};
constexpr scope_key scope_keys[] = {{"range", &scope::input},
                                    {"input_magnitude", &scope::input_magnitude},
                                    {"result_magnitude", &scope::result_magnitude},
                                    {"length", &scope::length}};

// What is known about a result, or about every result of a set.
struct known_error {
  scope place;
  value_range ulp;
  value_range scaled_ulp;
  value_range absolute;
  // What the stepwise rule admits at the least. Negative where that is not known.
  double stepwise_ulp = -1;
  double stepwise_absolute = -1;

  // Takes the errors and the exact magnitude from an element that was scored in multiprecision.
  void take(const element& scored, dtype result);
};

enum class ruling : std::uint8_t { admitted, rejected, open };

// A result must keep both limits in ULPs, or else the stepwise rule. An error within max_abs_error always passes.
struct accuracy {
  std::optional<double> max_ulp;
  std::optional<double> max_scaled_ulp;
  std::optional<double> max_abs_error;
  bool stepwise = false;

  bool operator==(const accuracy&) const = default;
  bool is_stated() const { return *this != accuracy{}; }
  ruling rule_on(const known_error& error) const;
  std::string text() const;
};

struct clause {
  scope where;
  accuracy allowed;
  std::optional<double> device_ulp;                 // Replaces max_ulp for a real device.
  std::optional<std::uint64_t> special_mismatches;  // Those in its scope count against this alone.
  std::string origin;                               // Its place in a contract.
  std::string reason;
};

struct decision {
  ruling verdict;
  std::optional<std::size_t> clause;  // Empty if none covers the result.
};

struct limit {
  std::vector<clause> clauses;  // The last that covers a result decides.
  per_outcome<std::optional<std::uint64_t>> counts;
  std::vector<std::string> reasons;
  std::string title;  // Of a standard, which the other members cannot express.
  // A dump's result passes if a device that conforms to the model may give it, unless its clause has a device_ulp.
  bool admits_device_band = false;

  bool states_accuracy() const;
  bool uses_stepwise_rule() const;
  bool uses_scale() const;
  // The one accuracy of a limit that a cell's maxima suffice to judge. Null if each result must be held to it.
  const accuracy* by_maxima() const;
  std::uint64_t allowed(outcome kind) const {
    return counts[kind].value_or(kind == outcome::misrounded ? any_count : 0);
  }

  decision decide(const known_error& error) const;
  std::optional<std::size_t> clause_for_mismatch(const scope& place) const;
  double ulps_admitted_everywhere(double stepwise_ulp) const;  // Negative if even an exact result may fail.

  // Equal for limits that admit the same results, whatever their counts and reasons.
  std::string identity() const;
  std::string text() const;
  limit for_device() const;
  void admit_abs_error(double most);
};

}  // namespace ulpgate
