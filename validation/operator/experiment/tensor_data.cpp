#include "validation/operator/experiment/tensor_data.h"

#include <fmt/format.h>

#include "validation/tensors/data_families.h"

namespace ulpgate {
namespace {

// E[x^2] - mean^2 loses six digits here. The family with a large mean cannot show that: its variance is so small that
// the rounding of the mean alone costs as much.
constexpr double offset_mean = 1000;
constexpr const char* offset_family = "values around 1000";

std::size_t family_draws(const experiment& trial) { return data_families.size() * (trial.options.full_depth ? 8 : 1); }

// A float outside the range keeps an ordinary size where the range has one, and equal values stay equal.
std::uint64_t kept_in_range(const experiment& trial, const host_tensor& input, std::uint64_t bits,
                            random_stream& random) {
  if (trial.space.into_range(input, bits) == bits) return bits;
  if (is_integer(input.type)) return trial.space.into_range(input, random.bits() & all_ones(input.type));
  const value_range range = trial.space.range_of(input.name).value();
  const double bound = std::max(8.0, 2 * range.magnitudes().low);
  const double value = random_stream(bits).uniform(std::max(range.low, -bound), std::min(range.high, bound));
  return trial.space.into_range(input, encode(input.type, value));
}

}  // namespace

std::size_t draws_for(const experiment& trial, const tensor_call& call) {
  if (trial.space.free_inputs().empty()) return 1;
  return family_draws(trial) + (call.inputs[trial.space.free_inputs()[0]].type == dtype::f32 ? 1 : 0);
}

bool is_everyday(const experiment& trial, std::size_t draw) {
  return !trial.space.free_inputs().empty() && draw < family_draws(trial) &&
         family_of_draw(draw) == data_family::everyday;
}

std::string draw_inputs(const experiment& trial, tensor_call& call, std::size_t draw) {
  const bool is_offset = draw >= family_draws(trial);
  for (const std::size_t at : trial.space.free_inputs()) {
    host_tensor& input = call.inputs[at];
    random_stream random(draw * 1000 + at);
    const bool is_first = at == trial.space.free_inputs()[0];  // Weights, counts and the like stay everyday values.
    const dtype type = is_integer(input.type) ? dtype::f16 : input.type;
    const std::vector<double> drawn = draw_values(
        type, type, input.values(), is_first && !is_offset ? family_of_draw(draw) : data_family::everyday, random);
    for (std::size_t index = 0; index < input.values(); ++index) {
      const double value = is_integer(input.type)  ? 30 * drawn[index]
                           : is_first && is_offset ? offset_mean + drawn[index]
                                                   : drawn[index];
      const std::uint64_t bits = encode(input.type, is_unsigned(input.type) ? std::abs(value) : value);
      set_bits_at(input.type, input.bytes.data(), index, kept_in_range(trial, input, bits, random));
    }
  }
  if (trial.space.free_inputs().empty()) return "";
  return fmt::format(" on {}", is_offset ? offset_family : name_of(family_of_draw(draw)));
}

std::string draw_quickly(const experiment& trial, tensor_call& call) {
  constexpr std::uint64_t pool_length = 1 << 12;
  tensor_call pools{.inputs = trial.tested.description().inputs};
  for (const std::size_t at : trial.space.free_inputs())
    pools.inputs[at].reshape({std::min(call.inputs[at].elements(), pool_length)});
  std::string family = draw_inputs(trial, pools, 0);
  for (const std::size_t at : trial.space.free_inputs()) {
    host_tensor& input = call.inputs[at];
    const host_tensor& pool = pools.inputs[at];
    std::ranges::copy(pool.bytes, input.bytes.begin());
    random_stream random(at);
    const value_range range = trial.space.range_of(input.name).value_or(value_range{});
    // In a long float sum, equal terms would round alike, and their errors would not average out.
    const std::uint64_t varied_bits = input.type == dtype::f32 ? 0xffff : 0;
    const bool is_symmetric = !is_integer(input.type) && range.low == -range.high;
    const std::uint64_t flipped_bits = varied_bits | (is_symmetric ? top_bit(input.type) : 0);
    for (std::size_t index = pool.values(), end = input.values(); index < end; ++index) {
      const std::uint64_t noise = random.bits();
      const std::uint64_t bits = bits_at(input.type, pool.bytes.data(), (noise >> 32) % pool_length);
      const std::uint64_t varied = bits ^ (noise & flipped_bits);
      const bool fits = varied_bits == 0 || range.contains(std::bit_cast<float>(static_cast<std::uint32_t>(varied)));
      set_bits_at(input.type, input.bytes.data(), index, fits ? varied : bits);
    }
  }
  return family;
}

}  // namespace ulpgate
