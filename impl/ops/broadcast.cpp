#include <cstring>

#include "impl/ops/support.h"

namespace ulpgate {

void run_broadcast(const broadcast_call& call) {
  core& state = core::current(call.from);
  const std::uint32_t* to = call.result_shape;
  const std::uint32_t* from = call.source_shape;
  if (call.rank < 1 || call.rank > 2 || call.axis < 0 || call.axis >= call.rank)
    fault(call.from, "dim must be 1 or 2, and axis below it");
  const std::int64_t rows = call.rank == 2 ? to[0] : 1;
  const std::int64_t columns = to[call.rank - 1];
  const std::int64_t source_rows = call.rank == 2 ? from[0] : 1;
  const std::int64_t source_columns = from[call.rank - 1];
  if ((source_rows != rows && source_rows != 1) || (source_columns != columns && source_columns != 1)) {
    fault(call.from, "the shape {}x{} cannot be broadcast to {}x{}", source_rows, source_columns, rows, columns);
  }
  const auto size = static_cast<std::int64_t>(size_of(call.type));
  const std::int64_t source_count = source_rows * source_columns;
  local_view scratch;
  if (works_in_memory(state)) {
    const bool repeats_rows = source_rows != rows && source_count != 1;
    const bool is_trivial = source_count == 1 || source_count == rows * columns;
    if (!is_trivial && repeats_rows != (call.axis == 0)) fault(call.from, "axis must be the dimension of size 1");
    if (repeats_rows && columns * size % block_bytes != 0)
      fault(call.from, "a row that is repeated must be aligned to {} bytes, but has {}", block_bytes, columns * size);
    const scratch_sizes sizes = broadcast_scratch(state.arch.id, {source_count, source_columns, rows, columns}, size);
    if (sizes.smallest != 0) scratch = scratch_or_stack(state, call.from, call.scratch, sizes.smallest);
    scratch.bytes = std::min(scratch.bytes, sizes.largest);
  }
  issue_sequence(state, call.from,
                 {writes("dstLocal", &call.result, rows * columns * size), scratch_access(scratch),
                  reads("srcLocal", &call.source, source_count * size).disjoint()},
                 [&] {
                   if (scratch.bytes != 0) fill_with_poison(scratch.data, scratch.bytes);
                   for (std::int64_t row = 0; row < rows; ++row) {
                     const std::byte* values = call.source.data + (source_rows == 1 ? 0 : row) * source_columns * size;
                     state.run(state.select({api::Copy, call.type, call.type}), call.result.data + row * columns * size,
                               {{{values, source_columns == 1}}}, columns);
                   }
                 });
  finish_sequence(state);
}

}  // namespace ulpgate
