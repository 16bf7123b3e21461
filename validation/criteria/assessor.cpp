#include "validation/criteria/assessor.h"

#include <algorithm>
#include <bit>
#include <deque>

#include "validation/score/units.h"

namespace ulpgate {
namespace {

// Leaves out a limit in ULPs of a scale, if there is no scale.
std::vector<const limit*> distinct_limits(std::span<const limit> limits, bool has_scale) {
  std::vector<const limit*> all;
  for (const limit& each : limits) {
    if (!each.clauses.empty() && (has_scale || !each.uses_scale()) &&
        std::ranges::count(all, each.identity(), &limit::identity) == 0)
      all.push_back(&each);
  }
  return all;
}

// The error over its allowance, in 8 bits, so that the witness does not depend on the last bits of a fast tier.
double excess_of(const known_error& error, const accuracy& allowed) {
  const auto ratio = [](value_range found, double most) { return found.high / std::max(most, 0x1p-200); };
  double excess = std::max(allowed.max_ulp ? ratio(error.ulp, *allowed.max_ulp) : 0,
                           allowed.max_scaled_ulp ? ratio(error.scaled_ulp, *allowed.max_scaled_ulp) : 0);
  if (allowed.stepwise)
    excess = std::min(ratio(error.ulp, error.stepwise_ulp), ratio(error.absolute, error.stepwise_absolute));
  if (allowed.max_abs_error)
    excess = std::min(excess == 0 ? HUGE_VAL : excess, ratio(error.absolute, *allowed.max_abs_error));
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(std::min(excess, 0x1p1000)) >> 45 << 45);
}

// Gathers rejected results by their kind and clause.
class breach_list {
 public:
  explicit breach_list(double near_zero) : near_zero_(near_zero) {}

  struct rejected_result {
    breach_kind kind;
    std::optional<std::size_t> clause;
    double position;
    double excess = 0;
    const known_error* error = nullptr;
  };

  // Results come in ascending order. `witness` is called only if this one is the worst so far.
  template <class Witness>
  void add(const rejected_result& result, Witness witness) {
    auto found = std::ranges::find_if(
        all, [&](const breach& each) { return each.kind == result.kind && each.clause == result.clause; });
    if (found == all.end())
      found =
          all.insert(all.end(), {.kind = result.kind, .clause = result.clause, .inputs = {near_zero_}, .excess = -1});
    ++found->count;
    found->inputs.add(value_range::point(result.position));
    if (result.excess > found->excess) {
      found->excess = result.excess;
      found->witness = witness();
    }
    if (result.error == nullptr) return;
    const auto raise = [](double& most, double value) { most = std::max(most, std::min(value, 0x1p1000)); };
    raise(found->max_ulp, result.error->ulp.high);
    raise(found->max_scaled_ulp, result.error->scaled_ulp.is_everything() ? 0 : result.error->scaled_ulp.high);
    raise(found->max_abs_error, result.error->absolute.high);
    raise(found->max_relative_error, result.error->absolute.high / result.error->place.result_magnitude.high);
  }

  template <class Witness>
  void add_inaccurate(const limit& allowed, std::optional<std::size_t> clause, double position,
                      const known_error& error, Witness witness) {
    add({breach_kind::inaccurate, clause, position, clause ? excess_of(error, allowed.clauses[*clause].allowed) : 0,
         &error},
        witness);
  }

  std::vector<breach> all;

 private:
  double near_zero_;
};

// Most chunks and batches are admitted whole. A lane is decided from the fast tiers' bounds, and where those leave it
// open, in multiprecision.
class assessor {
 public:
  assessor(const limit& allowed, const subject_knowledge& known, const scoring_task& task)
      : limit_(allowed), known_(known), task_(task), found_{allowed.identity()} {
    task_.inputs.resize(task.reference->variables().size());
    if (allowed.uses_stepwise_rule()) stepwise_.emplace(task_, known.working, known.row_allowances);
    sure_ulps_ = allowed.ulps_admitted_everywhere(stepwise_ ? stepwise_->rounding_ulps() : 0);
    uses_scale_ = allowed.uses_scale();
  }

