#include "validation/operator/sampling/length_test.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <set>

#include "validation/common/text.h"
#include "validation/operator/experiment/further_launches.h"
#include "validation/operator/sampling/row_runner.h"
#include "validation/operator/search/extreme_shapes.h"
#include "validation/operator/search/shape_search.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

constexpr std::size_t pattern_length = 4093;  // A prime, so that no tile or core starts where another does.

// The rows that a launch repeats, in random order. They share their scalars. A stale or shifted value shows best among
// finite results of moderate inputs, so those are preferred.
std::vector<std::size_t> pattern_of_rows(const output_samples& samples, unsigned scalars) {
  const auto is_moderate = [](dtype type, std::uint64_t bits) {
    const double size = std::abs(decode(type, bits).high);
    return is_integer(type) || (size >= 0x1p-4 && size <= 8);
  };

  struct group_key {
    bool has_finite_result;
    bool has_moderate_inputs;
    std::vector<std::uint64_t> scalars;
    auto operator<=>(const group_key&) const = default;
  };
  const input_table& table = *samples.inputs;
  std::map<group_key, std::vector<std::size_t>> groups;
  for (std::size_t at = 0; at < table.size(); ++at) {
    const std::vector<std::uint64_t> row = table.row(at);
    const group_key key{.has_finite_result = std::isfinite(decode(samples.result_type(), samples.result_bits(at)).high),
                        .has_moderate_inputs = std::ranges::equal(table.types(), row, is_moderate),
                        .scalars = scalars_of(row, scalars)};
    groups[key].push_back(at);
  }
  const auto preference = [](const auto& group) {
    const auto& [key, rows] = group;
    return std::tuple(rows.size() >= 16, key.has_finite_result, key.has_moderate_inputs, rows.size());
  };
  const std::vector<std::size_t>& best = std::ranges::max_element(groups, {}, preference)->second;
  random_stream random(8);
  std::vector<std::size_t> pattern(pattern_length);
  std::ranges::generate(pattern, [&] { return best[random.below(best.size())]; });
  return pattern;
}

// The rows whose values are all special, apart from the scalars, which are those of the row `like`.
std::vector<std::size_t> special_rows(const input_table& table, unsigned scalars, std::size_t like) {
  std::vector<std::size_t> rows(table.size());
  std::iota(rows.begin(), rows.end(), 0);
  for (std::size_t column = 0; column < table.types().size(); ++column) {
    const std::vector<std::uint64_t> wanted =
        is_scalar_column(scalars, column) ? std::vector{table.bits(like, column)} : special_bits(table.types()[column]);
    std::erase_if(rows, [&](std::size_t row) { return std::ranges::count(wanted, table.bits(row, column)) == 0; });
  }
  return rows;
}

// Decides which differing results are scored. At first that is each distinct one. A broken kernel can give millions,
// so later it is only a row's lowest, highest and first NaN, among which is its largest error.
class result_filter {
 public:
  // `results` has the bits of each output.
  bool admits(std::size_t row, const std::vector<std::uint64_t>& results, const std::vector<output_samples>& samples) {
    if (seen_.size() < most_distinct) return seen_.emplace(row, results).second;
    bool widens = false;
    for (std::size_t at = 0; at < samples.size(); ++at) {
      const double result = decode(samples[at].result_type(), results[at]).high;
      const auto [entry, is_new] = extremes_.try_emplace({row, at, std::isnan(result)}, value_range::point(result));
      value_range& seen = entry->second;
      widens = widens || is_new || result < seen.low || result > seen.high;
      seen = {std::min(seen.low, result), std::max(seen.high, result)};
    }
    return widens;
  }

 private:
  static constexpr std::size_t most_distinct = 1 << 16;

  std::set<std::pair<std::size_t, std::vector<std::uint64_t>>> seen_;
  std::map<std::tuple<std::size_t, std::size_t, bool>, value_range> extremes_;  // By row, output and being NaN.
};

// Rows that a launch repeats, with their inputs and known results as the tensors hold them.
struct row_pattern {
  std::vector<std::size_t> rows;
  std::vector<std::vector<std::byte>> inputs;
  std::vector<std::vector<std::byte>> results;  // For each of the samples.
};

