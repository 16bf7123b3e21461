// Routes an instruction to its kernel, and deals with broadcasts, tails and tables.
#include <algorithm>
#include <cstring>
#include <functional>
#include <mutex>
#include <numeric>
#include <vector>

#include "impl/lanes/kernel.h"
#include "impl/lanes/run_lanes.h"

namespace ulpgate {
namespace {

constexpr std::size_t group_capacity = 2 * lane_group * sizeof(std::uint64_t);

// For half, a table of all 65,536 results is faster than computing these. The first four work in double lanes, so for
// them a table also pays for the floats that a kernel has widened from bf16.
constexpr std::array tabulated{opcode::exp,
                               opcode::ln,
                               opcode::exp_subnormal,
                               opcode::ln_subnormal,
                               opcode::rsqrt,
                               opcode::rsqrt_estimate,
                               opcode::reciprocal_estimate};
constexpr std::ptrdiff_t tabulated_for_bf16 = 4;

template <class Word>
const Word* table_for(const instruction& step) {
  struct lazy_table {
    std::once_flag built;
    std::vector<Word> results;
  };
  static lazy_table tables[tabulated.size()][2][2];
  lazy_table& table = tables[std::ranges::find(tabulated, step.code) - tabulated.begin()][step.flush][step.saturate];
  std::call_once(table.built, [&] {
    auto& results = table.results;
    results.resize(1 << 16);
    for (std::size_t at = 0; at < results.size(); ++at) results[at] = static_cast<Word>(at << (8 * sizeof(Word) - 16));
    run_float_kernel(step, {results.data(), {results.data()}, {~std::size_t{0}}, results.size()});
  });
  return table.results.data();
}

bool holds_widened_bf16(const lane_job& job) {
  const auto* source = static_cast<const std::uint32_t*>(job.sources[0]);
  if (job.index_masks[0] == 0 || ((source[0] | source[1]) & 0xffff) != 0) return false;
  return (std::reduce(source, source + job.count, 0U, std::bit_or<>()) & 0xffff) == 0;
}

void look_up(const std::uint32_t* table, const lane_job job) {
  const auto* source = static_cast<const std::byte*>(job.sources[0]);
  auto* result = static_cast<std::byte*>(job.result);
#pragma GCC unroll 4
  for (std::size_t lane = 0; lane < job.count; lane += 2) {
    std::uint64_t in = 0;
    std::memcpy(&in, source + 4 * lane, sizeof in);
    const std::uint64_t out = table[static_cast<std::uint32_t>(in) >> 16] | std::uint64_t{table[in >> 48]} << 32;
    std::memcpy(result + 4 * lane, &out, sizeof out);
  }
}

void look_up(const std::uint16_t* table, const lane_job job) {
  const auto* source = static_cast<const std::byte*>(job.sources[0]);
  auto* result = static_cast<std::byte*>(job.result);
  // Four lanes to a word: the loop is bound by its loads and stores.
  for (std::size_t lane = 0; lane < job.count; lane += 4) {
    std::uint64_t in = 0;
    std::memcpy(&in, source + 2 * (lane & job.index_masks[0]), sizeof in);
    std::uint64_t out = 0;
    for (int shift = 0; shift < 64; shift += 16) out |= std::uint64_t{table[(in >> shift) & 0xffff]} << shift;
    std::memcpy(result + 2 * lane, &out, sizeof out);
  }
}

bool is_compound(const instruction& step) {
  using enum opcode;
  return step.code == multiply_add || step.code == fused_multiply_add || step.code == leaky_relu ||
         step.code == dequantize || step.code == pair_max || step.code == pair_min;
}

void run_groups(const instruction& step, const lane_job& job) {
  if (step.code == opcode::compare || step.code == opcode::select) return run_mask_kernel(step, job);
  if (is_integer(step.type) && is_integer(step.source)) return run_integer_kernel(step, job);
  if (step.code == opcode::cast) return run_cast_kernel(step, job);
  if (is_compound(step)) return run_compound_kernel(step, job);
  if (step.type == dtype::f16 && step.captured != nullptr) return look_up(step.captured, job);
  if (const auto at = std::ranges::find(tabulated, step.code) - tabulated.begin(); at < std::ssize(tabulated)) {
    if (step.type == dtype::f16) return look_up(table_for<std::uint16_t>(step), job);
    if (at < tabulated_for_bf16 && holds_widened_bf16(job)) return look_up(table_for<std::uint32_t>(step), job);
  }
  run_float_kernel(step, job);
}

std::size_t source_bytes(const instruction& step, std::size_t position, std::size_t lanes) {
  if (step.code == opcode::select && position == 2) return (lanes + 7) / 8;
  return lanes * size_of(source_type(step, position)) * (joins_pairs(step.code) ? 2 : 1);
}

std::size_t result_bytes(const instruction& step, std::size_t lanes) {
  return step.code == opcode::compare ? (lanes + 7) / 8 : lanes * size_of(step.type);
}

void fill_group(std::byte* group, const void* value, std::size_t size) {
  std::uint64_t word = 0;
  std::memcpy(&word, value, size);
  for (std::size_t filled = size; filled < sizeof word; filled *= 2) word |= word << (8 * filled);
  for (std::size_t index = 0; index < lane_group; ++index) std::memcpy(group + index * sizeof word, &word, sizeof word);
}

}  // namespace

void run_lanes(const instruction& step, void* result, const lane_sources& sources, std::size_t count) {
  if (step.perturbed != perturbation::none) return run_perturbed(step, result, sources, count);
  if (step.wraps) return run_wrapping_cast(step, result, sources[0], count);
  if (step.rectify) {
    instruction first = step;
    first.rectify = false;
    run_lanes(first, result, sources, count);
    return run_lanes({.code = opcode::relu, .type = step.type, .source = step.type}, result, {{{result}}}, count);
  }
  alignas(64) std::byte staged[4][group_capacity];
  const std::size_t tail = count % lane_group;
  lane_job job{result, {}, {}, count - tail};
  for (std::size_t position = 0; position < sources.size(); ++position) {
    const auto [data, broadcast] = sources[position];
    if (broadcast) fill_group(staged[position], data, size_of(source_type(step, position)));
    job.sources[position] = broadcast ? staged[position] : data;
    job.index_masks[position] = broadcast ? 0 : ~std::size_t{0};
  }
  if (job.count != 0) run_groups(step, job);
  if (tail == 0) return;

  const std::size_t done = job.count;
  for (std::size_t position = 0; position < sources.size(); ++position) {
    const auto [data, broadcast] = sources[position];
    if (data == nullptr || broadcast) continue;
    std::memset(staged[position], 0, source_bytes(step, position, lane_group));
    std::memcpy(staged[position], static_cast<const std::byte*>(data) + source_bytes(step, position, done),
                source_bytes(step, position, tail));
    job.sources[position] = staged[position];
  }
  job.result = staged[3];
  job.count = lane_group;
  run_groups(step, job);
  std::memcpy(static_cast<std::byte*>(result) + result_bytes(step, done), staged[3], result_bytes(step, tail));
}

}  // namespace ulpgate
