#include "validation/operator/scoring.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "validation/check/standards.h"
#include "validation/gate/gate.h"
#include "validation/report/text.h"
#include "validation/suite/suite.h"

namespace ulpgate {
namespace {

// Those of the rows that have results.
measurement sweep_rows(const scoring_task& task, const output_samples& samples, const std::vector<std::byte>& results,
                       row_range rows, const sweep_options& options) {
  const std::size_t size = size_of(task.rules.result);
  const input_set all = inputs_from(samples.inputs);
  const auto fill = [&](std::uint64_t from, std::size_t count, std::span<void* const> inputs) {
    all.fill(rows.first + from, count, inputs);
  };
  const auto copy = [&](std::uint64_t from, std::size_t count, std::span<const void* const>, void* out) {
    std::memcpy(out, &results[(rows.first + from) * size], count * size);
  };
  return sweep(task, {std::min<std::uint64_t>(rows.end, results.size() / size) - rows.first, fill}, copy, options);
}

// Says in each element which launch it is from, and renumbers it from `new_first`.
void locate(measurement& measured, const output_samples& samples, std::uint64_t first_row, std::uint64_t new_first) {
  const auto place = [&](std::optional<element>& found) {
    if (!found) return;
    const std::uint64_t row = first_row + found->index;
    if (auto origin = samples.origins.upper_bound(row); origin != samples.origins.begin()) {
      --origin;
      found->note = origin->second.empty() || origin->second.starts_with("at index")
                        ? origin->second
                        : fmt::format("at index {} {}", row - origin->first, origin->second);
    }
    found->index += new_first;
  };
  place(measured.worst);
  place(measured.worst_scaled);
  std::ranges::for_each(measured.first.values, place);
}

// A contract replaces the default, which is the vendor's standard for floats and exactness for integers.
std::optional<standard> standard_for(const operator_options& options, dtype type) {
  const bool named = !options.standard.empty() || options.rtol || options.atol;
  if (is_integer(type) || (!named && (options.max_ulp || options.has_contract))) return {};
  return standard_named(!named                     ? "mixed"
                        : options.standard.empty() ? "isclose"
                                                   : options.standard,
                        type, options.rtol, options.atol);
}

// Adds up a standard's sums for each stretch, so that the threads' order does not matter.
class standard_tally {
 public:
  standard_tally(const standard& rule, dtype type) : rule_(rule), type_(type) {}

  void watch(sweep_options& options, std::uint64_t count) {
    const std::size_t first = parts_.size();
    parts_.resize(first + count / stretch_length + 1);
    // Smaller errors are inside the mixed standard's relative tolerance and below its cap.
    if (rule_.kind == standard_kind::mixed)
      options.observed_above = std::min(32.0, std::ldexp(rule_.rtol, format_of(type_).precision - 1));
    options.observer = [this, first](const scored_block& block) {
      // There is no other device here, so the ratios are against the correctly rounded results.
      std::vector<double> rounded;
      for (std::size_t lane = 0; rule_.kind == standard_kind::ratio && lane < block.count; ++lane)
        rounded.push_back(nearest_in(type_, block.exact[lane]));
      parts_[first + block.first / stretch_length].add(rule_, type_, block, rounded.empty() ? nullptr : rounded.data());
    };
  }

  standard_verdict verdict(std::uint64_t count) const {
    standard_sums total;
    for (const standard_sums& part : parts_) total.merge(part);
    total.count = static_cast<double>(count);
    return judge_by(rule_, type_, total);
  }

