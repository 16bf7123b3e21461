#include "validation/check/band.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "impl/core/core.h"
#include "validation/score/encoding.h"
#include "validation/suite/suite.h"

namespace ulpgate {
namespace {

using opcode_set = enum_set<opcode, std::uint64_t>;
using lane_operands = std::vector<std::uint64_t>;

// These return subnormals, although the instructions that they are built on flush.
constexpr opcode_set keeping_subnormals{opcode::exp_subnormal,
                                        opcode::ln_subnormal,
                                        opcode::sqrt_subnormal,
                                        opcode::div_subnormal,
                                        opcode::div_subnormal_compensated,
                                        opcode::reciprocal_subnormal,
                                        opcode::rsqrt_subnormal,
                                        opcode::rsqrt_subnormal_compensated};
constexpr opcode_set reciprocals{opcode::reciprocal, opcode::reciprocal_compensated, opcode::reciprocal_subnormal};

std::int64_t magnitude_of(dtype type, std::uint64_t bits) {
  return static_cast<std::int64_t>(bits & (top_bit(type) - 1));
}
std::int64_t infinity_of(dtype type) { return static_cast<std::int64_t>(highest_bits(type)) + 1; }

// A bounded instruction on a device whose results all lie `shift` values further from zero than the model's.
class shifted_instruction {
 public:
  shifted_instruction(const instruction& step, int shift)
      : step_(step),
        shift_(shift),
        flushes_(step.flush && !keeping_subnormals.has(step.code)),
        smallest_(flushes_ ? std::int64_t{1} << (format_of(step.type).precision - 1) : 1),
        infinity_(infinity_of(step.type)),
        largest_(step.saturate ? infinity_ - 1 : infinity_) {}

  void run(void* results, const lane_sources& sources, std::size_t count) const {
    std::vector<std::uint32_t> model(count);  // The results may take the place of a source.
    run_lanes(step_, model.data(), sources, count);
    for (std::size_t lane = 0; lane < count; ++lane) {
      const std::uint64_t bits = bits_at(step_.type, model.data(), lane);
      std::optional<std::int64_t> magnitude = magnitude_of(step_.type, bits);
      if (*magnitude > infinity_) continue;
      if (*magnitude == 0 || *magnitude == largest_) magnitude = unlimited_magnitude(operands_at(sources, lane));
      if (!magnitude) continue;
      const std::int64_t moved = std::min(*magnitude + shift_, largest_);
      set_bits_at(step_.type, model.data(), lane, (bits & top_bit(step_.type)) | (moved < smallest_ ? 0 : moved));
    }
    std::memcpy(results, model.data(), count * size_of(step_.type));
  }

 private:
  lane_operands operands_at(const lane_sources& sources, std::size_t lane) const {
    lane_operands operands;
    for (const auto& [data, broadcast] : sources) {
      if (data != nullptr) operands.push_back(bits_at(step_.source, data, broadcast ? 0 : lane));
    }
    return operands;
  }

  // For a result at an end of the range: what it was before it was flushed or saturated. Empty where a step cannot
  // change it, since it is exact or far beyond the range.
  std::optional<std::int64_t> unlimited_magnitude(const lane_operands& operands) const {
    const dtype type = step_.type;
    const auto is_special = [&](std::uint64_t bits) {
      return magnitude_of(type, bits) < smallest_ || magnitude_of(type, bits) >= infinity_;
    };
    if (is_complex(step_.source) || std::ranges::any_of(operands, is_special)) return std::nullopt;

    instruction unlimited = step_;
    unlimited.saturate = false;
    unlimited.flush = step_.flush && !flushes_;
    std::uint64_t bits = 0;
    run_lanes(unlimited, &bits, {{{&operands.front()}, {operands.size() == 2 ? &operands.back() : nullptr}}}, 1);
    const std::int64_t magnitude = magnitude_of(type, bits);
    if (magnitude < infinity_ || (magnitude == infinity_ && barely_overflows(operands))) return magnitude;
    return std::nullopt;
  }

  // Whether the result would round to the first value past the range. Only a quotient can: no input of Exp is so close.
  bool barely_overflows(const lane_operands& operands) const {
    if (operands.size() != 2 && !reciprocals.has(step_.code)) return false;
    const auto [precision, max_exponent] = format_of(step_.type);
    const double dividend = operands.size() == 2 ? decode(step_.type, operands.front()).high : 1;
    const double quotient = std::abs(dividend / decode(step_.type, operands.back()).high);
    return quotient <= std::ldexp(1 + std::ldexp(1, -precision), max_exponent + 1);
  }

