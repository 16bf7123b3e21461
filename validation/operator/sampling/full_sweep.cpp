#include "validation/operator/sampling/full_sweep.h"

#include <numeric>

#include "validation/common/per_thread.h"
#include "validation/operator/sampling/row_runner.h"

namespace ulpgate {
namespace {

// A launch takes a whole segment, since a chunk would leave each core too little to do.
class segment_runner {
 public:
  segment_runner(experiment& trial, std::size_t output) : rows_(trial), output_(output) { rows_.join_sweep(); }

  const void* results_of(std::uint64_t segment) {
    if (held_ != segment) {
      std::iota(inputs_.begin(), inputs_.end(), static_cast<std::uint32_t>(segment * segment_length));
      rows_.run_for(output_, segment_length, std::array<const void*, 1>{inputs_.data()}, results_.data());
      held_ = segment;
    }
    return results_.data();
  }

 private:
  row_runner rows_;
  std::size_t output_;
  std::vector<std::uint32_t> inputs_ = std::vector<std::uint32_t>(segment_length);
  std::vector<std::uint64_t> results_ = std::vector<std::uint64_t>(segment_length);
  std::optional<std::uint64_t> held_;
};

subject segment_subject(experiment& trial, std::size_t output, dtype result) {
  return [&trial, output, result, runners = std::make_shared<per_thread<segment_runner>>()](
             std::uint64_t first, std::size_t count, std::span<const void* const>, void* results) {
    const void* segment = runners->own(trial, output).results_of(first / segment_length);
    std::memcpy(results, offset_by(segment, result, first % segment_length), count * size_of(result));
  };
}

}  // namespace

void prepare_full_sweep(experiment& trial, std::vector<output_samples>& samples, std::size_t drawn_rows) {
  input_table& table = *samples[0].inputs;
  const dtype type = table.types()[0];
  const std::optional<value_range> range = trial.space.range_of(samples[0].variables[0].name);
  const auto in_range = [=](std::uint64_t bits) { return !range || range->contains(decode(type, bits).high); };
  const auto is_whole = [=](std::uint64_t first) { return in_range(first) && in_range(first + segment_length - 1); };
  input_table rest(table.types());
  for (std::uint64_t first = 0; range && first <= all_ones(type); first += segment_length) {
    const auto holds = [&](double end) { return encode(type, end) / segment_length == first / segment_length; };
    const bool is_cut =
        in_range(first) || in_range(first + segment_length - 1) || holds(range->low) || holds(range->high);
    for (std::uint64_t bits = first; is_cut && !is_whole(first) && bits < first + segment_length; ++bits) {
      if (in_range(bits)) rest.add_bits({&bits, 1});
    }
  }
  row_runner rows(trial);
  for (output_samples& each : samples) {
    std::vector<std::byte> results(rest.size() * size_of(each.result_type()));
    rows.run_for(each.position, rest.size(), rest.columns(), results.data());
    each.origins[table.size()] = {};
    each.results.insert(each.results.end(), results.begin(), results.end());
    each.exhaustive = true;
    each.every_input = {.results = segment_subject(trial, each.position, each.result_type()),
                        .includes_segment = is_whole,
                        .repeated_rows = drawn_rows};
  }
  for (std::size_t at = 0; at < rest.size(); ++at) table.add_bits(rest.row(at));
}

}  // namespace ulpgate
