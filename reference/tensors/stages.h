// A formula with reductions, cut into stages that are each element-wise and end in one reduction.
#pragma once

#include "reference/formula/formula.h"
#include "reference/formula/reduction.h"
#include "reference/tensors/extents.h"

namespace ulpgate::reference {

// Its variables are the formula's inputs, and then the results of the stages.
struct stage {
  formula terms;
  std::optional<reduction> joined;  // The last stage has none: its terms are the result.
  std::vector<int> variables;       // Those that it reads.
};

std::vector<stage> stages_of(std::string_view text, const std::vector<std::string>& variables,
                             const std::map<std::string, double>& constants);

// It needs no names of inputs. A text with an error is read up to that.
bool has_reduction(std::string_view text, const std::map<std::string, double>& constants = {});

// The shapes do not suit the formula.
class shape_error : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

struct input_tensor {
  extents shape;
  std::vector<double> values;
};

struct stage_shapes {
  extents terms;
  extents groups;  // With 1 for each reduced axis.
};

// The stages on inputs of certain shapes.
struct staged_call {
  // `keeps_axes` is for the reductions that do not say.
  staged_call(std::span<const stage> all, std::span<const input_tensor> given, bool keeps_axes);

  std::span<const stage> stages;
  std::span<const input_tensor> inputs;
  std::vector<stage_shapes> shapes;
  std::vector<extents> variable_shapes;
};

}  // namespace ulpgate::reference
