// Routes an instruction to its kernel, and deals with broadcasts, tails and half tables.
#include <algorithm>
#include <cstring>
#include <mutex>
#include <numeric>
#include <vector>

#include "impl/lanes/instruction.h"
#include "impl/lanes/kernel.h"

namespace ulpgate {
namespace {

constexpr std::size_t group_capacity = 2 * lane_group * sizeof(std::uint64_t);

// Half Exp and Ln are computed in double lanes, which is slower than looking all 65,536 results up.
const std::uint16_t* half_table(const instruction& step) {
  struct lazy_table {
    std::once_flag built;
    std::vector<std::uint16_t> results;
  };
  constexpr opcode tabulated[] = {opcode::exp, opcode::ln, opcode::exp_subnormal, opcode::ln_subnormal};
  static lazy_table tables[std::size(tabulated)][2][2];

  if (step.captured != nullptr) return step.captured;
  const auto* found = std::ranges::find(tabulated, step.code);
  if (found == std::end(tabulated)) return nullptr;
  lazy_table& table = tables[found - tabulated][step.flush][step.saturate];
  std::call_once(table.built, [&] {
    auto& results = table.results;
    results.resize(1 << 16);
    std::iota(results.begin(), results.end(), 0);
    run_float_kernel(step, {results.data(), {results.data()}, {~std::size_t{0}}, results.size()});
  });
  return table.results.data();
}

void look_up(const std::uint16_t* table, const lane_job& job) {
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
  if (const std::uint16_t* table = step.type == dtype::f16 ? half_table(step) : nullptr) return look_up(table, job);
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
  if (step.lean != leaning::nearest) return run_leaning(step, result, sources, count);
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
    std::memset(staged[position], 0, group_capacity);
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
