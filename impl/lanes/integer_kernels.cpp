// The integer and bitwise instructions, built once per instruction set. Arithmetic wraps.
#include <stdexcept>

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
    case opcode::pair_add: {
      const auto* source = static_cast<const T*>(job.sources[0]);
      auto* result = static_cast<T*>(job.result);
      for (std::size_t at = 0; at < job.count; ++at) result[at] = static_cast<T>(source[2 * at] + source[2 * at + 1]);
      return;
    }
    default: throw std::logic_error("no such integer instruction");
  }
}

template <class T>
void run_typed(opcode code, const lane_job& job) {
  switch (code) {
    case opcode::relu: return ULPGATE_UNARY(x > 0 ? x : 0);
    case opcode::max: return ULPGATE_BINARY(a > b ? a : b);
    case opcode::min: return ULPGATE_BINARY(a < b ? a : b);
    case opcode::reciprocal:
      return ULPGATE_UNARY(x == 0                                                       ? static_cast<T>(-1)
                           : x == 1 || (std::is_signed_v<T> && x == static_cast<T>(-1)) ? x
                                                                                        : T{0});
    default: return run_modular<std::make_unsigned_t<T>>(code, job);
  }
}

#undef ULPGATE_UNARY
#undef ULPGATE_BINARY

}  // namespace

void integer_kernel(const instruction& step, const lane_job& job) {
  visit_integer(step.type, [&](auto tag) { run_typed<typename decltype(tag)::type>(step.code, job); });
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
