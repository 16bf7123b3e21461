// What distinguishes one architecture from another. The rows are in table.h.
#pragma once

#include <cstdint>

#include "impl/arch/api.h"

namespace ulpgate {

// How a level-0 call treats the mask register.
enum class mask_style : std::uint8_t {
  shared_register,  // Both forms write it and run from it.
  bits_write,       // Only the bit form writes it, and only in normal mode.
  bits_no_counter,  // As bits_write; the continuous form ignores isSetMask, and both ignore counter mode.
  argument_only,    // The register and counter mode are ignored.
};

// What a level-2 call leaves in the mask register.
enum class mask_after_count : std::uint8_t { untouched, reset, last_repeat };

// How ReduceSum joins the repeats when it is given a count.
enum class sum_order : std::uint8_t { trees, repeats_in_sequence, few_repeats_lane_wise };

enum class trunc_method : std::uint8_t { through_int32, through_float, in_place };
enum class cast_generation : std::uint8_t { none, first, inference, atlas_a2, register_based };

struct architecture {
  int id = 0;
  const char* product = "";
  int stand_in = 0;              // The architecture whose published numerics fill in for this one; 0 if it has its own.
  bool partly_modelled = false;  // A function that this row lacks may exist on the chip.

  bool register_based = false;  // The 3510 generation: Config algorithms, its Welford, fused MulAddDst.
  bool flushes = false;         // Exp, Ln, Sqrt and Div flush subnormal inputs and results.
  bool estimates = false;       // Reciprocal and Rsqrt are 8-bit estimates.
  bool level0_rsqrt_divides = false;
  bool early_precise_div = false;  // The software Div without its last two edge cases.
  bool saturates_by_default = false;
  bool can_switch_saturation = true;
  bool has_bf16_cast = false;
  trunc_method trunc = trunc_method::in_place;
  cast_generation casts = cast_generation::none;
  sum_order sums = sum_order::trees;
  bool masked_pair_sums_are_zero = true;  // Otherwise a fully masked group is not written.
  bool masked_block_sums_are_zero = true;

  mask_style masks = mask_style::shared_register;
  api_set no_counter_functions;  // These use mask_style::bits_no_counter instead.
  mask_after_count count_leaves = mask_after_count::untouched;
  bool rejects_zero_mask = false;
  bool compare_ignores_mask = false;
  bool gather_mask_counts_all = false;  // In counter mode, GatherMask's mask is the total and not a repeat's.

  std::uint32_t ub_bytes = 0;
  std::uint32_t stack_end = 0;        // Where PopStackBuffer's tensor ends.
  std::uint32_t tiling_ub_bytes = 0;  // What the platform tells a tiling function.
  std::uint32_t system_workspace_bytes = 16 << 20;
  std::uint32_t spare_global_bytes = 0;  // What aclrtMalloc adds to a size, after rounding it up to 32 bytes.
  int cores = 0;                         // Vector cores of the usual chip. Published only for 2201 and 3510.

  type_set types[api_count][3] = {};  // By call_form.

  constexpr bool accepts(api function, dtype type, call_form form = call_form::count) const {
    return types[static_cast<int>(function)][static_cast<int>(form)].has(type);
  }

  constexpr void offer(api_set functions, type_set all_forms, type_set count_form_only = {}) {
    for (int index = 0; index < api_count; ++index) {
      if (!functions.has(static_cast<api>(index))) continue;
      types[index][0] = all_forms | count_form_only;
      types[index][1] = types[index][2] = all_forms;
    }
  }

  constexpr void also_offer(api function, call_form form, type_set more) {
    type_set& accepted = types[static_cast<int>(function)][static_cast<int>(form)];
    accepted = accepted | more;
  }

  constexpr void set_ub_kib(std::uint32_t kib) { ub_bytes = stack_end = tiling_ub_bytes = kib * 1024; }
};

// Whether a Config algorithm compiles for this type.
constexpr bool accepts_algorithm(const architecture& arch, api function, dtype type, algorithm algo) {
  if (algo == algorithm::intrinsic) return true;
  if (!arch.register_based) return false;
  if (algo == algorithm::p1_ftz_true || function == api::Rsqrt) return true;
  if (is_integer(type)) return function == api::Reciprocal;
  if (algo != algorithm::p1_ftz_false) return type == dtype::f32;
  return !(function == api::Reciprocal && arch.early_precise_div && type == dtype::f16);
}

}  // namespace ulpgate
