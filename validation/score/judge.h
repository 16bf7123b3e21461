// The definition of outcome and error, once, for an enclosure of any precision.
#pragma once

#include <optional>

#include "reference/interval/interval.h"
#include "validation/score/encoding.h"
#include "validation/score/rules.h"

namespace ulpgate {

template <class Real>
struct finding {
  outcome kind = outcome::undecided;
  std::optional<reference::interval<Real>> error;  // In ULPs.
};

// What the reference says about one tuple of inputs.
template <class Real>
struct enclosures {
  reference::interval<Real> exact;
  std::optional<reference::interval<Real>> flushed;  // With subnormal inputs read as zero, if there are any.
  std::optional<reference::interval<double>> scale;  // Errors are then in its ULPs.
  bool out_of_domain = false;
};

// Whether more precision is still to be had. On the last try, an enclosure that straddles a power of two takes the
// smaller unit, and a zero need not have a known sign.
enum class attempt_kind : std::uint8_t { early, last };

template <class Real>
class judge {
 public:
  using interval = reference::interval<Real>;

  judge(const scoring_rules& rules, std::uint64_t result, attempt_kind attempt)
      : rules_(rules), bits_(result), last_try_(attempt == attempt_kind::last) {
    const auto [high, low] = decode(rules.result, result);
    result_ = low == 0 ? interval(Real(high)) : interval(Real(high)) + interval(Real(low));
  }

  // Empty if the enclosure is too wide to decide.
  std::optional<finding<Real>> operator()(const enclosures<Real>& known) const {
    const std::optional<interval> exact = reduced(known.exact);
    const std::optional<interval> nearest = exact ? nearest_to(*exact) : std::nullopt;
    const answer right = nearest ? equals(*nearest) : answer::open;
    if (right == answer::open) return {};
    if (right == answer::yes) {
      if (result_.is_special()) return finding<Real>{outcome::right};
      const bool float_zero = bits_ << 1 << (64 - bit_count(rules_.result)) == 0 && !is_integer(rules_.result);
      if (float_zero && !exact->has_known_sign() && !last_try_) return {};
      const bool wrong_sign = float_zero && exact->has_known_sign() && exact->is_negative() != (bits_ != 0);
      return finding<Real>{wrong_sign ? outcome::zero_sign : outcome::right, error(*exact, known.scale)};
    }
    if (known.out_of_domain) return finding<Real>{outcome::out_of_domain};
    if (rules_.flush) {
      const answer explained =
          std::max(is_flushed_zero(*exact), known.flushed ? follows_from(*known.flushed) : answer::no);
      if (explained == answer::open) return {};
      if (explained == answer::yes) return finding<Real>{outcome::flushed};
    }
    if (is_saturated_form(*nearest)) return finding<Real>{outcome::saturated};
    if (result_.is_special() || nearest->is_special()) return finding<Real>{outcome::special_mismatch};
    return finding<Real>{outcome::misrounded, error(*exact, known.scale)};
  }

 private:
  enum class answer : std::uint8_t { no, open, yes };

  Real lowest_integer() const { return is_unsigned(rules_.result) ? Real(0) : -Real(top_bit(rules_.result)); }
  Real integer_count() const { return 2 * Real(top_bit(rules_.result)); }

  // z modulo 2^n, where integers wrap.
  std::optional<interval> reduced(const interval& z) const {
    using reference::floor;
    if (z.unknown) return {};
    if (!rules_.wraps || z.is_special()) return z;
    if (z.low >= lowest_integer() && z.high < lowest_integer() + integer_count()) return z;
    if (!z.is_point()) return {};
    const Real turns = floor(z.low / integer_count());
    const interval remainder = z - interval(turns * integer_count());
    if (!remainder.is_point()) return {};
    return remainder.low >= lowest_integer() + integer_count() ? remainder - interval(integer_count()) : remainder;
  }

  // RN(z). An integer beyond its type counts as infinite. Empty if only a part of the enclosure overflows.
  std::optional<interval> nearest_to(const interval& z) const {
    using reference::isinf;
    if (z.is_special()) return z;
    const auto nearest = [&](const Real& end) -> Real {
      const auto [precision, max_exponent] = format_of(rules_.result);
      if (!is_integer(rules_.result))
        return reference::quantize(end, precision, max_exponent, reference::direction::rint);
      const Real whole = isinf(end) ? end : reference::to_integer(end, reference::direction::rint);
      return whole < lowest_integer()                      ? Real(-HUGE_VAL)
             : whole >= lowest_integer() + integer_count() ? Real(HUGE_VAL)
                                                           : whole;
    };
    const Real low = nearest(z.low);
    interval rounded(low, z.is_point() ? low : nearest(z.high));
    if (!rounded.is_point() && (isinf(rounded.low) || isinf(rounded.high))) return {};
    return rounded;
  }

  answer equals(const interval& value) const {
    if (result_.is_nan() || value.is_nan()) return result_.is_nan() && value.is_nan() ? answer::yes : answer::no;
    if (result_.high < value.low || result_.low > value.high) return answer::no;
    return result_.is_point() && value.is_point() ? answer::yes : answer::open;
  }

  answer is_flushed_zero(const interval& z) const {
    if (z.is_special() || equals(Real(0)) != answer::yes) return answer::no;
    const interval size = magnitude_of(z);
    const double smallest_normal = format_of(rules_.result).smallest_normal();
    return size.high < smallest_normal ? answer::yes : size.low >= smallest_normal ? answer::no : answer::open;
  }

  bool is_saturated_form(const interval& nearest) const {
    if (!rules_.saturate || !nearest.is_special()) return false;
    if (nearest.is_nan()) return equals(Real(0)) == answer::yes;
    return bits_ == (nearest.low > 0 ? highest_bits(rules_.result) : lowest_bits(rules_.result));
  }

  // Whether the result is what z gives when it is rounded, and then perhaps flushed or saturated.
  answer follows_from(const interval& z) const {
    const std::optional<interval> nearest = z.unknown ? std::nullopt : nearest_to(z);
    if (!nearest) return answer::open;
    return is_saturated_form(*nearest) ? answer::yes : std::max(equals(*nearest), is_flushed_zero(z));
  }

  interval error(const interval& z, const std::optional<reference::interval<double>>& scale) const {
    using reference::ldexp;
    interval distance = magnitude_of(result_ - z);
    if (is_integer(rules_.result)) return distance;
    const auto place = [&](const auto& size) {
      const auto [precision, max_exponent] = format_of(rules_.result);
      return reference::last_place(size, precision, max_exponent);
    };
    const interval size = magnitude_of(z);
    const int smaller = scale ? place(std::min(scale->low, 0x1p900)) : place(size.low);
    const int larger = scale || last_try_ ? smaller : place(size.high);
    return {ldexp(distance.low, -larger), ldexp(distance.high, -smaller)};
  }

  const scoring_rules& rules_;
  std::uint64_t bits_;
  bool last_try_;
  interval result_;
};

}  // namespace ulpgate
