// Sets of real numbers.
#pragma once

#include <cmath>
#include <vector>

namespace ulpgate {

// With its ends.
struct value_range {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;

  static value_range point(double value) { return {value, value}; }
  bool operator==(const value_range&) const = default;
  bool is_everything() const { return *this == value_range{}; }
  bool contains(double value) const { return value >= low && value <= high; }
  value_range magnitudes() const;
};

// Where some inputs lie. Two that are within a factor of 2 belong to one span, so the order of adding does not matter.
struct input_spans {
  double near_zero = 0;            // Inputs up to this magnitude are all neighbours.
  std::vector<value_range> spans;  // In ascending order.
  bool has_nan = false;

  bool empty() const { return spans.empty() && !has_nan; }
  value_range hull() const { return {spans.front().low, spans.back().high}; }
  void add(value_range inputs);
  void merge(const input_spans& other);
};

}  // namespace ulpgate
