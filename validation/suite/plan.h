// How a cell is to be measured. The files in ops/ describe theirs with the helpers of op_builder.h.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "impl/arch/architecture.h"
#include "impl/core/calls.h"
#include "impl/core/launch.h"
#include "validation/files/results.h"
#include "validation/tensors/data_families.h"
#include "validation/tensors/reference.h"

namespace ulpgate {

class input_table;

struct hazard {
  std::string note;
  type_set types;
  std::vector<double> inputs;
};

struct op_definition {
  std::string name;
  std::vector<std::string> variables;
  std::string reference;
  std::string scale;                            // Where results can cancel; such an op is also searched.
  unsigned scalar_inputs = 0;                   // A bit for each input that the API takes as a scalar.
  std::vector<std::vector<double>> hard_cases;  // Each is tried with its neighbours in the first input.
  std::vector<hazard> hazards;
  void (*add_samples)(input_table& table, std::size_t rows) = nullptr;
  bool samples_floats = false;  // Even at full depth, since all 2^32 would take minutes.
};

using elementwise_kernel =
    std::function<void(const launch_options&, std::size_t count, std::span<const void* const> inputs, void* results)>;

// The inputs of one launch. The first tensor is the data, which a search varies.
struct launch_inputs {
  std::vector<host_tensor> tensors;
  std::string note;
};

// An op on whole tensors, with one output.
struct tensor_plan {
  std::function<host_tensor(const launch_options&, const std::vector<host_tensor>& inputs)> kernel;
  std::shared_ptr<const tensor_reference> reference;
  std::vector<std::size_t> lengths;  // Around the op's boundaries.
  std::function<std::vector<host_tensor>(std::size_t length, data_family, random_stream&)> draw;
  std::vector<launch_inputs> hazards;
};

struct cell_plan {
  cell_key key;
  const architecture* arch = nullptr;
  std::shared_ptr<const op_definition> op;
  dtype input = dtype::f32;  // Of each variable, as it is scored.
  scoring_rules rules;
  trait_set traits;
  launch_options launch;

  elementwise_kernel kernel;  // Or else:
  tensor_plan tensors;

  bool can_be_exhaustive() const {
    return kernel && op->variables.size() == 1 && size_of(input) <= (op->samples_floats ? 2 : 4);
  }
};

using plan_list = std::vector<cell_plan>;

// Adds the plan and, where the result can saturate and the chip has a switch, its counterpart in the other mode.
void add_plan(plan_list& plans, cell_plan plan, bool can_saturate);

// One call of the API on tensors in the unified buffer.
struct tile {
  local_view result;
  local_view inputs[3];
  local_view scratch;
  std::int32_t count;
  int setting;
};
using tile_function = void (*)(const tile&);

struct tiled_call {
  tile_function function = nullptr;
  dtype source = dtype::f32;  // As the function takes it. A complex source is made of two inputs.
  dtype result = dtype::f32;
  int setting = 0;
  tile_function widen = nullptr;  // With `narrow`, runs a float function on bf16 data.
  tile_function narrow = nullptr;
};

struct variant {
  std::string name = "default";
  bool flushes = false;
  std::optional<std::array<double, 2>> domain;
  trait_set traits;
  bool bitwise = false;  // Floats are scored as the integers of their bits.
};

// Adds the cells of an element-wise function for one type.
void add_tiled(plan_list& plans, const architecture& arch, const op_definition& op, const variant& kind,
               const tiled_call& call);

std::string joined_variant(const std::string& first, const std::string& second);

}  // namespace ulpgate
