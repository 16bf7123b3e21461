// One row per architecture, from the vendor's documentation and source (asc-devkit 9.1.0).
// Only 2201 and 3510 have published numerics. Every other row starts as a copy of one of them.
#pragma once

#include "impl/arch/architecture.h"

namespace ulpgate {
namespace rows {

using t = dtype;
constexpr type_set floats{t::f16, t::f32};
constexpr type_set narrow_integers{t::i16, t::u16, t::i32, t::u32};
constexpr type_set bytes{t::i8, t::u8};
constexpr type_set wide_integers{t::i64, t::u64};
constexpr api_set binary{api::Add, api::Sub, api::Mul, api::Max, api::Min};
constexpr api_set with_scalar{api::Adds, api::Muls, api::Maxs, api::Mins};
constexpr type_set up_to_32_bits = floats | t::bf16 | narrow_integers | bytes;
constexpr type_set reals_and_integers = up_to_32_bits | wide_integers | t::f64;
constexpr api_set logic{api::And, api::Or};
constexpr api_set shifts{api::ShiftLeft, api::ShiftRight};
constexpr api_set with_relu{api::AddRelu, api::SubRelu};
constexpr api_set multiply_add{api::MulAddDst, api::Axpy, api::FusedMulAdd, api::MulAddRelu};
constexpr api_set extremes{api::ReduceMax, api::ReduceMin};
constexpr api_set comparisons{api::Compare, api::Compares};
constexpr api_set atomics{api::SetAtomicAdd, api::SetAtomicMax};
constexpr api_set rearranging{api::Copy, api::Brcb, api::Gather, api::GatherMask};
constexpr api_set high_level{api::ClampMax, api::ClampMin, api::WelfordUpdate, api::WelfordFinalize};

constexpr architecture standing_in(architecture row, int id, const char* product) {
  row.stand_in = row.stand_in != 0 ? row.stand_in : row.id;
  row.id = id;
  row.product = product;
  return row;
}

constexpr architecture atlas_a2(int id = 2201) {
  architecture row;
  row.id = id;
  row.product = "Atlas A2 and A3 (Ascend 910B, 910_93)";
  row.estimates = true;
  row.has_bf16_cast = true;
  row.trunc = trunc_method::through_float;
  row.casts = cast_generation::atlas_a2;
  row.sums = sum_order::repeats_in_sequence;
  row.masked_pair_sums_are_zero = row.masked_block_sums_are_zero = false;
  row.count_leaves = mask_left::reset;
  row.brcb_leaves = mask_left::all_lanes;
  row.pipe_leaves = mask_left::reset;
  row.compare_ignores_mask = true;
  row.orders_int32 = false;
  row.has_saturation_flags = true;
  row.rounds_shifts = true;
  row.logic_has_16_bits = true;
  row.sum_counts_partials = true;
  row.reports_extreme_with_index = true;
  row.has_cross_core_flags = row.scalar_cache_is_documented = true;
  row.staging_offset = 184 * 1024;
  row.system_workspace_bytes = 16 << 20;
  row.spare_global_bytes = 32;
  row.cores = 40;
  row.set_ub_kib(192);
  row.stack_end -= 128;  // A message slot sits at the end.
  row.tiling_ub_bytes -= 256;
  row.offer({api::Exp, api::Ln, api::Sqrt, api::Rsqrt, api::Reciprocal, api::Abs, api::Div}, floats);
  row.offer({api::ReduceSum, api::ReduceDataBlock, api::GetReduceRepeatSumSpr, api::GetReduceRepeatMaxMinSpr}, floats);
  row.offer({api::Relu}, floats | t::i32);
  row.offer({api::Not}, {t::i16, t::u16});
  row.offer(binary | with_scalar, floats | t::i16 | t::i32);
  row.offer(logic, {t::i16, t::u16}, {t::i32, t::u32});
  row.offer(shifts, narrow_integers);
  row.offer(with_relu, floats | t::i16);
  row.offer(multiply_add | extremes | api::LeakyRelu | api::Select, floats);
  row.offer(comparisons, floats | t::i32);
  row.offer(rearranging | api::Duplicate, floats | narrow_integers | t::bf16);
  row.offer({api::CreateVecIndex}, floats | t::i16 | t::i32);
  row.offer({api::Transpose}, {t::f16, t::i16, t::u16});
  row.offer({api::TransDataTo5HD}, floats | narrow_integers | bytes);
  row.offer({api::DataCopyPad}, reals_and_integers);
  row.offer({api::Fill, api::InitOutput}, {}, reals_and_integers);
  row.offer(atomics, floats | t::bf16 | t::i8 | t::i16 | t::i32);
  row.offer_math_of(math_library::memory_based);
  row.offer(high_level, {}, floats);
  row.offer({api::ArithProgression}, {}, floats | t::i16 | t::i32);
  row.offer({api::Broadcast}, {}, up_to_32_bits);
  row.offer({api::WelfordFinalize}, {}, t::f32);
  return row;
}

// A copy of 2201 without what that chip alone has.
constexpr architecture like_atlas_a2(int id, const char* product) {
  architecture row = standing_in(atlas_a2(), id, product);
  row.sums = sum_order::tail_last;
  row.has_cross_core_flags = row.scalar_cache_is_documented = false;
  row.pipe_leaves = mask_left::untouched;
  row.has_saturation_flags = false;
  row.rounds_shifts = false;
  row.logic_has_16_bits = false;
  row.system_workspace_bytes = 2 << 20;
  row.offer(logic, {t::i16, t::u16});
  row.reports_extreme_with_index = false;
  row.withdraw({api::GetReduceRepeatSumSpr, api::GetReduceRepeatMaxMinSpr, api::InitOutput});
  return row;
}

constexpr architecture atlas_inference(int id = 2002) {
  architecture row = like_atlas_a2(id, "Atlas inference (Ascend 310P)");
  row.saturates_by_default = true;  // Its AI Core only saturates; its separate Vector Core never does.
  row.has_bf16_cast = false;
  row.trunc = trunc_method::through_int32;
  row.casts = cast_generation::inference;
  row.reduce_orders = {ReduceOrder::ORDER_VALUE_INDEX, ReduceOrder::ORDER_INDEX_VALUE};
  row.reports_extreme_alone = true;
  row.offer({api::GetReduceRepeatMaxMinSpr}, floats);
  row.rejects_zero_mask = true;
  row.brcb_leaves = mask_left::reset;
  row.brcb_stride_0_is_1 = true;
  row.gather_mask_counts_all = true;
  row.gather_mask_patterns = 6;
  row.has_hardware_barrier = false;
  row.staging_offset = 248 * 1024;
  row.cores = 8;
  row.set_ub_kib(256);
  row.offer(rearranging | api::Duplicate, floats | narrow_integers);
  row.offer(comparisons, floats);
  row.offer({api::SetAtomicAdd}, floats | t::i16);
  row.withdraw(shifts | api::Copy | api::DataCopyPad | api::SetAtomicMax);
  return row;
}

constexpr architecture atlas_training(int id) {
  architecture row = standing_in(atlas_inference(), id, "Atlas training (Ascend 910)");
  row.can_switch_saturation = false;
  row.casts = cast_generation::first;
  row.count_leaves = mask_left::last_repeat;
  row.unset_count_runs_repeats = true;
  row.sum_counts_partials = false;
  row.reduce_orders = {ReduceOrder::ORDER_VALUE_INDEX};
  row.compares_into_register = row.has_get_cmp_mask = false;
  row.has_select_modes = false;
  row.staging_offset = 0;
  row.event_ids = 4;
  row.reports_extreme_alone = false;
  row.withdraw({api::Compares, api::Fill, api::GetReduceRepeatMaxMinSpr});
  row.offer({api::Abs}, floats | t::i16);
  row.offer(binary, floats | t::i32);
  row.offer({api::Adds, api::Muls}, floats);
  row.offer(extremes | api::ReduceSum | api::ReduceDataBlock, t::f16);
  row.offer({api::SetAtomicAdd}, t::f32);
  row.offer({api::TransDataTo5HD}, bytes | t::f16 | t::i16 | t::u16);
  row.withdraw(high_level | rearranging | with_relu |
               api_set{api::Maxs, api::Mins, api::LeakyRelu, api::FusedMulAdd, api::MulAddRelu, api::CreateVecIndex,
                       api::ArithProgression, api::Broadcast});
  row.offer_math_of(math_library::first);
  row.cores = 32;
  return row;
}

constexpr architecture atlas_200i(int id = 3002) {
  architecture row = like_atlas_a2(id, "Atlas 200I/500 A2 (Ascend 310B)");
  row.reduce_orders = {ReduceOrder::ORDER_VALUE_INDEX, ReduceOrder::ORDER_ONLY_VALUE};
  row.orders_int32 = true;
  row.compares_into_register = row.has_get_cmp_mask = false;
  row.gather_has_short_indices = true;
  row.gather_counts_any_length = true;
  row.staging_offset = 0;
  row.masked_pair_sums_are_zero = row.masked_block_sums_are_zero = true;
  row.masks = mask_style::bits_no_counter;
  row.argument_only_functions = extremes | api::ReduceSum | api::Compare | api::Select;
  row.count_leaves = row.brcb_leaves = mask_left::untouched;
  row.set_ub_kib(248);
  row.offer({api::Abs}, floats | t::i8 | t::i16 | t::i32);
  row.offer({api::Not}, floats | narrow_integers | bytes);
  row.offer(with_relu | api::Compare, floats);
  row.offer({api::Compares, api::MulAddDst}, floats | narrow_integers);
  row.offer({api::Brcb}, floats | t::u16 | t::u32);
  row.offer({api::Gather}, floats | narrow_integers | t::bf16, bytes);
  row.offer({api::DataCopyPad}, up_to_32_bits);
  row.offer({api::SetAtomicAdd}, floats | t::i16 | t::i32);
  row.withdraw(high_level | api::Broadcast | api::SetAtomicMax | api::Fill);
  row.offer_math_of(math_library::atlas_200i);
  row.orders_vector_calls = true;
  row.soft_sync = soft_barrier::none;
  row.compare_ignores_mask = false;
  row.cores = 1;
  return row;
}

// A copy of 3002 without what that chip alone has.
constexpr architecture like_atlas_200i(int id, const char* product) {
  architecture row = standing_in(atlas_200i(), id, product);
  row.has_bf16_cast = false;
  row.reduce_orders = architecture{}.reduce_orders;
  row.gather_has_short_indices = false;
  row.offer({api::MulAddDst}, floats);
  row.offer({api::Duplicate}, floats | narrow_integers);
  row.offer({api::Fill}, {}, reals_and_integers);
  row.withdraw(atomics);
  return row;
}

constexpr architecture ascend_610_lite(int id) {
  architecture row = like_atlas_200i(id, "Ascend 610 Lite");
  row.masks = mask_style::argument_only;
  row.no_counter_functions = {api::Copy};
  row.set_ub_kib(256);
  row.offer_math_of(math_library::none);
  row.withdraw({api::Brcb, api::Gather, api::CreateVecIndex, api::Compares});
  return row;
}

constexpr architecture kirin(int id, const char* product) {
  architecture row = like_atlas_200i(id, product);
  row.has_get_cmp_mask = true;
  row.level0_rsqrt_divides = true;
  row.total_reductions = workplace::registers;
  row.sums = sum_order::trees;
  row.widens_short_sums = true;
  row.reports_extreme_alone = row.reports_extreme_with_index = true;
  row.offer({api::GetReduceRepeatMaxMinSpr}, floats);
  row.brcb_stride_0_is_1 = true;
  row.gather_counts_any_length = false;
  row.event_ids = 4;
  row.soft_sync = soft_barrier::own_pipes;
  row.trunc = trunc_method::in_place;
  row.masks = mask_style::bits_write;
  row.no_counter_functions = {api::Reciprocal, api::Not};
  row.argument_only_functions = {api::Compare};
  row.grouped_calls_write_bits = row.gather_leaves_its_mask = true;
  row.set_ub_kib(118);
  row.offer({api::Abs}, floats | t::i16 | t::i32, t::i8);
  row.offer({api::Not}, floats | narrow_integers, bytes);
  row.also_offer(api::Not, call_form::continuous_mask, bytes);
  row.offer(binary | comparisons, floats | narrow_integers, bytes);
  row.offer(with_scalar, floats | t::i16 | t::i32, bytes | t::u16 | t::u32);
  row.offer(logic | shifts, narrow_integers, bytes);
  row.offer({api::SubRelu}, floats | t::i16, wide_integers);
  row.offer({api::Axpy}, floats, wide_integers);
  row.offer({api::Select, api::Gather, api::GatherMask}, floats | narrow_integers);
  row.offer({api::CreateVecIndex}, floats | t::i16 | t::i32, t::i8);
  row.withdraw({api::AddRelu, api::MulAddRelu, api::ArithProgression});
  row.offer_math_of(math_library::kirin);
  row.compare_ignores_mask = true;
  return row;
}

constexpr architecture kirin_9030(int id) {
  architecture row = kirin(id, "Kirin 9030");
  row.no_counter_functions = {api::Reciprocal, api::Not, api::Abs, api::Relu, api::Sqrt, api::Ln};
  row.also_offer(api::Abs, call_form::continuous_mask, t::i8);
  return row;
}

constexpr architecture ascend_950(int id = 3510) {
  architecture row;
  row.id = id;
  row.product = "Ascend 950PR and 950DT";
  row.is_regbase = true;
  row.flushes = true;
  row.fuses_multiply_add = true;
  row.has_config_algorithms = true;
  row.nan_is_unequal = true;
  row.has_saturation_flags = true;
  row.limits_shift_distance = false;
  row.library = row.total_reductions = workplace::registers;
  row.has_bf16_cast = true;
  row.casts = cast_generation::regbase;
  row.sums = sum_order::few_repeats_lane_wise;
  row.widens_short_sums = true;
  row.masks = mask_style::bits_write;
  row.grouped_calls_write_bits = true;
  row.pipe_leaves = mask_left::reset;
  row.pipe_resets_casts = true;
  row.compares_whole_repeats = false;
  row.copies_by_count = row.has_signed_copy_strides = true;
  row.brcb_stride_0_is_1 = true;
  row.gather_has_short_indices = row.gather_counts_any_length = true;
  row.gather_leaves_its_mask = row.pattern_is_left_as_mask = row.pattern_has_element_size = true;
  row.queues = queue_signal::mutexes;
  row.soft_sync = soft_barrier::counters;
  row.cross_core_wait_blocks_all = false;
  row.orders_vector_calls = row.has_cross_core_flags = row.scalar_cache_is_documented = true;
  row.system_workspace_bytes = 16 << 20;
  row.cores = 64;
  row.most_cores = 72;
  row.set_ub_kib(248);
  const type_set arithmetic = floats | t::bf16 | narrow_integers;
  row.offer({api::Exp, api::Ln, api::Sqrt, api::Rsqrt, api::Div}, floats);
  row.offer({api::Reciprocal}, floats, wide_integers);
  row.offer({api::Relu}, floats | t::i32, t::i64);
  row.offer({api::Abs}, floats | t::i16 | t::i32, {t::i8, t::i64, t::c32, t::c64});
  row.offer({api::Not}, floats | narrow_integers, bytes | wide_integers);
  row.offer({api::Neg}, {}, floats | t::i8 | t::i16 | t::i32 | t::i64);
  row.offer(binary | api::Duplicate, arithmetic, bytes | wide_integers);
  row.offer({api::Mul}, arithmetic, wide_integers);
  row.offer(with_scalar, floats | t::bf16 | t::i16 | t::i32, bytes | wide_integers);
  row.offer({api::Muls}, floats | t::bf16 | t::i16 | t::i32, wide_integers);
  row.offer(logic | shifts, narrow_integers, bytes | wide_integers);
  row.offer(with_relu, floats | t::i16, wide_integers);
  row.offer({api::LeakyRelu, api::ReduceDataBlock, api::GetReduceRepeatSumSpr}, floats);
  row.offer(multiply_add, floats, wide_integers);
  row.offer({api::FusedMulAdd, api::Axpy}, floats | t::bf16, wide_integers);
  row.offer({api::ReduceSum}, floats | t::i32 | t::u32, wide_integers);
  row.offer(extremes, floats | narrow_integers, wide_integers);
  row.offer(rearranging | comparisons | api::Select, arithmetic, bytes | wide_integers);
  row.offer({api::Gather}, arithmetic | wide_integers, bytes);
  row.offer({api::GatherMask}, arithmetic, bytes);
  row.offer({api::CreateVecIndex}, floats | t::i16 | t::i32, {t::i8, t::i64});
  row.offer({api::Transpose}, {t::f16, t::i16, t::u16});
  row.offer({api::TransDataTo5HD}, up_to_32_bits);
  row.offer({api::DataCopyPad}, reals_and_integers | t::c32 | t::c64);
  row.offer({api::Fill, api::InitOutput}, {}, reals_and_integers);
  row.offer(atomics, floats | t::bf16 | t::i8 | t::i16 | t::i32);
  row.offer_math_of(math_library::register_based);
  row.also_offer(api::Sign, call_form::count, t::i64);
  row.offer(high_level, {}, floats);
  row.offer({api::ArithProgression}, {}, floats | t::i16 | t::i32 | t::i64);
  row.offer({api::Broadcast}, {}, up_to_32_bits);
  row.offer({api::Clamp}, {}, arithmetic | bytes | wide_integers);
  row.offer({api::WelfordUpdate}, {}, floats | t::bf16);
  row.offer({api::WelfordFinalize}, {}, t::f32);
  return row;
}

constexpr architecture mc62(int id) {
  architecture row = standing_in(ascend_950(), id, "MC62");
  row.early_precise_div = true;
  row.sums = sum_order::trees;
  row.totals_32_bit_integers = false;
  row.withdraw({api::GetReduceRepeatSumSpr});
  row.has_saturation_flags = false;
  row.reduce_orders = {ReduceOrder::ORDER_VALUE_INDEX, ReduceOrder::ORDER_ONLY_VALUE};
  row.system_workspace_bytes = 2 << 20;
  return row;
}

// Trunc's header is the only place where these appear.
constexpr architecture trunc_only(int id, const char* product) {
  architecture row = standing_in(ascend_950(), id, product);
  row.partly_modelled = true;
  row.has_saturation_flags = false;
  row.system_workspace_bytes = 2 << 20;
  for (int index = 0; index < api_count; ++index) row.withdraw(static_cast<api>(index));
  row.offer_math_of(math_library::trunc_only);
  row.casts = cast_generation::none;
  row.has_bf16_cast = false;
  return row;
}

}  // namespace rows

// The build reads each row's number from these lines, to compile the suite for it.
// clang-format off
inline constexpr architecture architectures[] = {
    rows::atlas_training(1001),
    rows::atlas_inference(2002),
    rows::atlas_a2(2201),
    rows::atlas_200i(3002),
    rows::ascend_610_lite(3102),
    rows::kirin(3003, "Kirin X90"),
    rows::kirin_9030(3113),
    rows::ascend_950(3510),
    rows::mc62(5102),
    rows::trunc_only(9201, "Ascend 960DT"),
    rows::trunc_only(5162, "Ascend 5162A"),
};
// clang-format on

// The row's position in `architectures`, or -1. 3101 is the old name of 3510.
constexpr int architecture_index(int id) {
  int index = 0;
  for (const architecture& row : architectures) {
    if (row.id == (id == 3101 ? 3510 : id)) return index;
    ++index;
  }
  return -1;
}

}  // namespace ulpgate
