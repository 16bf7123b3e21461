// Samples an operator whose every result depends on the same place in each input.
//
// The inputs of the built-in ops go through it in long launches. Then some of them go through it again at lengths that
// straddle a block, a tile and the split among cores, and each result that differs from before is scored as well.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "validation/common/text.h"
#include "validation/operator/experiment/row_runner.h"
#include "validation/operator/experiment/samples.h"

namespace ulpgate {
namespace {

constexpr std::uint64_t shortest_swept_launch = 256;  // 2^32 inputs would take hours in shorter ones.
constexpr std::size_t fewest_everyday_rows = 100;
constexpr std::size_t everyday_period = 4093;  // A prime, so that no tile or core starts where another does.
// Beyond so many, a differing result is kept only if it is the lowest, the highest or the first NaN of its inputs.
constexpr std::size_t most_differing_results = 1 << 16;

class element_sampler {
 public:
  element_sampler(experiment& plan, std::vector<output_samples>& samples)
      : plan_(plan), samples_(samples), blank_(plan.call_for(0, probe_length)), rows_(plan) {
    for (const std::size_t at : plan.free_inputs) inputs_.push_back(&blank_.inputs[at]);
    for (std::size_t at = 0; at < blank_.outputs.size(); ++at) {
      const host_tensor& output = blank_.outputs[at];
      if (!plan.is_scored(output.name)) continue;
      scored_.push_back(at);
      pending_.push_back({output.name, plan.task_for(output, inputs_)});
      for (const host_tensor* input : inputs_) pending_.back().variables.push_back(input->name);
    }
  }

  void run() {
    draw_rows();
    run_all_rows();
    first_differing_ = table_->size();
    run_lengths();
    const std::vector<std::size_t> everyday =
        inputs_.size() == 1 ? rows_as_in_everyday_data() : std::vector<std::size_t>();
    for (output_samples& each : samples_) {
      each.first_beyond_sweep = first_differing_;
      if (differing_ != 0) each.launches.push_back({first_differing_, table_->size()});
      if (everyday.size() >= fewest_everyday_rows) each.everyday_rows = {everyday};
    }
    for (const launch_variation& variation : plan_.variations()) run_again(variation);
    if (!plan_.options.full_depth || samples_[0].exhaustive || !samples_[0].can_be_exhaustive) return;
    if (rows_.longest() >= shortest_swept_launch) return prepare_full_sweep(plan_, scored_, samples_);
    plan_.notes.push_back(
        fmt::format("the inputs were sampled, since all of them need a first --shape of at least {} elements",
                    shortest_swept_launch));
  }

 private:
  const std::vector<dtype>& types() const { return pending_[0].task.inputs; }

  void draw_rows() {
    input_table drawn(types());
    const bool single = inputs_.size() == 1;
    const std::size_t size = size_of(types()[0]);
    if (single && size <= 2) {
      for (std::uint64_t bits = 0; bits <= all_ones(types()[0]); ++bits) drawn.add_bits({&bits, 1});
    } else {
      add_crossed_specials(drawn);
      if (single && size == 4) {
        add_every_binade(drawn, 192);
      } else {
        add_random_rows(drawn, plan_.options.full_depth ? 1 << 18 : 1 << 14, rows_.scalars());
      }
    }
    std::vector<std::vector<std::uint64_t>> rows;
    for (std::size_t at = 0; at < drawn.size(); ++at) {
      std::vector<std::uint64_t>& row = rows.emplace_back(drawn.row(at));
      for (std::size_t column = 0; column < row.size(); ++column)
        row[column] = plan_.into_range(*inputs_[column], row[column]);
    }
    if (rows_.scalars() != 0)
      std::ranges::stable_sort(rows, [&](const auto& a, const auto& b) { return scalars_of(a) < scalars_of(b); });
    table_ = std::make_shared<input_table>(types());
    for (const std::vector<std::uint64_t>& row : rows) table_->add_bits(row);
    if (single) table_->sort_distinct();
    for (std::size_t column = 0; column < inputs_.size(); ++column)
      plan_.add_to_digest(
          {offset_by(table_->columns()[column], types()[column], 0), table_->size() * size_of(types()[column])});

    for (output_samples& each : pending_) {
      each.inputs = table_;
      each.can_be_exhaustive = single && size <= 4;
      each.exhaustive = each.can_be_exhaustive && size <= 2;
    }
    if (!single && rows_.scalars() == 0 && std::ranges::none_of(types(), is_integer)) search();
  }

  std::vector<std::uint64_t> scalars_of(const std::vector<std::uint64_t>& row) const {
    std::vector<std::uint64_t> values;
    for (std::size_t column = 0; column < row.size(); ++column) {
      if ((rows_.scalars() >> column & 1) != 0) values.push_back(row[column]);
    }
    return values;
  }