row_pattern pattern_from(std::vector<std::size_t> rows, const std::vector<output_samples>& samples) {
  const auto gathered = [&](dtype type, const auto& bits_of_row) {
    std::vector<std::byte> values(rows.size() * size_of(type));
    for (std::size_t at = 0; at < rows.size(); ++at) set_bits_at(type, values.data(), at, bits_of_row(rows[at]));
    return values;
  };
  const input_table& table = *samples[0].inputs;
  row_pattern pattern;
  for (std::size_t column = 0; column < table.types().size(); ++column)
    pattern.inputs.push_back(gathered(table.types()[column], [&](std::size_t row) { return table.bits(row, column); }));
  for (const output_samples& each : samples)
    pattern.results.push_back(gathered(each.result_type(), [&](std::size_t row) { return each.result_bits(row); }));
  pattern.rows = std::move(rows);
  return pattern;
}

tensor_call filled_call(const input_space& space, const call_shapes& shapes, const row_pattern& pattern) {
  tensor_call call = space.call_for(shapes);
  for (std::size_t column = 0; column < pattern.inputs.size(); ++column)
    fill_cyclically(call.inputs[space.free_inputs()[column]], pattern.inputs[column].data(), pattern.rows.size());
  return call;
}

class length_test {
  using shared_pattern = std::shared_ptr<const row_pattern>;

 public:
  length_test(experiment& trial, unsigned scalars, std::vector<output_samples>& samples)
      : trial_(trial),
        samples_(samples),
        table_(*samples[0].inputs),
        scalars_(scalars),
        further_(trial, std::bind_front(&length_test::add_launch, this)),
        moderate_(std::make_shared<row_pattern>(pattern_from(pattern_of_rows(samples[0], scalars), samples))),
        special_rows_(special_rows(table_, scalars, moderate_->rows[0])),
        value_bytes_(size_of(table_.types()[std::countr_one(scalars)])) {}

  void run() {
    const input_space& space = trial_.space;
    for (const int cores : space.core_counts()) {
      if (space.has_open_shapes()) {
        run_around_boundaries(cores);
      } else {
        for (std::size_t set = 0; set < space.shape_sets(); ++set)
          run_pattern(space.same_shapes(set, cores, {}), moderate_);
      }
    }
    for (std::size_t set = 0; set < space.shape_sets(); ++set) run_special_tails(set);
    if (space.has_open_shapes()) run_searched_shapes();
    run_extreme_shapes(trial_, further_);
    if (differing_ != 0)
      trial_.notes.push_back(fmt::format("{} differed from what the same inputs gave at another place, first {}",
                                         counted(differing_, "result"), first_difference_));
  }

 private:
  void run_around_boundaries(int cores) {
    const auto run_length = [&](std::uint64_t length) {
      run_pattern(trial_.space.same_shapes(0, cores, {length}), moderate_);
    };
    const std::uint64_t size = value_bytes_;
    const std::uint64_t block = block_bytes / size;
    const std::uint64_t repeat = repeat_bytes / size;
    for (const std::uint64_t length : std::set<std::uint64_t>{1, block - 1, block, block + 1, repeat + 1,
                                                              cores * block - 1, cores * block + 1, 4099})
      run_length(length);
    // No tile is longer than half of the unified buffer, so each core has several here. The longest load
    // then shows the length of one.
    run_length(cores * (trial_.tested.description().arch->ub_bytes / 2 / size + block) + block + 1);
    const std::uint64_t tile = std::max(trial_.tested.trace().longest_load / size, block);
    for (const std::uint64_t length : {tile - 1, tile, tile + 1, 2 * tile + 1, cores * tile, cores * tile + 1})
      run_length(length);
  }

  // A tail is often scalar code, with its own idea of a NaN. So the special rows take turns at its end.
  void run_special_tails(std::size_t shape_set) {
    constexpr std::uint64_t longest = 1 << 16;
    const std::size_t most_turns = trial_.options.full_depth ? 640 : 64;
    const call_shapes shapes = trial_.space.same_shapes(shape_set, trial_.space.core_counts()[0],
                                                        {(repeat_bytes + 2 * block_bytes) / value_bytes_ - 1});
    if (special_rows_.empty() || !plan_call(trial_, shapes).is_accepted()) return;
    if (length_of(trial_, trial_.space.outline_for(shapes)) > longest)
      return trial_.covered.leave_out("special values in the tail of a long --shape");
    std::vector<std::size_t> rows = special_rows_;
    const std::size_t step = (rows.size() + most_turns - 1) / most_turns;
    for (std::size_t turned = 0; turned < rows.size(); turned += step) {
      if (!run_pattern(shapes, std::make_shared<row_pattern>(pattern_from(rows, samples_)))) return;
      std::rotate(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(step), rows.end());
    }
    trial_.covered.has_special_values = true;
  }

  void run_searched_shapes() {
    const accepted_shapes accepted(trial_);
    search_shapes(trial_, accepted, {.longest = 1 << 22, .work = 1 << 25}, [&](const call_shapes& shapes) {
      if (has_one_result_for_each_row(shapes)) {
        run_pattern(shapes, moderate_);
      } else {
        further_.run_everyday(shapes);
      }
    });
  }

