// Two passes. The first scores everything and bounds each chunk's largest error. The second returns to the few chunks
// that could hold the worst element, and decides among their candidates in multiprecision.
#include "validation/sweep/sweep.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <utility>

#include "impl/numeric/float_environment.h"
#include "validation/score/regions.h"
#include "validation/score/shortcuts/runs.h"
#include "validation/sweep/digest.h"
#include "validation/sweep/host.h"

namespace ulpgate {
namespace {

constexpr std::size_t chunks_per_segment = segment_length / chunk_length;

class chunk_runner {
 public:
  chunk_runner(const scoring_task& task, const input_set& inputs, const subject& compute)
      : inputs_(inputs), compute_(compute) {
    const auto add_buffer = [&](dtype type) {
      const std::size_t bytes = std::min<std::uint64_t>(inputs.count, chunk_length) * size_of(type);
      return storage_.emplace_back(bytes / sizeof(cache_line) + 1).data();
    };
    for (const dtype type : task.inputs) buffers_.push_back(add_buffer(type));
    results_ = add_buffer(task.rules.result);
  }

  chunk run(std::uint64_t index) {
    const std::uint64_t first = index * chunk_length;
    const std::size_t count = std::min<std::uint64_t>(chunk_length, inputs_.count - first);
    const std::span<const void* const> filled(buffers_.data(), buffers_.size());
    inputs_.fill(first, count, buffers_);
    compute_(first, count, filled, results_);
    return {first, count, filled, results_, inputs_.consecutive};
  }

 private:
  struct alignas(64) cache_line {
    std::byte bytes[64];
  };
  const input_set& inputs_;
  const subject& compute_;
  std::vector<std::vector<cache_line>> storage_;
  std::vector<void*> buffers_;
  void* results_;
};

std::optional<value_range> finite_inputs_of(dtype type, const chunk& values) {
  const auto [low, high] =
      std::minmax({decode(type, values.first).high, decode(type, values.first + values.count - 1).high});
  const bool is_finite = std::isfinite(decode(type, values.first).high);
  return size_of(type) == 4 && is_finite ? std::optional(value_range{low, high}) : std::nullopt;
}

class worker {
 public:
  worker(const scoring_task& task, unit_of unit, const input_set& inputs, const subject& compute,
         std::vector<sweep_observer> observers)
      : runner(task, inputs, compute), scorer(task, unit), task_(task), observers_(std::move(observers)) {
    if (task.takes_shortcuts && inputs.consecutive && size_of(task.inputs[0]) >= 2 && unit == unit_of::result)
      runs_.emplace(task, scorer);
    if (task.scale || is_integer(task.rules.result)) return;
    observers_.push_back({[this](const scored_batch& batch) { find_regions(batch, total.regions); },
                          [this](const chunk_summary& summary) { return !find_regions(summary, total.regions); }});
  }
  worker(const worker&) = delete;
  worker& operator=(const worker&) = delete;

  error_bounds score(const chunk& values) {
    watching_.clear();
    if (!values.consecutive) {
      for (const sweep_observer& each : observers_) watching_.push_back(&each);
      return score_watched(values, total);
    }
    const std::uint64_t mismatches = total.counts[outcome::special_mismatch];
    const error_bounds bounds = runs_ ? runs_->score(values, total) : scorer.score(chunk_slice::all_of(values), total);
    const chunk_summary summary{.task = task_,
                                .first = values.first,
                                .count = values.count,
                                .most_ulp = bounds.rough_most(),
                                .has_mismatch = total.counts[outcome::special_mismatch] != mismatches,
                                .inputs = finite_inputs_of(task_.inputs[0], values)};
    for (const sweep_observer& each : observers_) {
      if (!each.needs_lanes || each.needs_lanes(summary)) watching_.push_back(&each);
    }
    if (!watching_.empty()) {
      measurement counted_already;
      score_watched(values, counted_already);
    }
    return bounds;
  }

  chunk_runner runner;
  batch_scorer scorer;
  measurement total;
  error_bounds largest;

 private:
  error_bounds score_watched(const chunk& values, measurement& counts) {
    if (watching_.empty()) return scorer.score(chunk_slice::all_of(values), counts);
    return scorer.score(chunk_slice::all_of(values), counts, [this](const scored_batch& batch) {
      for (const sweep_observer* each : watching_) each->sees(batch);
    });
  }

  const scoring_task& task_;
  std::optional<run_scorer> runs_;
  std::vector<sweep_observer> observers_;
  std::vector<const sweep_observer*> watching_;
};

measurement sweep_in(unit_of unit, const scoring_task& task, const input_set& inputs, const subject& compute,
                     const sweep_options& options) {
  const std::size_t chunks = (inputs.count + chunk_length - 1) / chunk_length;
  const std::size_t segments = (chunks + chunks_per_segment - 1) / chunks_per_segment;
  std::vector<precise_error> most(chunks, error_bounds{}.most);
  std::vector<double> error_sums(segments);  // Added in order, whichever thread found them.
  std::deque<worker> workers;
  const std::size_t threads = std::clamp<std::size_t>(segments, 1, thread_count(options.threads));
  while (workers.size() < threads) workers.emplace_back(task, unit, inputs, compute, options.observers);

  parallel_for(segments, threads, [&](std::size_t segment, unsigned thread) {
    if (segment % options.part.count != options.part.index) return;
    if (options.includes_segment && !options.includes_segment(segment * segment_length)) return;
    worker& mine = workers[thread];
    const std::uint64_t before = mine.total.count;
    for (std::size_t index = segment * chunks_per_segment; index < std::min(chunks, (segment + 1) * chunks_per_segment);
         ++index) {
      const chunk values = mine.runner.run(index);
      mine.total.count += values.count;
      mine.total.digest += hash_bytes(values.results, values.count * size_of(task.rules.result), index);
      const error_bounds bounds = mine.score(values);
      most[index] = bounds.most;
      mine.largest.include(bounds);
    }
    error_sums[segment] = std::exchange(mine.total.error_sum, 0);
    if (options.progress) options.progress(mine.total.count - before);
  });

  measurement total;
  error_bounds largest(0, 0);
  for (const worker& each : workers) {
    total.merge(each.total);
    largest.include(each.largest);
  }
  total.error_sum = std::accumulate(error_sums.begin(), error_sums.end(), 0.0);
  for (std::size_t index = 0; index < chunks; ++index) {
    if (may_be_worst(most[index], largest.least, total.worst))
      workers[0].scorer.find_worst(workers[0].runner.run(index), largest.least, total.worst);
  }
  return total;
}

}  // namespace

measurement sweep(const scoring_task& task, const input_set& inputs, const subject& compute,
                  const sweep_options& options) {
  const default_float_environment environment;
  measurement total = sweep_in(unit_of::result, task, inputs, compute, options);
  for (const outcome kind : counted_outcomes) {
    std::optional<element>& first = total.first[kind];
    if (!first) continue;
    const std::uint64_t index = first->index;
    first = score_precisely(task, unit_of::result, first->inputs, first->result);
    first->index = index;
  }
  if (task.scale)
    total.worst_scaled =
        sweep_in(unit_of::scale, task, inputs, compute,
                 {.threads = options.threads, .part = options.part, .includes_segment = options.includes_segment})
            .worst;
  return total;
}

}  // namespace ulpgate
