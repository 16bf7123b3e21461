// What scoring a set of results yields. Measurements of disjoint sets merge in any order.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "validation/score/rules.h"
#include "validation/score/value_range.h"

namespace ulpgate {

// An error as the sum of three doubles, which is enough to recognise ties.
struct precise_error {
  std::array<double, 3> parts{};

  double value() const { return parts[0]; }
  // By more than 2^-100.
  bool exceeds(const precise_error& other) const {
    return (parts[0] - other.parts[0]) + (parts[1] - other.parts[1]) + (parts[2] - other.parts[2]) > 0x1p-100;
  }
};

// One scored result.
struct element {
  std::uint64_t index = 0;
  std::vector<std::uint64_t> inputs;
  std::uint64_t result = 0;
  outcome kind = outcome::right;
  std::string exact;  // The nearest double in decimal, or "huge", "tiny" or "unknown".
  std::optional<precise_error> error;
  std::string note;

  double exact_value() const;  // Reads `exact`. Huge is infinite; tiny and unknown are 0.
};

// Bin i holds the errors up to 2^(i - 3) that no earlier bin holds, and the last holds the rest.
constexpr int histogram_bins = 29;
double bin_edge(int bin);
int bin_of(double error);

// By the first input's sign and exponent field.
constexpr int binade_count = 512;
int binade_of(dtype type, std::uint64_t bits);

// Results with more than an ordinary error. The figures are upper bounds.
struct error_region {
  input_spans inputs;
  double max_ulp = 0;
  double max_abs_error = 0;

  bool empty() const { return inputs.empty(); }
  void merge(const error_region& other);
};

struct error_regions {
  double ordinary_ulp = 0;    // The largest error outside these two:
  error_region underflowing;  // errors that are tiny in absolute terms,
  error_region far_off;       // and the others.

  bool has_exceptions() const { return !underflowing.empty() || !far_off.empty(); }
};

enum class breach_kind : std::uint8_t { inaccurate, special_mismatch };

// The results of one kind that fall under one clause of a limit, and that it does not admit.
struct breach {
  breach_kind kind = breach_kind::inaccurate;
  std::optional<std::size_t> clause;  // Empty for those that no clause covers.
  std::uint64_t count = 0;
  input_spans inputs;
  double max_ulp = 0;  // These four are upper bounds.
  double max_scaled_ulp = 0;
  double max_abs_error = 0;
  double max_relative_error = 0;
  double excess = 0;  // The largest error over its allowance,
  element witness;    // and the first result that has it.

  void merge(const breach& other);
};

// What holding each result to one limit has shown.
struct assessment {
  std::string limit;  // Its identity.
  std::vector<breach> breaches;
  std::vector<std::string> biased_casts;

  void add(const breach& found);
};

struct measurement {
  std::uint64_t count = 0;
  per_outcome<std::uint64_t> counts;
  per_outcome<std::optional<element>> first;  // The lowest index of each outcome but `right`.
  std::optional<element> worst;
  std::optional<element> worst_scaled;  // Its error is in ULPs of the scale.
  std::uint64_t digest = 0;
  std::vector<assessment> assessments;

  // Over the results that have an error. These are approximate, and never gated.
  double error_sum = 0;
  std::array<std::uint64_t, histogram_bins> histogram{};
  std::vector<float> binade_maxima = std::vector<float>(binade_count, -1);  // Negative where there is none.
  error_regions regions;

  std::uint64_t scored() const;  // How many results have an error.
  double max_ulp() const { return error_of(worst); }
  double max_scaled_ulp() const { return error_of(worst_scaled); }
  double mean_ulp() const { return scored() == 0 ? 0 : error_sum / static_cast<double>(scored()); }
  bool correctly_rounded() const;
  const assessment* assessment_of(const std::string& limit) const;  // Null if there is none.

  void add_error(double error, int binade, std::uint64_t times = 1);
  void merge(const measurement& other);

  static double error_of(const std::optional<element>& found) {
    return found && found->error ? found->error->value() : 0;
  }
};

// Keeps the larger error, and of two that tie the lower index.
void keep_worse(std::optional<element>& worst, const std::optional<element>& candidate);

}  // namespace ulpgate