  bool has_one_result_for_each_row(const call_shapes& shapes) const {
    const std::vector<std::uint64_t> counts = plan_call(trial_, shapes).output_elements;
    const tensor_call outline = trial_.space.outline_for(shapes);
    const std::uint64_t length = length_of(trial_, outline);
    for (std::size_t column = 0; column < shapes.inputs.size(); ++column) {
      if (outline.inputs[trial_.space.free_inputs()[column]].elements() !=
          (is_scalar_column(scalars_, column) ? 1 : length))
        return false;
    }
    return counts.empty() ||
           std::ranges::all_of(samples_, [&](const output_samples& each) { return counts[each.position] == length; });
  }

  // The samples share their rows, so each gets the launch, and it does so once.
  void add_launch(const tensor_call& call, const expected_output& expected, const row_origin& origin) {
    const auto fits = [&](const output_samples& each) {
      return call.outputs[each.position].values() == call.outputs[expected.position].values();
    };
    if (const std::pair place(origin.launch, origin.index); std::exchange(last_added_, place) == place) return;
    if (!std::ranges::all_of(samples_, fits))
      throw usage_error("with {}, the results are wrong and the outputs differ in size; give a C++ --reference",
                        call.text());
    for (output_samples& each : samples_) {
      const std::vector<std::byte>& results = call.outputs[each.position].bytes;
      each.origins[table_.size()] = origin;
      each.results.insert(each.results.end(), results.begin(), results.end());
    }
    std::vector<std::vector<std::byte>> columns;
    for (const std::size_t at : trial_.space.free_inputs()) columns.push_back(expected.columns[at]);
    table_.add_columns(columns);
  }

  bool run_pattern(const call_shapes& shapes, const shared_pattern& pattern) {
    tensor_call call = filled_call(trial_.space, shapes, *pattern);
    if (!trial_.try_to_run(call)) return false;
    const row_origin origin{.launch = "with " + call.text(), .call = [&space = trial_.space, shapes, pattern] {
                              return filled_call(space, shapes, *pattern);
                            }};
    for (std::size_t at = 0; at < samples_.size(); ++at) compare(call, *pattern, at, origin);
    return true;
  }

  void compare(const tensor_call& call, const row_pattern& pattern, std::size_t sample, row_origin origin) {
    const host_tensor& output = call.outputs[samples_[sample].position];
    if (output.values() == 0) return;
    require_one_result_each(trial_, call, output);
    const std::byte* before = pattern.results[sample].data();
    for (std::uint64_t first = 0; first < output.values(); first += pattern.rows.size()) {
      const std::size_t count = std::min<std::uint64_t>(pattern.rows.size(), output.values() - first);
      const std::byte* now = offset_by(output.bytes.data(), output.type, first);
      if (std::memcmp(now, before, count * size_of(output.type)) == 0) continue;
      for (std::size_t at = 0; at < count; ++at) {
        origin.index = first + at;
        if (bits_at(output.type, now, at) != bits_at(output.type, before, at))
          add_differing(call, pattern.rows[at], origin);
      }
    }
  }

  void add_differing(const tensor_call& call, std::size_t row, const row_origin& origin) {
    if (differing_++ == 0) first_difference_ = fmt::format("at index {} {}", origin.index, origin.launch);
    std::vector<std::uint64_t> results;
    for (const output_samples& each : samples_)
      results.push_back(bits_at(each.result_type(), call.outputs[each.position].bytes.data(), origin.index));
    if (!filter_.admits(row, results, samples_)) return;
    for (output_samples& each : samples_) {
      const std::byte* result = offset_by(call.outputs[each.position].bytes.data(), each.result_type(), origin.index);
      each.origins[table_.size()] = origin;
      each.results.insert(each.results.end(), result, result + size_of(each.result_type()));
    }
    table_.add_bits(table_.row(row));
  }

  experiment& trial_;
  std::vector<output_samples>& samples_;
  input_table& table_;
  unsigned scalars_;
  further_launches further_;
  shared_pattern moderate_;
  std::vector<std::size_t> special_rows_;
  std::size_t value_bytes_;  // Of the first input that is no scalar.
  result_filter filter_;
  std::uint64_t differing_ = 0;
  std::string first_difference_;
  std::pair<std::string, std::uint64_t> last_added_;
};

}  // namespace

void test_lengths(experiment& trial, unsigned scalars, std::vector<output_samples>& samples) {
  length_test(trial, scalars, samples).run();
}

}  // namespace ulpgate
