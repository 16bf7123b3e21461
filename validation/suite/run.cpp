#include "validation/suite/run.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "impl/arch/table.h"
#include "validation/files/disk.h"
#include "validation/suite/measure.h"
#include "validation/suite/version.h"
#include "validation/sweep/digest.h"
#include "validation/sweep/host.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

// Cells that are measured together. Those of a sweep of all 2^32 inputs share the sweep, and take all threads and
// shards. The others share only their inputs, and take one thread of one shard.
struct cell_group {
  std::size_t number;
  std::vector<std::size_t> cells;
};

// How long a small cell takes, in inputs of a long sweep. Only the progress bar cares.
constexpr std::uint64_t small_cell_work = 1 << 24;

class suite_run {
 public:
  explicit suite_run(const run_options& options) : options_(options), plans_(plans_matching(options.filter)) {
    results& run = outcome_.measured;
    run = {std::string(version),
           std::string(source_hash) + options.capture,
           options.full_depth ? "full" : "quick",
           options.filter,
           options.part.index,
           options.part.count};
    run.unavailable = unavailable_within(options.filter);
    for (const architecture& arch : architectures) {
      const std::string id = std::to_string(arch.id);
      if (cell_filter{.archs = options.filter.archs}.matches({.arch = id}))
        run.archs.push_back({id, arch.product, arch.stand_in == 0 ? "" : std::to_string(arch.stand_in)});
    }
    std::string identity = to_json(run) + (options.takes_shortcuts ? "" : "no shortcuts\n");
    form_groups();
    if (!options.journal.empty()) {
      for (const limit& each : limits_) identity += each.identity() + "\n";
      outcome_.journal = options.journal / fmt::format("{:016x}", hash_bytes(identity.data(), identity.size(), 0));
    }
  }

  run_outcome finish() && {
    std::erase_if(small_, [&](const cell_group& work) { return resume(work); });
    std::erase_if(long_, [&](const cell_group& work) { return resume(work); });
    for (const cell_group& work : small_) total_work_ += work.cells.size() * small_cell_work;
    total_work_ += long_.size() * (std::uint64_t{1} << 32) / options_.part.count;

    parallel_for(small_.size(), options_.threads, [&](std::size_t at, unsigned) { measure_small(small_[at]); });
    for (const cell_group& work : long_) measure_long(work);
    return std::move(outcome_);
  }

 private:
  std::vector<cell>& cells() { return outcome_.measured.cells; }
  plan_options how() const { return {.full_depth = options_.full_depth, .takes_shortcuts = options_.takes_shortcuts}; }

  void form_groups() {
    std::vector<plan_identity> sweeps;
    std::map<cell_key, std::size_t> input_sets;
    for (const cell_plan* plan : plans_) {
      described_plan described = describe(*plan, options_.full_depth);
      const bool is_long = described.blank.exhaustive && size_of(plan->input) == 4;
      std::vector<cell_group>& list = is_long ? long_ : small_;
      const std::size_t position =
          is_long ? std::ranges::find(sweeps, described.identity) - sweeps.begin()
                  : input_sets.emplace(cell_key{plan->key.op, plan->key.variant, plan->key.dtype}, list.size())
                        .first->second;
      if (position == list.size()) list.push_back({small_.size() + long_.size()});
      if (sweeps.size() < long_.size()) sweeps.push_back(std::move(described.identity));
      list[position].cells.push_back(cells().size());
      const limit stated = options_.limits != nullptr ? options_.limits->limit_for(described.blank) : limit{};
      limits_.push_back(stated.by_maxima() == nullptr ? stated : limit{});
      cells().push_back(std::move(described.blank));
    }
    std::size_t turn = 0;
    for (cell_group& work : small_)
      std::erase_if(work.cells, [&](std::size_t) { return turn++ % options_.part.count != options_.part.index; });
    std::erase_if(small_, [](const cell_group& work) { return work.cells.empty(); });
    // The costly series come last in the suite; starting with them keeps the threads level at the end.
    std::ranges::reverse(small_);
  }

  void measure_small(const cell_group& work) {
    const cell& first = cells()[work.cells.front()];
    const auto samples =
        first.exhaustive || first.is_series ? nullptr : sample_inputs(*plans_[work.cells.front()], options_.full_depth);
    for (const std::size_t at : work.cells) {
      cells()[at].measured = measure_plan(*plans_[at], how(), samples, {&limits_[at], 1}, {.threads = 1});
      cells()[at].hazards = measure_hazards(*plans_[at]);
      advance(small_cell_work);
    }
    keep(work);
  }

  void measure_long(const cell_group& work) {
    std::vector<limit> limits;
    for (const std::size_t at : work.cells) limits.push_back(limits_[at]);
    const measurement shared =
        measure_plan(*plans_[work.cells.front()], how(), nullptr, limits,
                     {options_.threads, options_.part, [&](std::uint64_t done) { advance(done); }});
    for (const std::size_t at : work.cells) {
      cells()[at].measured = shared;
      std::erase_if(cells()[at].measured.assessments,
                    [&](const assessment& each) { return each.limit != limits_[at].identity(); });
      cells()[at].hazards = measure_hazards(*plans_[at]);
    }
    keep(work);
  }

  void advance(std::uint64_t work) {
    if (!options_.progress) return;
    const std::scoped_lock lock(progress_mutex_);
    done_work_ += work;
    options_.progress(std::min(1.0, static_cast<double>(done_work_) / static_cast<double>(total_work_)));
  }

  std::filesystem::path entry_of(const cell_group& work) const {
    return outcome_.journal / fmt::format("{}.json", work.number);
  }

  void keep(const cell_group& work) {
    if (outcome_.journal.empty()) return;
    results part;
    for (const std::size_t at : work.cells) part.cells.push_back(cells()[at]);
    replace_files({{entry_of(work), to_json(part, true)}});
  }

  // An entry that cannot be used is measured again.
  bool resume(const cell_group& work) {
    if (outcome_.journal.empty() || !std::filesystem::exists(entry_of(work))) return false;
    try {
      results part = read_results(entry_of(work));
      if (!std::ranges::equal(part.cells, work.cells, {}, &cell::key, [&](std::size_t at) { return cells()[at].key; }))
        return false;
      for (std::size_t at = 0; at < work.cells.size(); ++at) cells()[work.cells[at]] = std::move(part.cells[at]);
    } catch (const usage_error&) {
      return false;
    }
    outcome_.resumed_cells += work.cells.size();
    return true;
  }

  const run_options& options_;
  std::vector<const cell_plan*> plans_;
  std::vector<limit> limits_;  // By cell. One without a clause is not assessed.
  run_outcome outcome_;
  std::vector<cell_group> small_;
  std::vector<cell_group> long_;
  std::mutex progress_mutex_;
  std::uint64_t total_work_ = 0;
  std::uint64_t done_work_ = 0;
};

}  // namespace

run_outcome run_suite(const run_options& options) { return suite_run(options).finish(); }

}  // namespace ulpgate