  instruction step_;
  int shift_;
  bool flushes_;
  std::int64_t smallest_;  // The magnitudes that it can return, apart from zero.
  std::int64_t infinity_;
  std::int64_t largest_;
};

// An element whose result the runs so far have not enclosed.
struct open_lane {
  std::size_t index;
  std::optional<std::int64_t> device;
  std::int64_t low = INT64_MAX;
  std::int64_t high = INT64_MIN;
  bool has_nan = false;

  void widen_to(std::optional<std::int64_t> result) {
    has_nan = has_nan || !result;
    low = std::min(low, result.value_or(low));
    high = std::max(high, result.value_or(high));
  }
  bool is_enclosed() const { return device ? low <= *device && *device <= high : has_nan; }
};

// Counts through every list of 0, 1 and -1. False once it is back at zeros.
bool advance(std::vector<int>& directions) {
  for (int& direction : directions) {
    direction = direction == 0 ? 1 : direction == 1 ? -1 : 0;
    if (direction != 0) return true;
  }
  return false;
}

// Runs the lanes again with the nth bounded instruction of the sequence moved in the nth direction.
void widen(const cell_plan& plan, const std::vector<int>& directions, std::span<const void* const> inputs,
           std::vector<open_lane>& lanes) {
  std::vector<std::vector<std::uint64_t>> columns(inputs.size(), std::vector<std::uint64_t>(lanes.size()));
  std::vector<const void*> gathered;
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    for (std::size_t at = 0; at < lanes.size(); ++at)
      set_bits_at(plan.input, columns[input].data(), at, bits_at(plan.input, inputs[input], lanes[at].index));
    gathered.push_back(columns[input].data());
  }

  std::size_t turn = 0;  // Each tile runs the whole sequence before the next starts.
  const lane_interceptor device{
      [&](const instruction& step, void* result, const lane_sources& sources, std::size_t count) {
        const int steps = uncertain_steps(step);
        const int shift = steps == 0 ? 0 : steps * directions[turn++ % directions.size()];
        if (shift == 0) return run_lanes(step, result, sources, count);
        shifted_instruction(step, shift).run(result, sources, count);
      }};
  launch_options options = plan.launch;
  options.interceptor = &device;
  std::vector<std::uint64_t> results(lanes.size());
  plan.kernel(options, lanes.size(), gathered, results.data());

  const dtype type = plan.rules.result;
  for (std::size_t at = 0; at < lanes.size(); ++at)
    lanes[at].widen_to(rank_of(type, bits_at(type, results.data(), at)));
}

}  // namespace

std::optional<std::int64_t> rank_of(dtype type, std::uint64_t bits) {
  const std::int64_t magnitude = magnitude_of(type, bits);
  if (magnitude > infinity_of(type)) return std::nullopt;
  return (bits & top_bit(type)) != 0 ? -1 - magnitude : magnitude;
}

device_band::device_band(const cell_plan& plan)
    : plan_(plan),
      bounded_steps_(std::ranges::count_if(describe(plan, false).identity.steps,
                                           [](const executed_step& each) { return uncertain_steps(each.step) != 0; })) {
}

void device_band::locate(std::size_t count, std::span<const void* const> inputs, const void* model_results,
                         const void* device_results, place* places) const {
  const dtype type = plan_.rules.result;
  std::fill_n(places, count, place::equal);
  if (count == 0 || std::memcmp(model_results, device_results, count * size_of(type)) == 0) return;

  std::vector<open_lane> lanes;
  for (std::size_t index = 0; index < count; ++index) {
    const std::uint64_t model = bits_at(type, model_results, index);
    const std::uint64_t device = bits_at(type, device_results, index);
    if (model == device || (!is_integer(type) && rank_of(type, model) == rank_of(type, device))) continue;
    places[index] = place::beyond;
    if (bounded_steps_ != 0 && !is_integer(type))
      lanes.emplace_back(open_lane{index, rank_of(type, device)}).widen_to(rank_of(type, model));
  }

  for (std::vector<int> directions(bounded_steps_); !lanes.empty() && advance(directions);) {
    widen(plan_, directions, inputs, lanes);
    for (const open_lane& lane : lanes) {
      if (lane.is_enclosed()) places[lane.index] = place::within;
    }
    std::erase_if(lanes, [](const open_lane& lane) { return lane.is_enclosed(); });
  }
}

}  // namespace ulpgate
