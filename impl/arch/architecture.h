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

// What a call that takes no mask leaves in the mask register.
enum class mask_left : std::uint8_t {
  untouched,
  all_lanes,
  reset,  // All lanes, and normal mode.
  last_repeat,
};

// How ReduceSum joins the repeats when it is given a count.
enum class sum_order : std::uint8_t { trees, tail_last, repeats_in_sequence, few_repeats_lane_wise };

// Where a function keeps its intermediate values. The vendor has separate code for each.
enum class workplace : std::uint8_t { memory, registers };

// What a queue's buffers take from the core, to hand a tensor from one pipe to another.
enum class queue_signal : std::uint8_t { events, mutexes };

// What SyncAll with workspaces is.
enum class soft_barrier : std::uint8_t {
  none,
  own_pipes,          // It waits for no other block, and touches neither workspace.
  counters,           // A block raises its counter at the start of ubWorkspace.
  counters_by_block,  // Or at its own place there.
};

enum class trunc_method : std::uint8_t { through_int32, through_float, in_place };
enum class cast_generation : std::uint8_t { none, first, inference, atlas_a2, regbase };

struct architecture {
  int id = 0;
  const char* product = "";
  int stand_in = 0;              // The architecture whose published numerics fill in for this one; 0 if it has its own.
  bool partly_modelled = false;  // A function that this row lacks may exist on the chip.
  bool is_regbase = false;       // Operators keep their code for it apart, in arch35/ and in files that end in _apt.

  // Arithmetic.
  bool flushes = false;    // Exp, Ln, Sqrt and Div flush subnormal inputs and results.
  bool estimates = false;  // Reciprocal and Rsqrt are 8-bit estimates.
  bool fuses_multiply_add = false;
  bool has_config_algorithms = false;
  bool level0_rsqrt_divides = false;
  bool early_precise_div = false;  // The software Div without its last two edge cases.
  bool nan_is_unequal = false;     // What CMPMODE::NE says of a NaN.
  bool saturates_by_default = false;
  bool can_switch_saturation = true;  // A launch can.
  bool has_saturation_flags = false;  // A kernel can.
  bool has_bf16_cast = false;
  bool rounds_shifts = false;  // The others take ShiftRight's roundEn, and ignore it.
  bool limits_shift_distance = true;
  bool logic_has_16_bits = false;  // And and Or take a count of wider elements as one of 16-bit lanes.
  bool pipe_resets_casts = false;  // InitSocState sets the dequantize scale to 1, and makes casts saturate.
  trunc_method trunc = trunc_method::in_place;
  cast_generation casts = cast_generation::none;
  workplace library = workplace::memory;  // Of the high-level functions.

  // Reductions.
  workplace total_reductions = workplace::memory;
  sum_order sums = sum_order::trees;
  bool masked_pair_sums_are_zero = true;  // Otherwise a fully masked group is not written.
  bool masked_block_sums_are_zero = true;
  bool sum_counts_partials =
      false;                       // ReduceSum adds its repeats' sums in counter mode, and leaves their count as bits.
  bool widens_short_sums = false;  // A repeat of 16-bit integers has a sum of 32 bits.
  bool totals_32_bit_integers = true;  // Otherwise only the sums of single repeats take them.
  bool reports_extreme_alone = false;  // The two forms of GetReduceRepeatMaxMinSpr.
  bool reports_extreme_with_index = false;
  enum_set<ReduceOrder> reduce_orders{ReduceOrder::ORDER_VALUE_INDEX, ReduceOrder::ORDER_INDEX_VALUE,
                                      ReduceOrder::ORDER_ONLY_VALUE, ReduceOrder::ORDER_ONLY_INDEX};

  // The mask register.
  mask_style masks = mask_style::shared_register;
  api_set no_counter_functions;           // These use mask_style::bits_no_counter instead.
  api_set argument_only_functions;        // And these mask_style::argument_only. See plan_lanes_as.
  bool grouped_calls_write_bits = false;  // Select and the reductions of groups write a bit mask in counter mode too.
  mask_left count_leaves = mask_left::untouched;
  mask_left brcb_leaves = mask_left::untouched;
  mask_left pipe_leaves = mask_left::untouched;  // InitSocState, which a new TPipe calls.
  bool rejects_zero_mask = false;
  bool unset_count_runs_repeats = false;  // Adds with a count and without isSetMask runs all repeats, and not one.

