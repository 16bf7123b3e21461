// Measures any C++ function of half, bfloat16 or float against a formula.
//
//   const auto cell = ulpgate::measure<float>([](float x) { return my_exp(x); }, "exp(x)");
//   BOOST_TEST(ulpgate::within(cell, 1.0));   // from <ulpgate/boost_test.h>
#pragma once

#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "impl/numeric/float16.h"
#include "validation/files/results.h"

namespace ulpgate {

enum class depth : std::uint8_t { quick, full };

struct measure_options {
  // One 16-bit input is always swept in full, and one float at full depth. Two or three inputs are sampled.
  ulpgate::depth depth = depth::quick;
  std::vector<std::string> variables;  // By default x; or a, b and c.
  bool flush = false;
  bool saturate = false;
  unsigned threads = 0;   // The function is called from this many at once. 0 means one per processor.
  bool stepwise = false;  // Also hold each result to the stepwise rule, for within_stepwise_rule.
};

using erased_function = std::function<void(std::size_t count, std::span<const void* const> inputs, void* results)>;
cell measure_erased(const erased_function& function, dtype type, std::size_t arity, const std::string& formula,
                    const measure_options& options);

// Empty if the error is at most `max_ulp` and no result is a special mismatch. Otherwise says why, with the input.
std::string objection_to(const cell& measured, double max_ulp);
std::string objection_to_rounding(const cell& measured);
std::string objection_to_steps(const cell& measured);

// The maximum, the counts and the worst input, on one line.
std::string summary_of(const cell& measured);

namespace adapt {

template <class T, std::size_t>
using each = T;

// Tries each number of inputs in turn, first as values and then as spans.
template <class T, class Function, std::size_t... Input>
cell measure_with(Function& function, const std::string& formula, const measure_options& options,
                  std::index_sequence<Input...>) {
  constexpr std::size_t arity = sizeof...(Input);
  constexpr bool on_values = std::is_invocable_v<Function&, each<T, Input>...>;
  if constexpr (on_values || std::is_invocable_v<Function&, each<std::span<const T>, Input>..., std::span<T>>) {
    const auto erased = [&](std::size_t count, std::span<const void* const> inputs, void* results) {
      const std::span<const T> in[] = {{static_cast<const T*>(inputs[Input]), count}...};
      const std::span out(static_cast<T*>(results), count);
      if constexpr (on_values) {
        for (std::size_t at = 0; at < count; ++at) out[at] = static_cast<T>(function(in[Input][at]...));
      } else {
        std::memset(results, 0xff, out.size_bytes());  // A result that is never written is then NaN.
        function(in[Input]..., out);
      }
    };
    return measure_erased(erased, dtype_of<T>(), arity, formula, options);
  } else {
    static_assert(arity < 3, "the function must take one to three values, or as many spans and a span for the results");
    return measure_with<T>(function, formula, options, std::make_index_sequence<arity + 1>{});
  }
}

}  // namespace adapt

// `function` is T(T...) or void(std::span<const T>..., std::span<T>). It runs in the default floating-point
// environment, and must give the same result whenever it is given the same inputs.
template <class T, class Function>
cell measure(Function&& function, const std::string& formula, const measure_options& options = {}) {
  static_assert(type_set{dtype::f16, dtype::bf16, dtype::f32}.has(dtype_of<T>()),
                "the type must be half, bfloat16 or float");
  return adapt::measure_with<T>(function, formula, options, std::make_index_sequence<1>{});
}

}  // namespace ulpgate
