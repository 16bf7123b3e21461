#include "validation/check/reducing_formula.h"

#include "reference/tensors/ball_stages.h"
#include "reference/tensors/settle.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

// Axes of length 1 do not count, and a flat list fits any shape.
bool fits(shape_type a, shape_type b) {
  std::erase(a, 1);
  std::erase(b, 1);
  return a == b || (std::min(a.size(), b.size()) == 1 && element_count(a) == element_count(b));
}

}  // namespace

reference::input_tensor formula_input(const std::string& name, dtype type, const shape_type& shape,
                                      const void* values) {
  reference::input_tensor input{shape, std::vector<double>(element_count(shape))};
  for (std::size_t at = 0; at < input.values.size(); ++at) {
    const auto [high, low] = decode(type, bits_at(type, values, at));
    if (low != 0)
      throw usage_error("{} holds an integer beyond 2^53, which a formula with a reduction cannot take", name);
    input.values[at] = high;
  }
  return input;
}

// A reduction that does not say keeps its axes. Where that cannot give the results' shape, it drops them as in NumPy.
reference::staged_call reducing_formula::call_for(std::span<const reference::input_tensor> inputs,
                                                  const shape_type& results) const {
  std::string cause;
  for (const bool keeps_axes : {true, false}) {
    try {
      reference::staged_call call(stages_, inputs, keeps_axes);
      const shape_type& own = call.shapes.back().terms;
      if (fits(own, results)) return call;
      if (keeps_axes)
        cause = fmt::format("it gives the shape {}, and the results have {}", shape_text(own), shape_text(results));
    } catch (const reference::shape_error& error) {
      if (keeps_axes) cause = error.what();
    }
  }
  throw usage_error("formula: {}", cause);
}

std::vector<double> reducing_formula::exact(std::span<const reference::input_tensor> inputs, const shape_type& results,
                                            dtype type) const {
  const auto [precision, max_exponent] = format_of(type);
  reference::settled_values found = settle(call_for(inputs, results), {precision, max_exponent, is_integer(type)});
  if (found.undecided) {
    throw usage_error("formula: its value at index {} is undecided; it lies on a jump, or is an integer beyond 2^53",
                      *found.undecided);
  }
  return std::move(found.values);
}

std::vector<double> reducing_formula::moved(std::vector<reference::input_tensor> inputs,
                                            const std::vector<dtype>& types, const shape_type& results,
                                            const input_move& move) const {
  std::uint64_t position = 0;
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    if (is_integer(types[at])) continue;
    for (double& value : inputs[at].values) value = move(position++, value);
  }
  return evaluate_in_balls(call_for(inputs, results)).values;
}

}  // namespace ulpgate
