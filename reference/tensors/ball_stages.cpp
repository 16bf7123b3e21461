#include "reference/tensors/ball_stages.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "reference/arrays/arrays.h"
#include "reference/formula/interpret.h"
#include "reference/formula/step_list.h"

namespace ulpgate::reference {
namespace {

constexpr double upward = 1 + 0x1p-10;  // Covers the rounding of a sum of up to 2^40 radii.
constexpr double tiny = 0x1p-900;       // Covers any underflow.

// Within `radius` of head + tail, which is not rounded.
struct long_ball {
  double head = 0;
  double tail = 0;
  double radius = 0;
};

// Knuth's two-sum. Returns the rounding error itself.
double add_to(double& sum, double term) {
  const double before = sum;
  sum += term;
  return (before - (sum - (sum - before))) + (term - (sum - before));
}

// A NaN head must mean a certain NaN, so an infinite term only makes the sum unknown.
void add_term(long_ball& sum, double value, double radius) {
  if (std::abs(value) < 0x1p900) {
    sum.radius += radius + std::abs(add_to(sum.tail, add_to(sum.head, value)));
  } else {
    sum = {std::isnan(value) ? value : sum.head, 0, HUGE_VAL};
  }
}

// The true extreme is no further from that of the centres than the largest radius. NaN wins, and -0 is below +0.
void take_extreme(long_ball& extreme, double sign, double value, double radius) {
  const double own = sign * value;
  const double best = sign * extreme.head;
  if (own > best || std::isnan(own) || (own == best && std::signbit(best))) extreme.head = value;
  if (radius != 0) extreme.radius = std::isnan(radius) ? HUGE_VAL : std::max(extreme.radius, radius);
}

long_ball normalised(long_ball sum) {
  if (!std::isnan(sum.head)) sum.tail = add_to(sum.head, sum.tail);
  sum.radius *= upward;
  return sum;
}

// The remainder of a rounded quotient is a double, so only the tail's sum and division round.
long_ball divided(const long_ball& sum, double count) {
  const double head = sum.head / count;
  const double rest = std::fma(-head, count, sum.head) + sum.tail;
  const bool is_exact = rest == 0 && sum.radius == 0 && (sum.head == 0 || std::abs(head) > tiny);
  return {head, rest / count, is_exact ? 0 : (std::abs(rest) * 0x1p-51 + sum.radius) / count * upward + tiny};
}

// A mean is three variables: itself, its head, and its tail with the radius. x - mean becomes (x - head) - tail, which
// is accurate to its own last place however much cancels.
enum class part : std::uint8_t { whole, head, tail };
constexpr int parts = 3;
constexpr int slot_of(int variable, part which) { return parts * variable + static_cast<int>(which); }

class ball_evaluator {
 public:
  explicit ball_evaluator(const staged_call& call) : call_(call), slots_(parts * call.variable_shapes.size()) {}

  ball_tensor run() {
    const std::size_t last = call_.stages.size() - 1;
    for (std::size_t at = 0; at < last; ++at) reduce(at, call_.stages[at].joined.value().kind);
    ball_tensor result = with_room(count_of(call_.shapes[last].terms));
    for_each_batch(last, [&](std::uint64_t, std::size_t count, const double* values, const double* radii) {
      result.values.insert(result.values.end(), values, values + count);
      result.radii.insert(result.radii.end(), radii, radii + count);
    });
    return result;
  }

 private:
  static ball_tensor with_room(std::size_t count) {
    ball_tensor empty;
    empty.values.reserve(count);
    empty.radii.reserve(count);
    return empty;
  }

  bool is_input(int variable) const { return variable < std::ssize(call_.inputs); }

  formula over_slots(const formula& terms) const {
    step_list list(step_list::form::as_written);
    const auto input = [&](int variable, part which = part::whole) {
      return list.apply(operation::input, slot_of(variable, which));
    };
    const auto copy = [&](step next, int a, int b, int c) {
      const int variable = next.code == operation::sub ? list.steps[b].operands[0] / parts : 0;
      if (next.code == operation::sub && list.steps[b].code == operation::input &&
          !slots_[slot_of(variable, part::head)].values.empty()) {
        const int rough = list.apply(operation::sub, a, input(variable, part::head));
        return list.apply(operation::sub, rough, input(variable, part::tail));
      }
      std::ranges::copy(std::array{a, b, c}, next.operands);
      return list.append(next);
    };
    return terms.with_steps(list.needed_for(interpret(terms.steps(), input, copy).back()));
  }