  bool needs_lanes(const chunk_summary& summary) const {
    if (summary.has_mismatch) return true;
    if (summary.most_ulp < 0 || summary.most_ulp <= sure_ulps_) return false;
    if (!summary.inputs) return true;
    const value_range size = exact_magnitude_over(*task_.reference, *summary.inputs);
    known_error error{.place = {*summary.inputs, summary.inputs->magnitudes(), size, value_range::point(1)},
                      .ulp = {0, summary.most_ulp},
                      .absolute = {0, abs_error_bound(task_.rules.result, summary.most_ulp, size)}};
    if (stepwise_) admit_stepwise(error, stepwise_->allowance_throughout(*summary.inputs));
    return limit_.decide(error).verdict != ruling::admitted;
  }

  void see(const scored_batch& batch) {
    if (!batch.may_exceed(sure_ulps_)) return;
    batch_context context{batch, rejected_.own(near_zero_in(task_.inputs[0]))};
    if (stepwise_) context.allowances.emplace(*stepwise_, batch);
    if (uses_scale_) context.scales = scale_evaluators_.own(*task_.scale, task_.sines())(batch.inputs, batch.count);
    for (std::size_t lane = 0; lane < batch.count; ++lane) {
      if (std::isinf(batch.errors[lane])) {
        if (!batch.is_undecided(lane)) see_mismatch(context, lane);
      } else if (batch.errors[lane] != no_error && batch.ulp_error(lane).high > sure_ulps_) {
        see_error(context, lane);
      }
    }
  }

  assessment finish() {
    rejected_.for_each([&](const breach_list& rejected) {
      for (const breach& each : rejected.all) found_.add(each);
    });
    for (breach& each : found_.breaches) {
      const std::uint64_t index = each.witness.index;
      each.witness = score_precisely(task_, unit_of::result, each.witness.inputs, each.witness.result);
      each.witness.index = index;
    }
    return std::move(found_);
  }

 private:
  struct batch_context {
    const scored_batch& batch;
    breach_list& rejected;
    std::optional<stepwise_rule::batch_allowances> allowances;
    reference::ball_array scales;

    auto witness_at(std::size_t lane) const {
      return [this, lane] { return element{batch.first + lane, batch.input_bits(lane), batch.result_bits(lane)}; };
    }
  };

  double position_of(const scored_batch& batch, std::size_t lane) const {
    return known_.row_extents.empty() ? batch.position(lane) : known_.row_extents[batch.first + lane].largest_magnitude;
  }

  scope place_of(const scored_batch& batch, std::size_t lane, value_range exact_magnitude) const {
    if (!known_.row_extents.empty()) {
      const tensor_extent& extent = known_.row_extents[batch.first + lane];
      return {.input_magnitude = value_range::point(extent.largest_magnitude),
              .result_magnitude = exact_magnitude,
              .length = value_range::point(extent.length)};
    }
    return {.input = value_range::point(batch.inputs[0].value[lane]),
            .input_magnitude = value_range::point(batch.input_magnitude(lane)),
            .result_magnitude = exact_magnitude,
            .length = value_range::point(1)};
  }

  void admit_stepwise(known_error& error, double cancellation) const {
    error.stepwise_ulp = stepwise_.value().rounding_ulps();
    error.stepwise_absolute = std::max(stepwise_.value().underflow_allowance(), cancellation);
  }

  value_range scaled_error(const batch_context& context, std::size_t lane, value_range absolute) const {
    const double scale = std::abs(context.scales.value[lane]);
    const double margin = context.scales.radius != nullptr ? 2 * context.scales.radius[lane] : 0;
    if (!(scale + margin < 0x1p900)) return {0, HUGE_VAL};
    const dtype type = task_.rules.result;
    return {absolute.low / unit_at(type, scale + margin), absolute.high / unit_at(type, std::max(scale - margin, 0.0))};
  }

  bool is_in_device_band(const scored_batch& batch, std::size_t lane) const {
    return known_.is_in_device_band && known_.is_in_device_band(batch, lane);
  }

