// The high-level functions, as the thin headers call them. A null `scratch` means the overload without a buffer.
#pragma once

#include <cstdint>

#include "impl/arch/architecture.h"
#include "impl/core/calls.h"

namespace ulpgate {

struct math_options {
  dtype type;
  bool reuse_source = false;
  bool precise = false;  // Tanh's SUBSECTION_COMPENSATION, or Gelu's highPrecision.
};

// A function of one input says how an architecture computes it. Each is defined in math/ or activation/.
struct math_recipe;
using math_function = math_recipe(const architecture& arch, const math_options& options);
namespace recipes {
#define ULPGATE_DECLARE_RECIPE(name, ...) math_function name;
ULPGATE_FOR_EACH_MATH_FUNCTION(ULPGATE_DECLARE_RECIPE)
#undef ULPGATE_DECLARE_RECIPE
}  // namespace recipes

struct math_call {
  caller from;
  math_function& function;
  math_options options;
  local_view result;
  local_view source;
  const local_view* scratch;
  std::int64_t count;
};
void run_math(const math_call& call);

struct broadcast_call {
  caller from;
  dtype type;
  local_view result;
  local_view source;
  const std::uint32_t* result_shape;
  const std::uint32_t* source_shape;
  int rank;
  int axis;
  const local_view* scratch;
};
void run_broadcast(const broadcast_call& call);

// ClampMax has only an upper bound and ClampMin only a lower one.
struct clamp_call {
  caller from;
  dtype type;
  local_view result;
  local_view source;
  const operand* lower;
  const operand* upper;
  const local_view* scratch;
  std::int64_t count;
};
void run_clamp(const clamp_call& call);

// The outputs and inputs hold means and sums of squared deviations, one per lane.
struct welford_tensors {
  local_view output_mean;
  local_view output_variance;
  local_view input_mean;
  local_view input_variance;
  const local_view* extra;  // Update's samples, or Finalize's counts if it has them.
  const local_view* scratch;
};

struct welford_update_settings {
  dtype sample_type;
  std::uint32_t rows;
  std::uint32_t length;
  std::uint32_t computed_length;
  float count_reciprocal;
  bool reuse_source;
  bool copy_rest;
};
void run_welford_update(const caller& from, const welford_tensors& tensors, const welford_update_settings& settings);

struct welford_finalize_settings {
  std::uint32_t rows;
  std::uint32_t length;
  std::uint32_t head_count;
  std::uint32_t head_length;
  std::uint32_t tail_count;
  std::uint32_t tail_length;
  float length_reciprocal;
  float total_reciprocal;
  float variance_factor;  // total_reciprocal, or its corrected form.
};
void run_welford_finalize(const caller& from, const welford_tensors& tensors,
                          const welford_finalize_settings& settings);

// Temporary buffer sizes, in bytes, as the vendor's host library gives them.
struct scratch_sizes {
  std::uint32_t largest;
  std::uint32_t smallest;
};
// How many times the source's size a function of one input can use.
std::uint32_t math_scratch_factor(math_function& function, std::uint32_t type_size, bool reuse_source);
scratch_sizes math_scratch(math_function& function, std::int64_t count, std::uint32_t type_size, bool reuse_source);
std::uint32_t round_scratch_factor(int arch, std::uint32_t type_size);
scratch_sizes round_scratch(int arch, std::int64_t count, std::uint32_t type_size);
struct broadcast_extents {
  std::int64_t source_count;
  std::int64_t source_columns;
  std::int64_t rows;
  std::int64_t columns;
};
scratch_sizes broadcast_scratch(int arch, const broadcast_extents& extents, std::uint32_t type_size);
scratch_sizes gelu_scratch(std::int64_t count);
scratch_sizes clamp_scratch(std::int64_t count, std::uint32_t type_size);
scratch_sizes welford_update_scratch(workplace library, std::int64_t count, std::uint32_t type_size, bool reuse_source);
scratch_sizes welford_finalize_scratch(workplace library, std::int64_t length);

}  // namespace ulpgate
