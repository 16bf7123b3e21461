#include "validation/suite/measure.h"

#include "validation/criteria/assessor.h"
#include "validation/suite/launch_search.h"

namespace ulpgate {
namespace {

void add_hard_cases(input_table& table, const op_definition& op) {
  const dtype type = table.types()[0];
  for (const std::vector<double>& values : op.hard_cases) {
    table.add_values(values);
    std::vector<std::uint64_t> tuple = table.row(table.size() - 1);
    const std::uint64_t centre = tuple[0];
    for (const int distance : {-2, -1, 1, 2}) {
      tuple[0] = (centre + distance) & all_ones(type);
      table.add_bits(tuple);
    }
  }
}

}  // namespace

std::shared_ptr<const input_table> sample_inputs(const cell_plan& plan, bool full_depth) {
  const op_definition& op = *plan.op;
  auto table = std::make_shared<input_table>(std::vector(op.variables.size(), plan.input));
  add_crossed_specials(*table);
  add_hard_cases(*table, op);
  if (op.variables.size() == 1 && size_of(plan.input) <= 4) {
    add_every_binade(*table, full_depth && op.samples_floats ? 2048 : 192);
    table->sort_distinct();
    return table;
  }
  // Wide integers, and errors against a scale, need multiprecision far more often.
  const std::size_t rows = (is_integer(plan.input) ? 4096 : op.scale.empty() ? 16384 : 8192) * (full_depth ? 16 : 1);
  add_random_rows(*table, op.add_samples != nullptr ? rows / 4 : rows, op.scalar_inputs);
  if (op.add_samples != nullptr) op.add_samples(*table, rows - rows / 4);
  return table;
}

measurement measure_plan(const cell_plan& plan, plan_options how, std::shared_ptr<const input_table> samples,
                         std::span<const limit> limits, const sweep_options& options) {
  if (!plan.kernel) {
    launch_record record(plan);
    search_launches(plan.tensors, search_passes(how.full_depth), record);
    return record.measure(limits);
  }
  scoring_task task = task_of(plan);
  task.takes_shortcuts = how.takes_shortcuts;
  const subject compute = subject_of(plan);
  if (task.scale) {
    auto searched = std::make_shared<input_table>(*samples);
    add_search(*searched, task, compute, how.full_depth ? 32768 : 2048);
    samples = searched;
  }
  const dtype working = is_integer(plan.input) ? dtype::f32 : plan.input;
  return sweep_against(limits, {{working, working}}, task, samples ? inputs_from(samples) : every_input(plan.input),
                       compute, options);
}

std::vector<element> measure_hazards(const cell_plan& plan) {
  std::vector<element> shown;
  for (const launch_inputs& inputs : plan.tensors.hazards) {
    launch_record record(plan);
    shown.push_back(record.score(record.add(inputs).first, unit_of::result));
  }
  for (const hazard& known : plan.op->hazards) {
    if (!known.types.has(plan.input)) continue;
    const scoring_task task = task_of(plan);
    input_table table(task.inputs);
    table.add_values(known.inputs);
    shown.push_back(
        score_precisely(task, unit_of::result, table.row(0), table.run(subject_of(plan), task.rules.result)[0]));
    shown.back().note = known.note;
  }
  return shown;
}

}  // namespace ulpgate