  // One slot, broadcast to a stage's terms.
  struct operand {
    int slot;
    broadcast_map places;
    std::array<double, batch_length> values{};
    std::array<double, batch_length> radii{};
  };

  ball_array gather(operand& each, std::uint64_t first, std::size_t count) const {
    std::array<std::uint64_t, batch_length> places{};
    each.places.fill(first, std::span(places).first(count));
    const int variable = each.slot / parts;
    const std::vector<double>& values = is_input(variable) ? call_.inputs[variable].values : slots_[each.slot].values;
    const std::vector<double>& radii = slots_[each.slot].radii;
    for (std::size_t at = 0; at < count; ++at) each.values[at] = values[places[at]];
    for (std::size_t at = 0; at < count && !radii.empty(); ++at) each.radii[at] = radii[places[at]];
    return {each.values.data(), radii.empty() ? nullptr : each.radii.data()};
  }

  // Calls take(first, count, values, radii) for the stage's terms, in order.
  template <class Take>
  void for_each_batch(std::size_t position, Take take) const {
    static constexpr std::array<double, batch_length> zeros{};
    const extents& shape = call_.shapes[position].terms;
    const formula terms = over_slots(call_.stages[position].terms);
    std::vector<operand> operands;
    for (const step& each : terms.steps()) {
      if (each.code == operation::input)
        operands.push_back({each.operands[0], {call_.variable_shapes[each.operands[0] / parts], shape}});
    }
    array_evaluator evaluate(terms);
    std::vector<ball_array> inputs(slots_.size());
    for (std::uint64_t first = 0, end = count_of(shape); first < end; first += batch_length) {
      const auto count = std::min<std::size_t>(batch_length, end - first);
      for (operand& each : operands) inputs[each.slot] = gather(each, first, count);
      const ball_array found = evaluate(inputs, count);
      take(first, count, found.value, found.radius != nullptr ? found.radius : zeros.data());
    }
  }

  void reduce(std::size_t position, reducer kind) {
    const stage_shapes& shapes = call_.shapes[position];
    const auto variable = static_cast<int>(call_.inputs.size() + position);
    const double sign = kind == reducer::max ? 1 : kind == reducer::min ? -1 : 0;
    std::vector<long_ball> groups(count_of(shapes.groups), {.head = sign == 0 ? 0 : -sign * HUGE_VAL});
    if (groups.empty()) return;
    const broadcast_map group_of(shapes.groups, shapes.terms);
    std::array<std::uint64_t, batch_length> places{};
    const auto join = [&](std::uint64_t first, std::size_t count, const double* values, const double* radii) {
      group_of.fill(first, std::span(places).first(count));
      for (std::size_t at = 0; at < count; ++at) {
        long_ball& group = groups[places[at]];
        sign == 0 ? add_term(group, values[at], radii[at]) : take_extreme(group, sign, values[at], radii[at]);
        if (kind == reducer::cumsum) store(variable, normalised(group));
      }
    };
    if (kind != reducer::count) for_each_batch(position, join);

    const std::uint64_t length = count_of(shapes.terms) / groups.size();
    for (const long_ball& group : groups) {
      switch (kind) {
        case reducer::sum: store(variable, normalised(group)); break;
        case reducer::mean: store_mean(variable, divided(normalised(group), static_cast<double>(length))); break;
        case reducer::max:
        case reducer::min: store(variable, group); break;
        case reducer::count: store(variable, {static_cast<double>(length)}); break;
        case reducer::cumsum: break;
      }
    }
  }

  void store(int variable, const long_ball& value, part which = part::whole) {
    ball_tensor& slot = slots_[slot_of(variable, which)];
    slot.values.push_back(value.head);
    slot.radii.push_back((value.radius + std::abs(value.tail)) * upward);
  }

  void store_mean(int variable, const long_ball& mean) {
    store(variable, mean);
    store(variable, {.head = mean.head}, part::head);
    store(variable, {.head = mean.tail, .radius = mean.radius}, part::tail);
  }

  const staged_call& call_;
  std::vector<ball_tensor> slots_;  // Those of inputs stay empty.
};

}  // namespace

ball_tensor evaluate_in_balls(const staged_call& call) { return ball_evaluator(call).run(); }

}  // namespace ulpgate::reference
