// The values that a formula can take. Billions of results of x / 3 tie for the largest error, and no interval can show
// that two errors are equal. If all values are whole thirds, a rough bound on an error can be lowered to an exact one.
#pragma once

#include <optional>
#include <span>

#include "reference/formula/formula.h"

namespace ulpgate::reference {

// The whole multiples of quantum / denominator, where the quantum is a power of two and the denominator is odd.
struct lattice {
  double quantum = 0;
  double denominator = 1;
};

double quantum_of(double value);  // Its lowest set bit. Infinite for 0.

// Holds every finite value of the formula, if each input is a multiple of its quantum. Empty unless the formula is made
// of sums, products, choices and divisions by constants.
std::optional<lattice> lattice_of(const formula& definition, std::span<const double> input_quanta);

}  // namespace ulpgate::reference
