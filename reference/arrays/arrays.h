// The fast tier: a formula over a batch of inputs, in double, with an error bound for each result.
#pragma once

#include <span>
#include <vector>

#include "reference/arrays/array_kernels.h"
#include "reference/formula/formula.h"
#include "reference/interval/interval.h"

namespace ulpgate::reference {

// For the whole process. Off by default, and only for a processor that has AVX2 and FMA.
void use_avx2_arrays(bool wanted);

// Holds the work space of one thread.
class array_evaluator {
 public:
  explicit array_evaluator(const formula& definition, sine_method sines = sine_method::library);

  // At most batch_length values. The result is valid until the next call, and while the inputs are.
  ball_array operator()(std::span<const ball_array> inputs, std::size_t count);

 private:
  // Where a step's results are kept.
  struct slot {
    double* value;
    double* radius;
  };
  slot slot_of(const step& one);
  void fill_constant(const step& one, const interval<double>& known);

  const formula& definition_;
  sine_method sines_;
  std::vector<double> storage_;
  std::vector<ball_array> constants_;  // By step. Those that depend on no input are evaluated once.
};

}  // namespace ulpgate::reference