 private:
  standard rule_;
  dtype type_;
  std::vector<standard_sums> parts_;
};

void judge_in_ulps(cell& scored, const operator_options& options, bool has_standard) {
  operator_record& record = scored.record.value();
  limit allowed;
  allowed.counts.values.fill(any_count);
  allowed.counts[outcome::undecided] = 0;
  if (options.max_ulp || (!has_standard && !options.has_contract)) {
    const double most = options.max_ulp.value_or(0);
    const bool scaled = scored.measured.worst_scaled.has_value();
    (scaled ? allowed.max_scaled_ulp : allowed.max_ulp) = most;
    allowed.counts[outcome::special_mismatch] = 0;
    record.criterion =
        most == 0 ? "exact results"
                  : fmt::format("at most {} ULP{} and no special mismatch", most, scaled ? " of the scale" : "");
  }
  for (const failure& breach : breaches(scored, allowed))
    record.objections.push_back(breach.cause + (breach.input.empty() ? "" : ": " + breach.input));
}

// Empty if it passed.
std::string objection_to(const cell& scored, const measurement& measured, const standard_tally& tally) {
  const standard_verdict judged = tally.verdict(measured.count);
  if (judged.passed) return "";
  const std::optional<element>& special = measured.first[outcome::special_mismatch];
  const std::optional<element>& witness = special ? special : measured.worst;
  return judged.text +
         (witness ? fmt::format("; {} {}", special ? "the first:" : "the worst:", describe(scored, *witness)) : "");
}

// The mixed standard lets a share of the results be wrong, and a short launch must not hide among long ones.
std::string objection_to_a_part(const cell& scored, const scoring_task& task, const output_samples& samples,
                                const standard& rule) {
  for (const row_range rows : samples.judged_apart) {
    standard_tally tally(rule, task.rules.result);
    sweep_options options{.threads = 1};
    tally.watch(options, rows.end - rows.first);
    measurement part = sweep_rows(task, samples, samples.results, rows, options);
    locate(part, samples, rows.first, 0);
    if (std::string objection = objection_to(scored, part, tally); !objection.empty()) return objection;
  }
  return "";
}

}  // namespace

cell score_output(const experiment& plan, const output_samples& samples, cell blank) {
  const architecture& arch = *plan.op.arch;
  const instruction_trace& trace = plan.runner.trace();
  scoring_task task = samples.task;
  const dtype type = task.rules.result;
  trace_summary seen = summary_of(arch, trace);
  if (!is_integer(type)) {
    task.rules.flush = std::ranges::any_of(trace.steps, &instruction::flush);
    task.rules.saturate =
        std::ranges::any_of(trace.steps, [&](const instruction& step) { return step.saturate && step.type == type; });
    if (task.rules.flush) seen.traits.insert("flush");
    if (task.rules.saturate) seen.traits.insert("saturation");
  }
  cell scored{.key = blank.key,
              .grade = seen.grade,
              .exhaustive = samples.exhaustive,
              .can_be_exhaustive = samples.can_be_exhaustive,
              .result = type,
              .reference = task.reference->text(),
              .traits = {seen.traits.begin(), seen.traits.end()},
              .record = std::move(blank.record)};
  for (std::size_t at = 0; at < task.inputs.size(); ++at)
    scored.inputs.push_back({samples.variables[at], task.inputs[at]});

  const std::optional<standard> rule = standard_for(plan.options, type);
  standard_tally tally(rule.value_or(standard{}), type);
  sweep_options options{.threads = plan.options.full_depth ? plan.options.threads : 1};
  std::uint64_t swept = 0;
  if (samples.every_input) {
    const input_set all = every_input(task.inputs[0]);
    sweep_options whole = options;
    whole.includes_stretch = samples.includes_stretch;
    if (rule) tally.watch(whole, all.count);
    scored.measured = sweep(task, all, samples.every_input, whole);
    swept = all.count;
  }
  sweep_options watched = options;
  if (rule) tally.watch(watched, samples.inputs->size());
  measurement rows = sweep_rows(task, samples, samples.results, {samples.first_beyond_sweep}, watched);
  locate(rows, samples, samples.first_beyond_sweep, swept);
  scored.measured.merge(rows);

  if (plan.has_bounded_steps() && !samples.other_results.back().empty()) {
    auto& spread = scored.record.value().spread.emplace();
    for (std::size_t way = 0; way < spread.size(); ++way) {
      const measurement other = sweep_rows(task, samples, samples.other_results[way], {}, options);
      spread[way] = task.scale ? other.max_scaled_ulp() : other.max_ulp();
    }
  }
  judge_in_ulps(scored, plan.options, rule.has_value());
  if (!rule) return scored;

  operator_record& record = scored.record.value();
  record.criterion += record.criterion.empty() ? "" : ", and ";
  record.criterion += rule->kind == standard_kind::ratio
                          ? fmt::format("CANN L{} ratios against the correctly rounded results", rule->level)
                          : rule->title;
  std::string objection = objection_to(scored, scored.measured, tally);
  if (objection.empty() && rule->kind == standard_kind::mixed)
    objection = objection_to_a_part(scored, task, samples, *rule);
  if (!objection.empty()) record.objections.push_back(objection);
  return scored;
}

}  // namespace ulpgate
