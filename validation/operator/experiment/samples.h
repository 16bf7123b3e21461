// What the launches of an operator leave to be scored.
#pragma once

#include "validation/operator/experiment/experiment.h"

namespace ulpgate {

struct row_range {
  std::uint64_t first = 0;
  std::uint64_t end = UINT64_MAX;
};

// Where some rows come from.
struct row_origin {
  std::string launch;       // Its shapes and data, or empty for the long launches of an element-wise operator.
  std::uint64_t index = 0;  // Of the first of them, within that launch.
};

struct varied_results {
  launch_variation variation;
  std::vector<std::byte> results;  // For the first rows.
};

// The results for one output, beside what its reference is computed from.
struct output_samples {
  std::string output;
  scoring_task task;
  std::vector<std::string> variables;
  std::shared_ptr<input_table> inputs;
  std::vector<std::byte> results;
  std::vector<double> allowances;               // For cancellation, where the reference is no formula.
  std::map<std::uint64_t, row_origin> origins;  // From each of these rows on.
  std::vector<varied_results> variations;

  // A standard's share or mean must hold for these by themselves too.
  std::vector<row_range> launches;  // Or the results that changed with their place.
  std::vector<std::vector<std::size_t>> everyday_rows;

  bool can_be_exhaustive = false;
  bool exhaustive = false;
  // At full depth: the results for every 32-bit input in the segments that it includes. The sweep covers the first
  // rows.
  std::uint64_t first_beyond_sweep = 0;
  subject every_input;
  std::function<bool(std::uint64_t)> includes_segment;
};

// These add to `samples` as they go, so that what came before a fault can be scored.
bool is_elementwise(const experiment& plan);
void sample_elements(experiment& plan, std::vector<output_samples>& samples);
void sample_tensors(experiment& plan, const compiler& tools, std::vector<output_samples>& samples);

// Adds the means to sweep every 32-bit input in the range, and the rows of the segments that the range cuts.
void prepare_full_sweep(experiment& plan, std::span<const std::size_t> outputs, std::vector<output_samples>& samples);

// Writes the files of --save, from one launch.
void save_outputs(experiment& plan);

}  // namespace ulpgate
