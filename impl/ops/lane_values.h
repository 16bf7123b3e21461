// Half or float lanes whose operators are the chip's instructions, so that a vendor's sequence reads as a formula.
// Every operator rounds, and a constant is first rounded to the lanes' type.
#pragma once

#include "impl/numeric/float16.h"
#include "impl/ops/support.h"

namespace ulpgate {

class lane_values {
 public:
  static constexpr std::int64_t capacity = 1024;

  // Refers to the caller's lanes, of which there are at most `capacity`.
  lane_values(const core& state, dtype type, const void* lanes, std::int64_t count)
      : state_(state), type_(type), count_(count), lanes_(lanes) {}
  lane_values(const lane_values&) = delete;
  lane_values& operator=(const lane_values&) = delete;

  const architecture& arch() const { return state_.arch; }
  dtype type() const { return type_; }
  const void* data() const { return lanes_; }

  // Other lanes, or a constant.
  class operand {
   public:
    operand(const lane_values& values) : values_(&values) {}
    operand(double constant) : wide_(static_cast<float>(constant)), narrow_(constant) {}
    lane_source as(dtype type) const {
      if (values_ != nullptr) return {values_->lanes_};
      return {type == dtype::f32 ? static_cast<const void*>(&wide_) : &narrow_, true};
    }

   private:
    const lane_values* values_ = nullptr;
    float wide_ = 0;
    half narrow_ = 0;
  };

  lane_values apply(api function) const { return {*this, {function, type_, type_}, {{{lanes_}}}}; }
  lane_values apply(api function, const operand& a, const operand& b) const {
    return {*this, {function, type_, type_}, {a.as(type_), b.as(type_)}};
  }
  lane_values cast(dtype to, RoundMode mode = RoundMode::CAST_NONE) const {
    return {*this, {.function = api::Cast, .type = to, .source = type_, .mode = mode}, {{{lanes_}}}};
  }
  // this * factor + addend, fused where the chip fuses.
  lane_values times_plus(const operand& factor, const operand& addend) const {
    return {*this, {api::MulAddDst, type_, type_}, {{{lanes_}, factor.as(type_), addend.as(type_)}}};
  }
  // `a` where (this `mode` bound), and otherwise `b`.
  lane_values where(CMPMODE mode, const operand& bound, const operand& a, const operand& b) const {
    std::uint8_t bits[capacity / 8];
    state_.run(state_.select({.function = api::Compare, .type = type_, .source = type_, .comparison = mode}), bits,
               {{{lanes_}, bound.as(type_)}}, count_);
    return {*this, {api::Select, type_, type_}, {{a.as(type_), b.as(type_), {bits}}}};
  }

  lane_values operator+(const operand& other) const { return apply(api::Add, *this, other); }
  lane_values operator-(const operand& other) const { return apply(api::Sub, *this, other); }
  lane_values operator*(const operand& other) const { return apply(api::Mul, *this, other); }
  lane_values operator/(const operand& other) const { return apply(api::Div, *this, other); }
  lane_values at_most(double bound) const { return apply(api::Min, *this, bound); }
  lane_values at_least(double bound) const { return apply(api::Max, *this, bound); }
  lane_values exp() const { return apply(api::Exp); }
  lane_values abs() const { return apply(api::Abs); }

  // Rounded to a whole number. The first chips go through int32, which saturates large values and turns NaN into 0.
  lane_values whole(RoundMode mode) const {
    return arch().trunc == trunc_method::through_int32 ? cast(dtype::i32, mode).cast(dtype::f32)
                                                       : cast(dtype::f32, mode);
  }

 private:
  lane_values(const lane_values& like, const call_kind& kind, const lane_sources& sources)  // NOLINT(*-member-init)
      : state_(like.state_), type_(kind.type), count_(like.count_), lanes_(storage_) {
    state_.run(state_.select(kind), storage_, sources, count_);
  }

  const core& state_;
  dtype type_;
  std::int64_t count_;
  const void* lanes_;
  alignas(64) float storage_[capacity];
};

}  // namespace ulpgate
