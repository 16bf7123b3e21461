// What the launches of a subject leave to be scored.
#pragma once

#include <map>

#include "validation/sweep/inputs.h"
#include "validation/tensors/reference.h"
#include "validation/tensors/subject.h"

namespace ulpgate {

struct row_range {
  std::uint64_t first = 0;
  std::uint64_t end = UINT64_MAX;
};

// Where some rows come from.
struct row_origin {
  std::string launch;       // Its shapes and data, or empty for the long launches of an element-wise operator.
  std::uint64_t index = 0;  // Of the first of them, within that launch.
  std::function<tensor_call()> call;  // Makes the launch's inputs again.
};

struct varied_results {
  launch_variation variation;
  std::vector<std::byte> results;  // For the first rows.
};

// Every 32-bit input of an element-wise subject. There are too many to store, so they run as they are scored.
struct full_sweep {
  subject results;
  std::function<bool(std::uint64_t first)> includes_segment;
  std::uint64_t repeated_rows = 0;  // The first so many stored rows are among its inputs, and are not scored twice.
};

// The results for one output, beside what its reference is computed from. A row is one result with its variables.
struct output_samples {
  std::size_t position = 0;  // Among the subject's outputs.
  reference_kind kind = reference_kind::formula;
  scoring_task task;
  std::vector<named_input> variables;
  std::shared_ptr<input_table> inputs;
  std::vector<std::byte> results;
  std::vector<double> allowances;               // For cancellation, where the reference is no formula.
  std::map<std::uint64_t, row_origin> origins;  // Each holds up to the next.
  std::vector<varied_results> variations;

  // A standard's share or mean must hold for each of these by itself too.
  std::vector<row_range> launches;  // For an element-wise subject: the results that changed with their place.
  std::vector<std::vector<std::size_t>> everyday_rows;

  bool can_be_exhaustive = false;
  bool exhaustive = false;
  std::optional<full_sweep> every_input;

  // Returns the rows that the launch's results take.
  row_range add_launch(const tensor_call& call, const expected_output& expected, row_origin origin);

  dtype result_type() const { return task.rules.result; }
  std::uint64_t result_bits(std::size_t row) const { return bits_at(result_type(), results.data(), row); }
};

// With no rows yet.
output_samples samples_for(const expected_output& expected, const scoring_rules& rules);

}  // namespace ulpgate
