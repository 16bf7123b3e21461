// The exact results of a subject on whole tensors.
//
// Every kind of reference gives the scorer the same thing: a formula, and a column of values for each of its variables.
// One that has the exact values themselves gives them as a column, with a formula that only names it.
#pragma once

#include <functional>
#include <memory>

#include "validation/criteria/sensitivity.h"
#include "validation/files/results.h"
#include "validation/score/task.h"
#include "validation/tensors/host_tensor.h"

namespace ulpgate {

struct reference_formulas {
  std::shared_ptr<const reference::formula> value;
  std::shared_ptr<const reference::formula> scale;  // Where results can cancel.
};

// The reference of one output of one call.
struct expected_output {
  std::size_t position = 0;  // Among the call's outputs.
  reference_kind kind = reference_kind::formula;
  reference_formulas formulas;
  std::vector<named_input> variables;
  std::vector<std::vector<std::byte>> columns;  // For each variable, a value for each result.
  // For exact values that were computed and not read: what they are if the call's inputs move.
  std::function<std::vector<double>(const input_move&)> recompute;

  // Returns where its values go.
  void* add_column(const named_input& variable, std::size_t count);
};

// With a column for the caller to fill with the exact values, and a second that holds the `scales` if there are any.
expected_output expecting_values(std::size_t position, dtype type, std::size_t count,
                                 std::span<const double> scales = {});

class tensor_reference {
 public:
  virtual ~tensor_reference() = default;

  // For the outputs that it covers, in their order. The call has run, so they have shapes, and it outlives the result.
  virtual std::vector<expected_output> expected(const tensor_call& call) const = 0;

  // Whether each result depends only on the inputs at its own place, so that any values can be tried at any place.
  virtual bool is_elementwise() const { return false; }
  // If so: an output as a function of these inputs.
  virtual reference_formulas formulas_for(std::size_t position, const std::vector<std::string>& inputs) const;

  // For the recorded setup: whatever decides it, apart from the options and the values that it reads.
  virtual std::optional<std::string> fingerprint() const { return {}; }
};

}  // namespace ulpgate
