#include "validation/suite/plan.h"

#include <algorithm>
#include <cstring>

#include "validation/criteria/rules.h"
#include "validation/score/encoding.h"

namespace ulpgate {
namespace {

constexpr std::size_t tile_bytes = 8192;  // Source and result then stay in the first-level cache.

// Carries arrays through the unified buffer, tile by tile. A tile ends where a scalar input changes.
class tile_runner {
 public:
  tile_runner(const tiled_call& call, unsigned scalar_inputs, std::size_t inputs)
      : call_(call),
        scalar_inputs_(scalar_inputs),
        via_float_(call.widen != nullptr),
        stored_(via_float_ ? dtype::bf16 : part_of(call.source)),
        tensors_(is_complex(call.source) ? 1 : inputs),
        work_{.setting = call.setting} {
    const caller from{"InitBuffer", call_site::here()};
    for (std::size_t at = 0; at < tensors_; ++at)
      work_.inputs[at] = reserve_buffer(from, TPosition::VECCALC, tile_bytes);
    work_.result = reserve_buffer(from, TPosition::VECCALC, tile_bytes);
    work_.scratch = reserve_buffer(from, TPosition::VECCALC, 512);
    if (via_float_) narrow_ = reserve_buffer(from, TPosition::VECCALC, tile_bytes / 2);
  }

  void run(std::size_t count, std::span<const void* const> inputs, void* results) {
    const std::size_t longest = tile_bytes / std::max(size_of(call_.source), size_of(call_.result));
    const std::size_t result_size = size_of(via_float_ ? dtype::bf16 : call_.result);
    for (std::size_t first = 0; first < count; first += work_.count) {
      work_.count = static_cast<std::int32_t>(run_of_equal_scalars(inputs, first, std::min(longest, count - first)));
      for (std::size_t at = 0; at < tensors_; ++at) load(at, inputs, first);
      call_.function(work_);
      if (via_float_) call_.narrow({narrow_, {work_.result}, {}, work_.count});
      std::memcpy(static_cast<std::byte*>(results) + first * result_size, (via_float_ ? narrow_ : work_.result).data,
                  work_.count * result_size);
    }
  }

 private:
  std::size_t run_of_equal_scalars(std::span<const void* const> inputs, std::size_t first, std::size_t length) const {
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      if ((scalar_inputs_ >> at & 1) == 0) continue;
      std::size_t equal = 1;
      while (equal < length && bits_at(stored_, inputs[at], first + equal) == bits_at(stored_, inputs[at], first))
        ++equal;
      length = equal;
    }
    return length;
  }

  void load(std::size_t at, std::span<const void* const> inputs, std::size_t first) {
    const local_view& tensor = work_.inputs[at];
    if (is_complex(call_.source)) {
      for (std::size_t part = 0; part < 2 * static_cast<std::size_t>(work_.count); ++part) {
        set_bits_at(stored_, tensor.data, part, bits_at(stored_, inputs[part % 2], first + part / 2));
      }
      return;
    }
    std::memcpy((via_float_ ? narrow_ : tensor).data,
                static_cast<const std::byte*>(inputs[at]) + first * size_of(stored_), work_.count * size_of(stored_));
    if (via_float_) call_.widen({tensor, {narrow_}, {}, work_.count});
  }

  const tiled_call& call_;
  unsigned scalar_inputs_;
  bool via_float_;
  dtype stored_;
  std::size_t tensors_;
  tile work_;
  local_view narrow_;
};

}  // namespace

std::string joined_variant(const std::string& first, const std::string& second) {
  return first == "default" ? second : first + "+" + second;
}

void add_plan(plan_list& plans, cell_plan plan, bool can_saturate) {
  const architecture& arch = *plan.arch;
  plan.key.op = plan.op->name;
  plan.key.arch = std::to_string(arch.id);
  plan.launch.threads = 1;
  plan.launch.check_synchronisation = false;  // The tests check these kernels once, and a sweep need not.
  if (can_saturate) plan.rules.saturate = arch.saturates_by_default;
  plans.push_back(plan);
  if (!can_saturate || !arch.can_switch_saturation) return;
  plan.launch.saturate = plan.rules.saturate = !arch.saturates_by_default;
  plan.key.variant = joined_variant(plan.key.variant, plan.rules.saturate ? "saturate" : "inf_nan");
  plans.push_back(std::move(plan));
}

void add_tiled(plan_list& plans, const architecture& arch, const op_definition& op, const variant& kind,
               const tiled_call& call) {
  const bool via_float = call.widen != nullptr;
  const bool converts = call.source != call.result && !is_complex(call.source);
  const auto as_scored = [&](dtype type) {
    if (via_float) return dtype::bf16;
    return !kind.bitwise || is_integer(type) ? part_of(type) : size_of(type) == 2 ? dtype::u16 : dtype::u32;
  };
  const dtype result = as_scored(call.result);
  cell_plan plan{
      .key = {.variant = kind.name, .dtype = name_of(via_float ? dtype::bf16 : call.source)},
      .arch = &arch,
      .op = std::make_shared<op_definition>(op),
      .input = as_scored(call.source),
      .rules = rules_for(std::array{as_scored(call.source)}, result,
                         {.flush = kind.flushes, .saturate = converts && is_integer(result), .domain = kind.domain}),
      .traits = kind.traits};
  if (via_float) plan.traits.insert(trait::via_float);
  plan.kernel = [id = arch.id, call, scalars = op.scalar_inputs](const launch_options& options, std::size_t count,
                                                                 std::span<const void* const> inputs, void* results) {
    launch_on(
        id, 1, [&] { tile_runner(call, scalars, inputs.size()).run(count, inputs, results); }, options);
  };
  add_plan(plans, std::move(plan),
           (!is_integer(call.source) || call.source == dtype::i32) &&
               (result == dtype::f16 || (result == dtype::bf16 && converts)));
}

}  // namespace ulpgate