  void search() {
    for (std::size_t at = 0; at < scored_.size(); ++at) {
      if (is_integer(pending_[at].task.rules.result)) continue;
      add_search(
          *table_, pending_[at].task,
          [&](std::uint64_t, std::size_t count, std::span<const void* const> inputs, void* results) {
            rows_.run_for(scored_[at], count, inputs, results);
          },
          plan_.options.full_depth ? 32768 : 2048,
          [&](std::size_t column, std::uint64_t bits) { return plan_.into_range(*inputs_[column], bits) == bits; });
    }
  }

  // results_of(samples) is where each output's go.
  template <class Place>
  void run_table(std::vector<output_samples>& all, std::size_t count, const launch_variation& variation,
                 Place results_of) {
    std::vector<void*> places(blank_.outputs.size());
    for (std::size_t at = 0; at < scored_.size(); ++at) {
      results_of(all[at]).resize(count * size_of(all[at].task.rules.result));
      places[scored_[at]] = results_of(all[at]).data();
    }
    rows_.run(count, table_->columns(), places, variation);
  }

  void run_all_rows() {
    run_table(
        pending_, table_->size(), {}, [](output_samples & each) -> auto& { return each.results; });
    samples_ = pending_;
  }

  void run_again(const launch_variation& variation) {
    for (output_samples& each : samples_) each.variations.push_back({variation});
    run_table(
        samples_, first_differing_, variation,
        [](output_samples & each) -> auto& { return each.variations.back().results; });
  }

  // For one input. Each row is the next to a value that is drawn as CANN's standards draw theirs.
  std::vector<std::size_t> rows_as_in_everyday_data() const {
    const dtype type = types()[0];
    const value_range range = plan_.range_of(inputs_[0]->name).value_or(value_range{});
    std::vector<std::uint64_t> sorted(first_differing_);
    for (std::size_t row = 0; row < sorted.size(); ++row) sorted[row] = table_->bits(row, 0);
    random_stream random(9);
    std::vector<std::size_t> rows;
    for (std::size_t draw = 0; draw < 8192; ++draw) {
      const double centre = random.uniform(-5, 5);
      const double spread = draw % 2 == 0 ? 0 : random.uniform(0.1, 2);
      const double value = centre + spread * random.bell();
      const auto next = std::ranges::lower_bound(sorted, encode(type, value));
      if (range.contains(value) && next != sorted.end()) rows.push_back(next - sorted.begin());
    }
    return rows;
  }

  // Rows of one launch's scalars whose results would show a stale or shifted value, in random order.
  std::vector<std::size_t> telling_rows() const {
    const auto is_moderate = [](dtype type, std::uint64_t bits) {
      const double size = std::abs(decode(type, bits).high);
      return is_integer(type) || (size >= 0x1p-4 && size <= 8);
    };
    std::map<std::pair<int, std::vector<std::uint64_t>>, std::vector<std::size_t>> groups;  // By merit, then scalars.
    for (std::size_t at = 0; at < table_->size(); ++at) {
      const std::vector<std::uint64_t> row = table_->row(at);
      const dtype result = samples_[0].task.rules.result;
      int merit = std::isfinite(decode(result, bits_at(result, samples_[0].results.data(), at)).high) ? 2 : 0;
      merit += std::ranges::equal(types(), row, is_moderate) ? 1 : 0;
      groups[{merit, scalars_of(row)}].push_back(at);
    }
    const auto& best = std::ranges::max_element(groups, {}, [](const auto& group) {
                         return std::tuple(group.second.size() >= 16, group.first.first, group.second.size());
                       })->second;
    random_stream random(8);
    std::vector<std::size_t> picks(everyday_period);
    std::ranges::generate(picks, [&] { return best[random.below(best.size())]; });
    return picks;
  }

  void run_lengths() {
    picks_ = telling_rows();
    for (const int cores : plan_.core_counts) {
      for (std::size_t set = 0; set < plan_.shape_sets() && !plan_.has_open_shapes(); ++set) run_length(set, 0, cores);
      if (!plan_.has_open_shapes()) continue;
      const std::uint64_t size = size_of(inputs_[std::countr_one(rows_.scalars())]->type);
      const std::uint64_t block = block_bytes / size;
      const std::uint64_t repeat = repeat_bytes / size;
      for (const std::uint64_t length : std::set<std::uint64_t>{1, block - 1, block, block + 1, repeat + 1,
                                                                cores * block - 1, cores * block + 1, 4099})
        run_length(0, length, cores);
      // No tile is longer than half of the unified buffer, so each core has several here, and the longest load is one.
      run_length(0, cores * (plan_.op.arch->ub_bytes / 2 / size + block) + block + 1, cores);
      const std::uint64_t tile = std::max(plan_.runner.trace().longest_load / size, block);
      for (const std::uint64_t length : {tile - 1, tile, tile + 1, 2 * tile + 1, cores * tile, cores * tile + 1})
        run_length(0, length, cores);
    }
    if (differing_ != 0)
      plan_.notes.push_back(fmt::format("{} differed from what the same inputs gave at another place, first {}",
                                        counted(differing_, "result"), first_difference_));
  }

