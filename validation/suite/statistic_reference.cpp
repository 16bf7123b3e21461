#include "validation/suite/statistic_reference.h"

#include <algorithm>

#include "reference/interval/multiprecision.h"
#include "validation/score/encoding.h"
#include "validation/suite/series.h"

namespace ulpgate {
namespace {

// Three doubles whose sum has the value's first 159 bits. Empty if the enclosure does not fix that many.
template <class Real>
std::optional<std::array<double, 3>> as_three_doubles(const reference::interval<Real>& exact) {
  if (exact.is_special() || (exact.is_point() && exact.low == 0)) {
    const auto value = exact.unknown ? std::nan("") : static_cast<double>(exact.low);
    return std::array{value, value, value};  // Their sum keeps the sign of a zero.
  }
  if (exact.high - exact.low > ldexp(abs(exact.low), -170)) return {};
  std::array<double, 3> parts{};
  Real rest = ldexp(exact.low + exact.high, -1);
  for (double& part : parts) {
    part = static_cast<double>(rest);
    rest -= part;
  }
  return parts;
}

class exact_statistic final : public tensor_reference {
 public:
  explicit exact_statistic(reference::statistic which) : which_(which) {}

  std::vector<expected_output> expected(const tensor_call& call) const override {
    const reference::groups data = series_in(call.inputs).data;
    auto parts = as_three_doubles(reference::enclose_statistic<reference::long_real>(which_, data));
    if (!parts) parts = as_three_doubles(reference::enclose_statistic<reference::longest_real>(which_, data));
    const auto [high, middle, low] = parts.value();
    // No formula uses it, but the first variable is the one whose binade an error is filed under.
    const double largest = std::ranges::max(data.means, {}, [](double value) { return std::abs(value); });

    static const std::vector<std::string> names{"largest", "high", "middle", "low", "scale"};
    static const reference_formulas formulas{
        .value = std::make_shared<reference::formula>("high + middle + low", names),
        .scale = std::make_shared<reference::formula>("scale", names)};
    const double values[] = {largest, high, middle, low, reference::scale_of(which_, data)};
    std::vector<expected_output> all{{.formulas = formulas}};
    for (std::size_t at = 0; at < names.size(); ++at) {
      const dtype type = at == 0 ? call.inputs[0].type : dtype::f64;
      set_bits_at(type, all[0].add_column({names[at], type}, 1), 0, encode(type, values[at]));
    }
    return all;
  }

 private:
  reference::statistic which_;
};

}  // namespace

std::shared_ptr<const tensor_reference> statistic_reference(reference::statistic which) {
  return std::make_shared<exact_statistic>(which);
}

}  // namespace ulpgate