  void see_mismatch(batch_context& context, std::size_t lane) const {
    const scored_batch& batch = context.batch;
    const double exact = batch.exact[lane];
    const scope place = place_of(batch, lane, value_range::point(std::isnan(exact) ? HUGE_VAL : std::abs(exact)));
    const std::optional<std::size_t> by_accuracy = limit_.decide({.place = place}).clause;
    const bool is_stepwise = by_accuracy && limit_.clauses[*by_accuracy].allowed.stepwise;
    if (is_stepwise && stepwise_.value().rounds_across_overflow(batch.results[lane], exact)) return;
    if (limit_.admits_device_band && is_in_device_band(batch, lane)) return;
    context.rejected.add({breach_kind::special_mismatch, limit_.clause_for_mismatch(place), position_of(batch, lane)},
                         context.witness_at(lane));
  }

  void see_error(batch_context& context, std::size_t lane) const {
    const scored_batch& batch = context.batch;
    known_error error{.place = place_of(batch, lane, batch.exact_magnitude(lane)),
                      .ulp = batch.ulp_error(lane),
                      .absolute = batch.abs_error(lane)};
    if (uses_scale_) error.scaled_ulp = scaled_error(context, lane, error.absolute);
    // The scales are worked out only for a batch that needs them.
    const bool has_scales = context.allowances && context.allowances->are_known();
    if (stepwise_) admit_stepwise(error, has_scales ? context.allowances->at(lane) : 0);
    decision decided = limit_.decide(error);
    if (decided.verdict != ruling::admitted && context.allowances && !has_scales) {
      admit_stepwise(error, context.allowances->at(lane));
      decided = limit_.decide(error);
    }
    if (decided.verdict == ruling::open) decided = decide_precisely(batch, lane, error);
    if (decided.verdict == ruling::admitted) return;
    if (decided.clause) {
      const clause& broken = limit_.clauses[*decided.clause];
      if (broken.allowed.stepwise && stepwise_.value().crosses_jump(batch, lane, error.stepwise_absolute)) return;
      if (limit_.admits_device_band && !broken.device_ulp && is_in_device_band(batch, lane)) return;
    }
    context.rejected.add_inaccurate(limit_, decided.clause, position_of(batch, lane), error, context.witness_at(lane));
  }

  decision decide_precisely(const scored_batch& batch, std::size_t lane, known_error& error) const {
    const std::vector<std::uint64_t> inputs = batch.input_bits(lane);
    const std::uint64_t result = batch.result_bits(lane);
    // Try double intervals first. They recognise exact results and ties, which are too common for multiprecision.
    const error_bounds bounds = score_result(task_, unit_of::result, inputs, result).error;
    error.ulp = {bounds.rough_least(), bounds.rough_most()};
    if (error.ulp.high == 0) error.absolute = error.scaled_ulp = error.ulp;
    if (const decision decided = limit_.decide(error); decided.verdict != ruling::open) return decided;
    error.take(score_precisely(task_, unit_of::result, inputs, result), task_.rules.result);
    if (uses_scale_)
      error.scaled_ulp =
          value_range::point(measurement::error_of(score_precisely(task_, unit_of::scale, inputs, result)));
    return limit_.decide(error);
  }

  const limit& limit_;
  const subject_knowledge& known_;
  scoring_task task_;  // Without the columns that are no variables of the reference.
  std::optional<stepwise_rule> stepwise_;
  double sure_ulps_;
  bool uses_scale_;
  per_thread<reference::array_evaluator> scale_evaluators_;
  per_thread<breach_list> rejected_;
  assessment found_;
};

}  // namespace

measurement sweep_against(std::span<const limit> limits, const subject_knowledge& known, const scoring_task& task,
                          const input_set& inputs, const subject& compute, sweep_options options) {
  std::deque<assessor> assessors;
  for (const limit* each : distinct_limits(limits, task.scale != nullptr)) {
    assessor& added = assessors.emplace_back(*each, known, task);
    options.observers.push_back({[&added](const scored_batch& batch) { added.see(batch); },
                                 [&added](const chunk_summary& summary) { return added.needs_lanes(summary); }});
  }
  measurement measured = sweep(task, inputs, compute, options);
  for (assessor& each : assessors) measured.assessments.push_back(each.finish());
  return measured;
}

}  // namespace ulpgate
