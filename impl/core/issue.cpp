#include "impl/core/issue.h"

#include <algorithm>
#include <unordered_map>

namespace ulpgate {
namespace {

// The vendor's own operators cast in place: a narrower result starts where its source does, and a wider one only just
// catches up with it.
bool coincide(const strided_lanes& result, const strided_lanes& source, std::int64_t repeat, bool is_cast) {
  const lane_mask& mask = result.plan().mask_of(repeat);
  if (result.blocks() > source.blocks()) {
    const std::int64_t growth = std::int64_t{mask.end()} * (result.lane_bytes() - source.lane_bytes());
    return is_cast && result.block_stride() == 1 && source.block_stride() == 1 &&
           source.block(repeat, 0) - result.block(repeat, 0) >= growth;
  }
  for (int block = 0; block < result.blocks(); ++block) {
    if (result.active_lanes(mask, block) != 0 && result.block(repeat, block) != source.block(repeat, block))
      return false;
  }
  return true;
}

void check_repeats(const caller& from, const strided_lanes& result, const strided_lanes& source,
                   const access& operand) {
  std::unordered_map<const std::byte*, std::uint32_t> written;
  for (std::int64_t repeat = 0; repeat < result.plan().repeats; ++repeat) {
    const lane_mask& mask = result.plan().mask_of(repeat);
    const bool coincides = coincide(result, source, repeat, operand.overlap == overlap_rule::casting);
    for (int block = 0; block < source.blocks(); ++block) {
      const std::uint32_t read = source.active_bytes(mask, block);
      if (read == 0) continue;
      const std::byte* place = source.block(repeat, block);
      if ((written[place] & read) != 0 && operand.overlap != overlap_rule::accumulating)
        fault(from, "dst and {} overlap: repeat {} reads what an earlier repeat wrote", operand.role, repeat);
      for (int other = 0; other < result.blocks() && !coincides; ++other) {
        if ((result.active_bytes(mask, other) & read) != 0 && result.block(repeat, other) == place)
          fault(from, "dst and {} overlap in part within repeat {}; they must coincide or be disjoint", operand.role,
                repeat);
      }
    }
    for (int block = 0; block < result.blocks(); ++block) {
      if (const std::uint32_t bytes = result.active_bytes(mask, block)) written[result.block(repeat, block)] |= bytes;
    }
  }
}

bool rows_overlap_in_part(const access& result, const access& operand) {
  const row_layout& written = *std::get<const row_layout*>(result.bytes.pattern);
  const row_layout& read = *std::get<const row_layout*>(operand.bytes.pattern);
  for (std::int64_t row = 0; row < written.rows; ++row) {
    const std::ptrdiff_t distance = result.start() + row * written.pitch - (operand.start() + row * read.pitch);
    if (distance != 0 && std::abs(distance) < read.bytes) return true;
  }
  return false;
}

std::string name_of_allocation(const core& state, const global_view& view) {
  const auto named = std::ranges::find(state.options.names, view.allocation, &named_memory::start);
  return named == state.options.names.end() ? "" : ", which is " + named->name;
}

}  // namespace

void report_bad_operand(const core& state, const caller& from, const access& operand) {
  const local_view& tensor = *operand.local;
  if (!state.memory.contains(tensor)) fault(from, "{} is not a tensor in this core's unified buffer", operand.role);
  if (const std::size_t offset = state.memory.offset_of(tensor); offset % operand.alignment != 0)
    fault(from, "{} must be aligned to {} bytes, but starts at byte {} of the unified buffer", operand.role,
          operand.alignment, offset);
  fault(from, "{} is out of bounds: the call needs {} bytes and the tensor holds {}", operand.role,
        operand.bytes.extent, tensor.bytes);
}

void check_global_operand(const core& state, const caller& from, const access& operand) {
  const global_view& view = *operand.global;
  const std::int64_t bytes = operand.bytes.extent;
  if (view.data == nullptr) fault(from, "{} has no memory: call SetGlobalBuffer first", operand.role);
  if (bytes == 0) return;
  if (view.first > 0)
    fault(from, "{} is out of bounds: it starts {} bytes before its global memory", operand.role, view.first);
  if (bytes > view.end)
    fault(from, "{} is out of bounds: the copy ends {} bytes past its global memory{}", operand.role, bytes - view.end,
          name_of_allocation(state, view));
  if (state.trace != nullptr && bytes > view.end - view.padding)
    state.trace->add(padding_access{located(from.site), operand.modifies()});
}

// Their extents overlap.
void check_overlap(const caller& from, const access& result, const access& operand) {
  if (operand.overlap == overlap_rule::disjoint) {
    if (operand.in_place_with != result.local) fault(from, "{} and {} must not overlap", result.role, operand.role);
    if (operand.start() == result.start()) return;
  } else if (const auto* lanes = std::get_if<const strided_lanes*>(&operand.bytes.pattern)) {
    return check_repeats(from, *std::get<const strided_lanes*>(result.bytes.pattern), **lanes, operand);
  } else if (!rows_overlap_in_part(result, operand)) {
    return;
  }
  fault(from, "{} and {} overlap in part; they must coincide or be disjoint", result.role, operand.role);
}

bool core::observe_before(const issued_call& call) {
  references.resolve(*this);
  for (const auto& each : observers) each->before(call);
  return std::ranges::none_of(observers, [&](const auto& each) { return each->skips(call); });
}

void core::observe_after(const issued_call& call) {
  for (const auto& each : observers) each->after(call);
}

void core::observe(const caller& from, const sync_event& event) {
  references.resolve(*this);
  for (const auto& each : observers) each->synchronise(from, event);
}

}  // namespace ulpgate
