#include "validation/operator/experiment/scoring.h"

#include <fmt/format.h>

#include <algorithm>

#include "validation/criteria/assessor.h"
#include "validation/criteria/objections.h"
#include "validation/files/cell_text.h"
#include "validation/operator/experiment/cast_bias.h"
#include "validation/suite/suite.h"
#include "validation/tensors/stored_rows.h"

namespace ulpgate {
namespace {

// A kernel is taken to flush, or to saturate, if one of its instructions does.
scoring_task with_behaviour_of(const instruction_trace& trace, scoring_task task) {
  scoring_rules& rules = task.rules;
  for (const instruction& step : trace.steps) {
    if (is_integer(rules.result)) break;
    rules.flush = rules.flush || step.flush;
    rules.saturate = rules.saturate || (step.saturate && step.type == rules.result);
  }
  return task;
}

class output_scorer {
 public:
  output_scorer(const experiment& trial, const output_samples& samples, const operator_record& record)
      : trial_(trial),
        samples_(samples),
        task_(with_behaviour_of(trial.tested.trace(), samples.task)),
        criterion_(trial.criterion_of(samples.position, task_)),
        threads_(trial.options.full_depth ? trial.options.threads : 1),
        cell_(described(record)) {
    const dtype type = task_.rules.result;
    if (criterion_.by_standard) standards_.push_back(*criterion_.by_standard);
    reports_mixed_ = !is_integer(type) && (standards_.empty() || standards_[0].kind != standard_kind::mixed);
    if (reports_mixed_) standards_.push_back(standard_named("mixed", type, {}, {}));
    for (const standard& each : standards_) tallies_.emplace_back(each, type);
  }

  cell run() && {
    measure();
    trial_.describe(record());
    estimate_device();
    find_biased_casts();
    record().criterion = criterion_.own_text();
    if (std::ranges::any_of(criterion_.own, &limit::uses_stepwise_rule) && !is_integer(cell_.result))
      record().criterion += fmt::format(", for arithmetic in {}", name_of(trial_.working().for_result(cell_.result)));
    record().objections = objections_by(criterion_.own);
    if (reports_mixed_ && record().unwritten.empty()) {
      const std::optional<objection> found = objection_by_standard(standards_.size() - 1);
      record().mixed_tolerance = found ? "does not hold: " + found->cause : "holds";
    }
    return std::move(cell_);
  }

  std::vector<objection> judge() && {
    measure();
    return objections_by(criterion_.limits());
  }

 private:
  operator_record& record() { return cell_.record.value(); }

  std::vector<objection> objections_by(const std::vector<limit>& limits) const {
    std::vector<objection> all;
    for (const limit& each : limits) std::ranges::move(objections_to(cell_, each), std::back_inserter(all));
    if (const std::optional<objection> found = criterion_.by_standard ? objection_by_standard(0) : std::nullopt)
      all.push_back(*found);
    return all;
  }

  cell described(const operator_record& record) const {
    const scoring_rules& rules = task_.rules;
    trace_summary seen = summary_of(*trial_.tested.description().arch, trial_.tested.trace());
    if (rules.flush) seen.traits.insert(trait::flush);
    if (rules.saturate && !is_integer(rules.result)) seen.traits.insert(trait::saturation);
    return {.key = trial_.key_of(samples_.position),
            .grade = seen.grade,
            .exhaustive = samples_.exhaustive,
            .can_be_exhaustive = samples_.can_be_exhaustive,
            .inputs = samples_.variables,
            .result = rules.result,
            .reference = task_.reference->text(),
            .kind_of_reference = samples_.kind,
            .traits = seen.traits,
            .record = record};
  }

  measurement sweep_judged(const input_set& inputs, const subject& results, sweep_options options) {
    for (standard_tally& tally : tallies_) options.observers.push_back(tally.watch(inputs.count));
    return sweep_against(criterion_.limits(), {trial_.working(), samples_.allowances}, task_, inputs, results, options);
  }

  void measure() {
    std::uint64_t swept = 0;
    if (samples_.every_input) {
      const input_set all = every_input(task_.inputs[0]);
      cell_.measured = sweep_judged(all, samples_.every_input->results,
                                    {.threads = threads_, .includes_segment = samples_.every_input->includes_segment});
      swept = all.count;
    }
    const stored_rows rows =
        rows_of(samples_, samples_.results, {samples_.every_input ? samples_.every_input->repeated_rows : 0});
    measurement stored = sweep_judged(rows.inputs, rows.results, {.threads = threads_});
    locate(stored, samples_, rows, swept);
    cell_.measured.merge(stored);
  }

  void estimate_device() {
    std::size_t way = 0;
    for (const varied_results& varied : samples_.variations) {
      if (varied.variation.perturbed == perturbation::none) continue;
      const stored_rows rows = rows_of(samples_, varied.results, {});
      if (!record().spread) record().spread.emplace();
      record().spread.value().at(way++) =
          summarise(sweep(task_, rows.inputs, rows.results, {threads_}), cell_.result).ulps;
    }
  }

  void find_biased_casts() {
    if (!criterion_.uses_stepwise_rule()) return;
    const std::vector<std::string> casts = biased_casts(trial_.tested.trace(), task_, samples_);
    for (const limit& each : criterion_.limits()) {
      const auto assessed = std::ranges::find(cell_.measured.assessments, each.identity(), &assessment::limit);
      if (each.uses_stepwise_rule() && assessed != cell_.measured.assessments.end()) assessed->biased_casts = casts;
    }
  }

  std::optional<objection> objection_to_part(const standard& rule, const stored_rows& rows, const char* part) const {
    standard_tally tally(rule, cell_.result);
    measurement measured =
        sweep(task_, rows.inputs, rows.results, {.threads = 1, .observers = {tally.watch(rows.inputs.count)}});
    locate(measured, samples_, rows, 0);
    std::optional<objection> found = objection_by(tally.verdict(), cell_, measured);
    if (found) found->cause.insert(0, part);
    return found;
  }

  // The mixed standard lets a share of the results be wrong, and a short launch must not hide among long ones.
  std::optional<objection> objection_by_standard(std::size_t at) const {
    const standard& rule = standards_[at];
    std::optional<objection> found = objection_by(tallies_[at].verdict(), cell_, cell_.measured);
    if (tallies_[at].all_match() || rule.kind == standard_kind::isclose) return found;
    for (const std::vector<std::size_t>& rows : samples_.everyday_rows) {
      if (!found) found = objection_to_part(rule, rows_among(samples_, rows), "on everyday values, ");
    }
    for (const row_range rows : samples_.launches) {
      if (!found && rule.kind == standard_kind::mixed)
        found = objection_to_part(rule, rows_of(samples_, samples_.results, rows), "");
    }
    return found;
  }

  const experiment& trial_;
  const output_samples& samples_;
  scoring_task task_;
  criterion criterion_;
  unsigned threads_;
  cell cell_;
  std::vector<standard> standards_;  // The criterion's, and then the mixed one for its line in the report.
  std::vector<standard_tally> tallies_;
  bool reports_mixed_;
};

}  // namespace

cell score_output(const experiment& trial, const output_samples& samples, const operator_record& record) {
  return output_scorer(trial, samples, record).run();
}

std::vector<objection> objections_in(const experiment& trial, const output_samples& samples) {
  return output_scorer(trial, samples, {}).judge();
}

}  // namespace ulpgate
