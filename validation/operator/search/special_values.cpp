#include "validation/operator/search/special_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "validation/operator/experiment/tensor_data.h"

namespace ulpgate {
namespace {

constexpr std::uint64_t longest = 1 << 16;
constexpr std::size_t most_inputs_at_quick_depth = 3;

struct special_value {
  special_kind kind;
  std::uint64_t bits;
};

std::vector<special_value> specials_of(dtype type) {
  using enum special_kind;
  if (!is_integer(type)) {
    const std::uint64_t sign = top_bit(type);
    return {{nan, encode(type, std::nan(""))},
            {infinity, encode(type, HUGE_VAL)},
            {infinity, encode(type, -HUGE_VAL)},
            {minus_zero, sign},
            {extreme, highest_bits(type)},
            {extreme, lowest_bits(type)},
            {extreme, 1}};
  }
  std::vector<special_value> all;
  // A reference works in doubles, which cannot hold the ends of 64 bits.
  if (size_of(type) <= 4) all = {{extreme, highest_bits(type)}, {extreme, lowest_bits(type)}};
  for (const double value : {0x1p24 + 1, -0x1p24 - 1, 0x1p32 + 1, -0x1p32 - 1}) {
    if (nearest_in(type, value) == value) all.push_back({wide_integer, encode(type, value)});
  }
  return all;
}

std::vector<double> exact_values(const expected_output& expected) {
  return values_of({.type = expected.variables[0].type, .bytes = expected.columns[0]});
}

class special_runs {
 public:
  special_runs(experiment& trial, further_launches& further, const call_shapes& shapes)
      : trial_(trial), further_(further), call_(trial.space.call_for(shapes)), family_(draw_quickly(trial, call_)) {}

  void run() {
    if (!trial_.try_to_run(call_)) return;
    const std::vector<expected_output> everyday = further_.expected(call_);
    if (everyday.empty()) return;
    never_rounds_ = std::ranges::all_of(everyday, [&](const expected_output& each) {
      return each.kind == reference_kind::values && exact_values(each) == values_of(call_.outputs[each.position]);
    });
    const std::vector<std::size_t>& inputs = trial_.space.free_inputs();
    for (std::size_t column = 0; column < inputs.size(); ++column) {
      host_tensor& input = call_.inputs[inputs[column]];
      // Integers beside the data are counts and indices.
      if (input.is_bool || input.bytes.empty() || (is_integer(input.type) && column != 0)) continue;
      if (column >= most_inputs_at_quick_depth && !trial_.options.full_depth)
        return trial_.covered.leave_out("special values after the third input");
      for (const special_value& special : specials_of(input.type)) {
        if (!trial_.options.left_out.contains(special.kind) &&
            trial_.space.into_range(input, special.bits) == special.bits)
          run_places(input, special);
      }
    }
  }

 private:
  void run_places(host_tensor& input, const special_value& special) {
    // An operator that rounds may overflow or underflow on the way, and still be sound.
    if (special.kind == special_kind::extreme && !is_integer(input.type) && !never_rounds_)
      return trial_.covered.leave_out("the largest and smallest floats, since the operator rounds");
    const std::vector<std::byte> everyday = input.bytes;
    const auto place = [&](std::uint64_t first, std::uint64_t end) {
      input.bytes = everyday;
      for (std::uint64_t at = first; at < end; ++at) set_bits_at(input.type, input.bytes.data(), at, special.bits);
    };
    const std::set<std::uint64_t> indices{0, input.values() / 2, input.values() - 1};
    std::set<std::uint64_t> keeping_nan;
    for (const std::uint64_t index : special.kind == special_kind::nan ? indices : std::set<std::uint64_t>()) {
      place(index, index + 1);
      if (any_exact([](const host_tensor&, double exact) { return std::isnan(exact); })) keeping_nan.insert(index);
    }
    // A reference that keeps a NaN at one place and drops it at another has no rule for it.
    if (!keeping_nan.empty() && keeping_nan != indices)
      trial_.covered.leave_out("a NaN at places where only the reference's order drops it");
    for (const std::uint64_t index : keeping_nan.empty() ? indices : keeping_nan) {
      place(index, index + 1);
      run_if_meant(input, special, fmt::format("at index {} of", index));
    }
    // A running maximum that starts too high shows only where no value is ordinary.
    if (never_rounds_ && special.kind != special_kind::nan) {
      place(0, input.values());
      run_if_meant(input, special, "throughout");
    }
    input.bytes = everyday;
  }

  // A formula holds for every value, so only given values are looked at.
  bool any_exact(const std::function<bool(const host_tensor& output, double exact)>& holds) {
    return std::ranges::any_of(further_.expected(call_), [&](const expected_output& each) {
      return each.kind == reference_kind::values && std::ranges::any_of(exact_values(each), [&](double exact) {
               return holds(call_.outputs[each.position], exact);
             });
    });
  }

  bool is_meant(special_kind kind, dtype type, double value) {
    const auto has_no_answer = [](const host_tensor& output, double exact) {
      return std::isnan(exact) || (is_integer(output.type) && std::abs(nearest_in(output.type, exact) - exact) >= 1);
    };
    const auto is_beyond_doubles = [](const host_tensor& output, double exact) {
      return is_integer(output.type) && std::abs(exact) > 0x1p53;
    };
    if (further_.expected(call_).empty()) return false;
    if (kind == special_kind::nan)
      return !any_exact([&](const host_tensor& output, double exact) {
        return is_integer(output.type) && has_no_answer(output, exact);
      });
    if (any_exact(has_no_answer) || any_exact(is_beyond_doubles)) return false;
    // Arithmetic on the ends of an integer type overflows on the way, so the operator must be one that passes them on.
    return kind != special_kind::extreme || !is_integer(type) ||
           any_exact([&](const host_tensor&, double exact) { return exact == value; });
  }

  void run_if_meant(const host_tensor& input, const special_value& special, const std::string& where) {
    const double value = decode(input.type, special.bits).high;
    if (!is_meant(special.kind, input.type, value))
      return trial_.covered.leave_out("special values that have no clear result");
    const std::string advice = how_to_leave_out(special.kind);
    if (further_.run(call_, fmt::format("{} with {} {} {}{}", family_, decimal_of(input.type, special.bits), where,
                                        input.name, advice)))
      trial_.covered.has_special_values = true;
  }

  experiment& trial_;
  further_launches& further_;
  tensor_call call_;
  std::string family_;
  bool never_rounds_ = false;
};

}  // namespace

void run_special_values(experiment& trial, further_launches& further, const call_shapes& shapes) {
  const auto is_long = [](const host_tensor& input) { return input.elements() > longest; };
  if (std::ranges::any_of(trial.space.outline_for(shapes).inputs, is_long))
    return trial.covered.leave_out("special values in a long --shape");
  special_runs(trial, further, shapes).run();
}

}  // namespace ulpgate