  template <class Bits>
  std::vector<std::byte> of_picks(dtype type, Bits bits_of_row) const {
    std::vector<std::byte> values(picks_.size() * size_of(type));
    for (std::size_t at = 0; at < picks_.size(); ++at) set_bits_at(type, values.data(), at, bits_of_row(picks_[at]));
    return values;
  }

  void run_length(std::size_t shape_set, std::uint64_t length, int cores) {
    operator_call_data call = plan_.call_for(shape_set, length);
    call.cores = cores;
    for (std::size_t column = 0; column < inputs_.size(); ++column) {
      fill_cyclically(call.inputs[plan_.free_inputs[column]],
                      of_picks(types()[column], [&](std::size_t row) { return table_->bits(row, column); }).data(),
                      picks_.size());
    }
    if (!plan_.try_to_run(call)) return;
    for (std::size_t at = 0; at < scored_.size(); ++at) {
      const host_tensor& output = call.outputs[scored_[at]];
      require_one_result_each(plan_, call, output);
      const std::vector<std::byte> before = of_picks(
          output.type, [&](std::size_t row) { return bits_at(output.type, samples_[at].results.data(), row); });
      for (std::uint64_t first = 0; first < output.values(); first += picks_.size()) {
        const std::size_t count = std::min<std::uint64_t>(picks_.size(), output.values() - first);
        const std::byte* now = offset_by(output.bytes.data(), output.type, first);
        if (std::memcmp(now, before.data(), count * size_of(output.type)) == 0) continue;
        for (std::size_t pick = 0; pick < count; ++pick) {
          if (bits_at(output.type, now, pick) != bits_at(output.type, before.data(), pick))
            add_differing(call, first + pick);
        }
      }
    }
  }

  // The errors of the results for one row are largest at the ends of their range.
  bool widens_results(const std::vector<std::uint64_t>& identity) {
    bool widens = false;
    for (std::size_t at = 0; at < scored_.size(); ++at) {
      const double result = decode(samples_[at].task.rules.result, identity[1 + at]).high;
      const auto [entry, is_new] =
          extremes_.try_emplace({identity[0], at, std::isnan(result)}, value_range::point(result));
      value_range& seen = entry->second;
      widens = widens || is_new || result < seen.low || result > seen.high;
      seen = {std::min(seen.low, result), std::max(seen.high, result)};
    }
    return widens;
  }

  // Each distinct pair of inputs and results is scored once.
  void add_differing(const operator_call_data& call, std::uint64_t index) {
    if (differing_++ == 0) first_difference_ = fmt::format("at index {} with {}", index, call.text());
    std::vector<std::uint64_t> identity{picks_[index % picks_.size()]};
    for (const std::size_t at : scored_)
      identity.push_back(bits_at(call.outputs[at].type, call.outputs[at].bytes.data(), index));
    if (seen_.size() < most_differing_results ? !seen_.insert(identity).second : !widens_results(identity)) return;
    for (std::size_t at = 0; at < scored_.size(); ++at) {
      const std::byte* result = reinterpret_cast<const std::byte*>(&identity[1 + at]);
      samples_[at].origins[table_->size()] = {"with " + call.text(), index};
      samples_[at].results.insert(samples_[at].results.end(), result, result + size_of(samples_[at].task.rules.result));
    }
    table_->add_bits(table_->row(identity[0]));
  }

  experiment& plan_;
  std::vector<output_samples>& samples_;
  std::vector<output_samples> pending_;  // Until they have results.
  operator_call_data blank_;
  row_runner rows_;
  std::vector<const host_tensor*> inputs_;
  std::vector<std::size_t> scored_;  // Positions among the outputs.
  std::shared_ptr<input_table> table_;
  std::vector<std::size_t> picks_;
  std::size_t first_differing_ = 0;
  std::uint64_t differing_ = 0;
  std::string first_difference_;
  std::set<std::vector<std::uint64_t>> seen_;
  std::map<std::tuple<std::uint64_t, std::size_t, bool>, value_range> extremes_;  // By row, output and being NaN.
};

}  // namespace

bool is_elementwise(const experiment& plan) {
  if (plan.free_inputs.empty() || !plan.options.goldens.empty() || plan.reference_file()) return false;
  const unsigned scalars = scalar_columns(plan, plan.call_for(0, probe_length));
  for (std::size_t set = 0; set < plan.shape_sets(); ++set) {
    const operator_call_data call = plan.call_for(set, probe_length);
    const std::uint64_t length = length_of(plan, call);
    for (std::size_t column = 0; column < plan.free_inputs.size(); ++column) {
      if (call.inputs[plan.free_inputs[column]].elements() != ((scalars >> column & 1) != 0 ? 1 : length)) return false;
    }
  }
  return true;
}

void sample_elements(experiment& plan, std::vector<output_samples>& samples) { element_sampler(plan, samples).run(); }

}  // namespace ulpgate
