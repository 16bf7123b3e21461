#include "validation/operator/experiment/length_test.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <set>

#include "validation/common/text.h"
#include "validation/operator/experiment/row_runner.h"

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

class length_test {
 public:
  length_test(experiment& trial, unsigned scalars, std::vector<output_samples>& samples)
      : trial_(trial),
        samples_(samples),
        table_(*samples[0].inputs),
        pattern_(pattern_of_rows(samples[0], scalars)),
        value_bytes_(size_of(table_.types()[std::countr_one(scalars)])) {}

  void run() {
    for (const int cores : trial_.space.core_counts()) {
      if (trial_.space.has_open_shapes()) {
        run_around_boundaries(cores);
      } else {
        for (std::size_t set = 0; set < trial_.space.shape_sets(); ++set) run_length(set, 0, cores);
      }
    }
    if (differing_ != 0)
      trial_.notes.push_back(fmt::format("{} differed from what the same inputs gave at another place, first {}",
                                         counted(differing_, "result"), first_difference_));
  }

 private:
  void run_around_boundaries(int cores) {
    const std::uint64_t size = value_bytes_;
    const std::uint64_t block = block_bytes / size;
    const std::uint64_t repeat = repeat_bytes / size;
    for (const std::uint64_t length : std::set<std::uint64_t>{1, block - 1, block, block + 1, repeat + 1,
                                                              cores * block - 1, cores * block + 1, 4099})
      run_length(0, length, cores);
    // No tile is longer than half of the unified buffer, so each core has several here. The longest load
    // then shows the length of one.
    run_length(0, cores * (trial_.tested.description().arch->ub_bytes / 2 / size + block) + block + 1, cores);
    const std::uint64_t tile = std::max(trial_.tested.trace().longest_load / size, block);
    for (const std::uint64_t length : {tile - 1, tile, tile + 1, 2 * tile + 1, cores * tile, cores * tile + 1})
      run_length(0, length, cores);
  }

  // The values that `bits_of_row` gives, along the pattern.
  template <class Bits>
  std::vector<std::byte> along_pattern(dtype type, Bits bits_of_row) const {
    std::vector<std::byte> values(pattern_.size() * size_of(type));
    for (std::size_t at = 0; at < pattern_.size(); ++at)
      set_bits_at(type, values.data(), at, bits_of_row(pattern_[at]));
    return values;
  }

  void run_length(std::size_t shape_set, std::uint64_t length, int cores) {
    tensor_call call = trial_.space.call_for(shape_set, length);
    call.cores = cores;
    for (std::size_t column = 0; column < table_.types().size(); ++column) {
      fill_cyclically(
          call.inputs[trial_.space.free_inputs()[column]],
          along_pattern(table_.types()[column], [&](std::size_t row) { return table_.bits(row, column); }).data(),
          pattern_.size());
    }
    if (!trial_.try_to_run(call)) return;
    for (const output_samples& each : samples_) compare(call, each);
  }

  void compare(const tensor_call& call, const output_samples& known) {
    const host_tensor& output = call.outputs[known.position];
    require_one_result_each(trial_, call, output);
    const std::vector<std::byte> before =
        along_pattern(output.type, [&](std::size_t row) { return known.result_bits(row); });
    for (std::uint64_t first = 0; first < output.values(); first += pattern_.size()) {
      const std::size_t count = std::min<std::uint64_t>(pattern_.size(), output.values() - first);
      const std::byte* now = offset_by(output.bytes.data(), output.type, first);
      if (std::memcmp(now, before.data(), count * size_of(output.type)) == 0) continue;
      for (std::size_t at = 0; at < count; ++at) {
        if (bits_at(output.type, now, at) != bits_at(output.type, before.data(), at)) add_differing(call, first + at);
      }
    }
  }

  void add_differing(const tensor_call& call, std::uint64_t index) {
    if (differing_++ == 0) first_difference_ = fmt::format("at index {} with {}", index, call.text());
    const std::size_t row = pattern_[index % pattern_.size()];
    std::vector<std::uint64_t> results;
    for (const output_samples& each : samples_)
      results.push_back(bits_at(each.result_type(), call.outputs[each.position].bytes.data(), index));
    if (!filter_.admits(row, results, samples_)) return;
    for (output_samples& each : samples_) {
      const std::byte* result = offset_by(call.outputs[each.position].bytes.data(), each.result_type(), index);
      each.origins[table_.size()] = {.launch = "with " + call.text(), .index = index};
      each.results.insert(each.results.end(), result, result + size_of(each.result_type()));
    }
    table_.add_bits(table_.row(row));
  }

  experiment& trial_;
  std::vector<output_samples>& samples_;
  input_table& table_;
  std::vector<std::size_t> pattern_;
  std::size_t value_bytes_;  // Of the first input that is no scalar.
  result_filter filter_;
  std::uint64_t differing_ = 0;
  std::string first_difference_;
};

}  // namespace

void test_lengths(experiment& trial, unsigned scalars, std::vector<output_samples>& samples) {
  length_test(trial, scalars, samples).run();
}

}  // namespace ulpgate