  // Compare and Select.
  bool compare_ignores_mask = false;
  bool compares_whole_repeats = true;  // A count must fill them.
  bool orders_int32 = true;            // Otherwise it has only CMPMODE::EQ for them.
  bool compares_into_register = true;
  bool has_get_cmp_mask = true;
  bool has_select_modes = true;  // Otherwise only VSEL_CMPMASK_SPR.

  // Moves.
  bool copies_by_count = false;
  bool has_signed_copy_strides = false;
  bool brcb_stride_0_is_1 = false;
  bool gather_has_short_indices = false;  // Elements of up to 16 bits are found by an index of 16 bits.
  bool gather_counts_any_length = false;  // Otherwise a count may fill at most 255 repeats.
  bool gather_mask_counts_all = false;    // In counter mode, GatherMask's mask is the total and not a repeat's.
  bool gather_leaves_its_mask = false;    // A continuous one too.
  bool pattern_is_left_as_mask = false;   // GatherMask's built-in one.
  bool pattern_has_element_size = false;  // Otherwise GatherMask's tensor of bits has 16 or 32.
  int gather_mask_patterns = 7;

  // Synchronisation.
  int event_ids = 8;  // For each pair of pipes.
  queue_signal queues = queue_signal::events;
  bool orders_vector_calls = false;  // One ends before the next starts, with no PipeBarrier.
  bool has_hardware_barrier = true;  // SyncAll without workspaces.
  soft_barrier soft_sync = soft_barrier::counters_by_block;
  bool has_cross_core_flags = false;
  bool cross_core_wait_blocks_all = true;   // Otherwise only the pipe that it names.
  bool scalar_cache_is_documented = false;  // Otherwise it is not known whether copies see what it holds.

  // Memory and cores.
  std::uint32_t staging_offset = 0;  // Where Select stages its operands in the unified buffer; 0 if it does not.
  std::uint32_t ub_bytes = 0;
  std::uint32_t stack_end = 0;        // Where PopStackBuffer's tensor ends.
  std::uint32_t tiling_ub_bytes = 0;  // What the platform tells a tiling function.
  std::uint32_t system_workspace_bytes = 2 << 20;
  std::uint32_t spare_global_bytes = 0;  // What aclrtMalloc adds to a size, after rounding it up to 32 bytes.
  int cores = 0;                         // Vector cores of the usual chip. Published only for 2201 and 3510.
  int most_cores = 50;                   // The vendor's bound for all chips.

  type_set types[api_count][3] = {};  // By call_form.

  constexpr bool accepts(api function, dtype type, call_form form = call_form::count) const {
    return types[static_cast<int>(function)][static_cast<int>(form)].has(type);
  }

  constexpr mask_style masks_of(api function) const {
    if (argument_only_functions.has(function)) return mask_style::argument_only;
    return no_counter_functions.has(function) ? mask_style::bits_no_counter : masks;
  }

  constexpr void offer(api_set functions, type_set all_forms, type_set count_form_only = {}) {
    for (int index = 0; index < api_count; ++index) {
      if (!functions.has(static_cast<api>(index))) continue;
      types[index][0] = all_forms | count_form_only;
      types[index][1] = types[index][2] = all_forms;
    }
  }

  constexpr void withdraw(api_set functions) { offer(functions, {}); }

  // In place of those that it had.
  constexpr void offer_math_of(math_library generation) {
    constexpr math_library first = math_library::first, memory_based = math_library::memory_based,
                           atlas_200i = math_library::atlas_200i, kirin = math_library::kirin,
                           register_based = math_library::register_based, trunc_only = math_library::trunc_only;
    constexpr type_set floats{dtype::f16, dtype::f32};
#define ULPGATE_OFFER(name, ...) \
  offer({api::name}, {}, enum_set<math_library>{__VA_ARGS__}.has(generation) ? floats : type_set{});
    ULPGATE_FOR_EACH_MATH_FUNCTION(ULPGATE_OFFER)
#undef ULPGATE_OFFER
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
  if (!arch.has_config_algorithms) return false;
  if (algo == algorithm::p1_ftz_true || function == api::Rsqrt) return true;
  if (is_integer(type)) return function == api::Reciprocal;
  if (algo != algorithm::p1_ftz_false) return type == dtype::f32;
  return !(function == api::Reciprocal && arch.early_precise_div && type == dtype::f16);
}

}  // namespace ulpgate
