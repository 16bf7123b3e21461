// Exp, Ln, Sqrt and Div, rounded to the other neighbour of the exact value where that is the wanted direction.
// A device that is within 1 ULP returns one of the two.
#include <algorithm>
#include <bit>
#include <cstring>
#include <stdexcept>

#include "impl/lanes/exp_exceeds.h"
#include "impl/lanes/kernel.h"
#include "impl/numeric/float16.h"

namespace ulpgate {
namespace {

int sign_of(double value) { return value > 0 ? 1 : value < 0 ? -1 : 0; }

// The sign of (exact - nearest). A product of two floats is exact in double.
int side_of_exact(opcode code, double a, double b, double nearest) {
  switch (code) {
    case opcode::exp:
    case opcode::exp_subnormal: return a == 0 ? 0 : nearest == 1 ? sign_of(a) : exp_exceeds(a, nearest) ? 1 : -1;
    case opcode::ln:
    case opcode::ln_subnormal: return exp_exceeds(nearest, a) ? -1 : 1;
    case opcode::sqrt:
    case opcode::sqrt_subnormal: return sign_of(a - nearest * nearest);
    case opcode::div:
    case opcode::div_subnormal: return sign_of((a - nearest * b) * b);
    case opcode::reciprocal:
    case opcode::reciprocal_subnormal: return sign_of((1 - nearest * a) * a);
    case opcode::sqrt_refined:
    case opcode::rsqrt_refined:
    case opcode::div_compensated:
    case opcode::div_subnormal_compensated:
    case opcode::reciprocal_compensated:
    case opcode::rsqrt_subnormal:
    case opcode::rsqrt_subnormal_compensated: return 0;  // These sequences stay as they are.
    default: throw std::logic_error("this instruction cannot be perturbed");
  }
}

template <class T, class Word>
void perturb_lanes(const instruction& step, T* results, const lane_sources& sources, std::size_t count) {
  constexpr binary_format format = sizeof(T) == 2 ? binary16 : binary32;
  instruction nearest = step;
  nearest.perturbed = perturbation::none;
  constexpr std::size_t piece = 512;
  for (std::size_t done = 0; done < count; done += piece) {
    const std::size_t lanes = std::min(piece, count - done);
    T operands[2][piece] = {};
    for (std::size_t position = 0; position < 2 && sources[position].data != nullptr; ++position) {
      const auto* given = static_cast<const T*>(sources[position].data);
      sources[position].broadcast ? std::fill_n(operands[position], lanes, *given)
                                  : std::copy_n(given + done, lanes, operands[position]);
    }
    run_lanes(nearest, results + done, {{{operands[0]}, {operands[1]}}}, lanes);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const auto bits = std::bit_cast<Word>(results[done + lane]);
      const std::uint64_t magnitude = bits & (format.sign_bit() - 1);
      // Zeros, flushed or saturated results and their neighbours stay.
      if (magnitude <= format.smallest_normal() || magnitude >= format.infinity() - 1) continue;
      const double a = static_cast<float>(operands[0][lane]);
      const double b = static_cast<float>(operands[1][lane]);
      const double result = static_cast<float>(results[done + lane]);
      if (!__builtin_isfinite(a) || !__builtin_isfinite(b)) continue;
      // A device gives equal inputs equal results, so the random choice is a hash of them.
      const bool upward = step.perturbed == perturbation::at_random
                              ? (std::bit_cast<std::uint64_t>(a + 3 * b) >> 20) * 0x9e3779b97f4a7c15 >> 63 != 0
                              : step.perturbed == perturbation::up;
      if (side_of_exact(step.code, a, b, result) != (upward ? 1 : -1)) continue;
      results[done + lane] = std::bit_cast<T>(static_cast<Word>(upward == (result > 0) ? bits + 1 : bits - 1));
    }
  }
}

}  // namespace

void run_perturbed(const instruction& step, void* result, const lane_sources& sources, std::size_t count) {
  if (step.code == opcode::rsqrt) {  // Both of its instructions are perturbed.
    instruction part = step;
    part.code = opcode::sqrt;
    run_perturbed(part, result, sources, count);
    part.code = opcode::reciprocal;
    return run_perturbed(part, result, {{{result}}}, count);
  }
  if (step.code == opcode::complex_abs) {
    instruction nearest = step;
    nearest.perturbed = perturbation::none;
    return run_lanes(nearest, result, sources, count);
  }
  if (step.type == dtype::f16)
    return perturb_lanes<half, std::uint16_t>(step, static_cast<half*>(result), sources, count);
  perturb_lanes<float, std::uint32_t>(step, static_cast<float*>(result), sources, count);
}

}  // namespace ulpgate
