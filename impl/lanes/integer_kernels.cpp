// The integer and bitwise instructions, built once per instruction set. Arithmetic wraps.
#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl/lanes/integer_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl/lanes/formats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

#define ULPGATE_UNARY(expression) transform_values<T, T, 1>(job, [](T x) HWY_ATTR { return expression; })
#define ULPGATE_BINARY(expression) transform_values<T, T, 2>(job, [](T a, T b) HWY_ATTR { return expression; })

template <class T, class Join>
void join_pairs(const lane_job job, Join join) {
  const auto* source = static_cast<const T*>(job.sources[0]);
  auto* result = static_cast<T*>(job.result);
  for (std::size_t at = 0; at < job.count; ++at) result[at] = static_cast<T>(join(source[2 * at], source[2 * at + 1]));
}

// Arithmetic for a signed type. Any distance from the width on shifts everything out.
template <class T>
T shifted_right(T value, T distance) {
  return std::cmp_less(distance, 8 * sizeof(T)) ? value >> distance : value >> (8 * sizeof(T) - 1) >> 1;
}

// Saturates. The table of casts has no pair of one size.
template <class To>
void cast_to(dtype source, const lane_job& job) {
  visit_integer(source, [&](auto tag) {
    using From = typename decltype(tag)::type;
    if constexpr (sizeof(From) != sizeof(To) &&
                  (sizeof(From) + sizeof(To) < 8 || std::is_same_v<std::common_type_t<To, From>, std::int64_t>)) {
      using to = std::numeric_limits<To>;
      using from = std::numeric_limits<From>;
      constexpr From lowest = std::cmp_less(from::min(), to::min()) ? static_cast<From>(to::min()) : from::min();
      constexpr From highest = std::cmp_less(to::max(), from::max()) ? static_cast<From>(to::max()) : from::max();
      transform_values<To, From, 1>(job, [](From x) HWY_ATTR {
        return x < lowest ? lowest : x > highest ? highest : x;
      });
    }
  });
}

template <class T>
void multiply_add(const lane_job job) {
  const auto operand = [&](int position, std::size_t lane) {
    return static_cast<const T*>(job.sources[position])[lane & job.index_masks[position]];
  };
  for (std::size_t lane = 0; lane < job.count; ++lane)
    static_cast<T*>(job.result)[lane] = static_cast<T>(1U * operand(0, lane) * operand(1, lane) + operand(2, lane));
}

// These give the same bits for signed and unsigned operands.
template <class T>
void run_modular(opcode code, const lane_job& job) {
  switch (code) {
    case opcode::copy: return ULPGATE_UNARY(x);
    case opcode::bit_not: return ULPGATE_UNARY(~x);
    case opcode::neg: return ULPGATE_UNARY(0U - x);
    case opcode::abs: return ULPGATE_UNARY(static_cast<std::make_signed_t<T>>(x) < 0 ? 0U - x : x);
    case opcode::add: return ULPGATE_BINARY(a + b);
    case opcode::sub: return ULPGATE_BINARY(a - b);
    case opcode::mul: return ULPGATE_BINARY(1U * a * b);
    case opcode::multiply_add:
    case opcode::fused_multiply_add: return multiply_add<T>(job);
    case opcode::bit_and: return ULPGATE_BINARY(a & b);
    case opcode::bit_or: return ULPGATE_BINARY(a | b);
    case opcode::shift_left: return ULPGATE_BINARY(b < 8 * sizeof(T) ? (1U * a) << b : 0);
    case opcode::pair_add: return join_pairs<T>(job, [](T a, T b) { return a + b; });
    default: throw std::logic_error("no such integer instruction");
  }
}

template <class T>
void run_typed(const instruction& step, const lane_job& job) {
  switch (step.code) {
    case opcode::cast: return cast_to<T>(step.source, job);
    case opcode::pair_max: return join_pairs<T>(job, [](T a, T b) { return std::max(a, b); });
    case opcode::pair_min: return join_pairs<T>(job, [](T a, T b) { return std::min(a, b); });
    case opcode::shift_right:
      if (step.mode != rounding::nearest_away) return ULPGATE_BINARY(shifted_right(a, b));
      return ULPGATE_BINARY(b == 0 ? a : shifted_right(a, b) + (shifted_right<T>(a, b - 1) & 1));
    case opcode::relu: return ULPGATE_UNARY(x > 0 ? x : 0);
    case opcode::max: return ULPGATE_BINARY(a > b ? a : b);
    case opcode::min: return ULPGATE_BINARY(a < b ? a : b);
    case opcode::reciprocal:
      return ULPGATE_UNARY(x == 0                                                       ? static_cast<T>(-1)
                           : x == 1 || (std::is_signed_v<T> && x == static_cast<T>(-1)) ? x
                                                                                        : T{0});
    default: return run_modular<std::make_unsigned_t<T>>(step.code, job);
  }
}

#undef ULPGATE_UNARY
#undef ULPGATE_BINARY

}  // namespace

void integer_kernel(const instruction& step, const lane_job& job) {
  visit_integer(step.type, [&](auto tag) { run_typed<typename decltype(tag)::type>(step, job); });
}

}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {
HWY_EXPORT(integer_kernel);
void run_integer_kernel(const instruction& step, const lane_job& job) {
  HWY_DYNAMIC_DISPATCH(integer_kernel)(step, job);
}
}  // namespace ulpgate
#endif
