#include "validation/operator/sampling/elementwise.h"

#include <fmt/format.h>

#include <algorithm>

#include "validation/operator/sampling/element_inputs.h"
#include "validation/operator/sampling/full_sweep.h"
#include "validation/operator/sampling/length_test.h"
#include "validation/operator/sampling/row_runner.h"

namespace ulpgate {
namespace {

constexpr std::uint64_t shortest_swept_launch = 256;  // 2^32 inputs would take hours in shorter ones.
constexpr std::size_t fewest_everyday_rows = 100;

// For each output that is scored, with the free inputs as the variables.
std::vector<output_samples> blank_samples(const experiment& trial) {
  expected_output expected;
  std::vector<std::string> names;
  std::vector<dtype> types;
  for (std::size_t column = 0; column < trial.space.free_inputs().size(); ++column) {
    const host_tensor& input = trial.space.free_input(column);
    expected.variables.push_back({names.emplace_back(input.name), types.emplace_back(input.type)});
  }
  const std::vector<host_tensor>& outputs = trial.tested.description().outputs;
  std::vector<output_samples> samples;
  for (; expected.position < outputs.size(); ++expected.position) {
    if (!trial.options.scores(outputs[expected.position].name)) continue;
    expected.formulas = trial.reference.formulas_for(expected.position, names);
    samples.push_back(trial.samples_for(expected, types));
  }
  return samples;
}

// Adds neighbours of the rows where this output's errors are largest.
void search(const experiment& trial, row_runner& rows, const output_samples& samples) {
  const subject compute = [&](std::uint64_t, std::size_t count, std::span<const void* const> inputs, void* results) {
    rows.run_for(samples.position, count, inputs, results);
  };
  const auto is_in_range = [&](std::size_t column, std::uint64_t bits) {
    return trial.space.into_range(trial.space.free_input(column), bits) == bits;
  };
  add_search(*samples.inputs, samples.task, compute, trial.options.full_depth ? 32768 : 2048, is_in_range);
}

// Gives all the samples one table of inputs.
void choose_inputs(experiment& trial, row_runner& rows, std::vector<output_samples>& samples) {
  const std::vector<dtype>& types = samples[0].task.inputs;
  const auto table = std::make_shared<input_table>(draw_rows(trial, types, rows.scalars()));
  for (std::size_t column = 0; column < types.size(); ++column)
    trial.add_to_digest(
        {static_cast<const std::byte*>(table->columns()[column]), table->size() * size_of(types[column])});

  const bool is_lone = types.size() == 1;
  const bool is_searched = !is_lone && rows.scalars() == 0 && std::ranges::none_of(types, is_integer);
  for (output_samples& each : samples) {
    each.inputs = table;
    each.can_be_exhaustive = is_lone && size_of(types[0]) <= 4;
    each.exhaustive = is_lone && size_of(types[0]) <= 2;
    if (is_searched && !is_integer(each.result_type())) search(trial, rows, each);
  }
}

// Runs the first `count` rows. A varied launch's results are kept beside the plain one's.
void run_rows(const experiment& trial, row_runner& rows, std::vector<output_samples>& samples, std::size_t count,
              const launch_variation& variation) {
  std::vector<void*> places(trial.tested.description().outputs.size());
  for (output_samples& each : samples) {
    if (!variation.is_plain()) each.variations.push_back({variation});
    std::vector<std::byte>& results = variation.is_plain() ? each.results : each.variations.back().results;
    results.resize(count * size_of(each.result_type()));
    places[each.position] = results.data();
  }
  rows.run(count, samples[0].inputs->columns(), places, variation);
}

// The rows from `drawn_rows` on are those whose results changed with their place.
void mark_parts(const experiment& trial, std::vector<output_samples>& samples, std::size_t drawn_rows) {
  const input_table& table = *samples[0].inputs;
  const value_range range = trial.space.range_of(samples[0].variables[0].name).value_or(value_range{});
  const std::vector<std::size_t> everyday =
      table.types().size() == 1 ? everyday_rows(table, drawn_rows, range) : std::vector<std::size_t>();
  for (output_samples& each : samples) {
    if (table.size() > drawn_rows) each.launches.push_back({drawn_rows, table.size()});
    if (everyday.size() >= fewest_everyday_rows) each.everyday_rows = {everyday};
  }
}

}  // namespace

bool is_elementwise(const experiment& trial) {
  if (trial.space.free_inputs().empty() || !trial.reference.is_elementwise()) return false;
  if (trial.space.has_open_shapes() && longest_row_launch(trial) == 0) return false;
  const unsigned scalars = scalar_columns(trial, trial.space.call_for(0, probe_length));
  for (std::size_t set = 0; set < trial.space.shape_sets(); ++set) {
    const tensor_call call = trial.space.call_for(set, probe_length);
    const std::uint64_t length = length_of(trial, call);
    for (std::size_t column = 0; column < trial.space.free_inputs().size(); ++column) {
      if (call.inputs[trial.space.free_inputs()[column]].elements() != (is_scalar_column(scalars, column) ? 1 : length))
        return false;
    }
  }
  return true;
}

void sample_elements(experiment& trial, std::vector<output_samples>& samples) {
  row_runner rows(trial);
  std::vector<output_samples> pending = blank_samples(trial);
  choose_inputs(trial, rows, pending);
  const std::size_t drawn_rows = pending[0].inputs->size();
  run_rows(trial, rows, pending, drawn_rows, {});
  samples = std::move(pending);

  test_lengths(trial, rows.scalars(), samples);
  mark_parts(trial, samples, drawn_rows);
  for (const launch_variation& variation : trial.variations()) run_rows(trial, rows, samples, drawn_rows, variation);

  if (!trial.options.full_depth || trial.first_fault || samples[0].exhaustive || !samples[0].can_be_exhaustive) return;
  if (rows.longest() >= shortest_swept_launch) return prepare_full_sweep(trial, samples, drawn_rows);
  trial.notes.push_back(
      fmt::format("the inputs were sampled, since all of them need a first --shape of at least {} elements",
                  shortest_swept_launch));
}

}  // namespace ulpgate
