// The one-input functions of the high-level library. The steps, their order and the constants are those of the vendor's
// source (asc-devkit 9.1.0), and so are their errors.
#include <algorithm>
#include <cstring>

#include "impl/ops/lane_values.h"

namespace ulpgate {
namespace {

using values = lane_values;
using enum RoundMode;

// (e^2x - 1) / (e^2x + 1). Near 0 the numerator cancels, and below 2^-26 in magnitude the result is 0.
values tanh_by_exp(const values& x) {
  const values power = (x * 2).exp();
  return (power - 1) / (power + 1);
}

values tanh(const values& x) { return tanh_by_exp(x.at_most(8.8).at_least(-8.8)); }

// A polynomial below 0.55, where the quotient would cancel.
values compensated_tanh(const values& x) {
  const values square = x * x;
  const values series =
      (square * 0.0157296831 + -0.0523029624).times_plus(square, 0.133152977).times_plus(square, -0.333327681) * square;
  return x.abs().where(CMPMODE::LT, 0.55, series.times_plus(x, x), tanh_by_exp(x.at_most(20)));
}

values one_plus_exp_of_negated(const values& x) { return (x * -1).exp() + 1; }
values sigmoid(const values& x) { return x.apply(api::Div, 1, one_plus_exp_of_negated(x)); }
values silu(const values& x) { return x / one_plus_exp_of_negated(x); }

// A NaN gives 0, and so does either zero.
values sign(const values& x) { return x.where(CMPMODE::GT, 0, 1, x.where(CMPMODE::LT, 0, -1, 0)); }

// pi in pieces whose products with a small whole number are exact.
constexpr double pi_parts[] = {3.140625, 0.0009670257568359375, 6.2771141529083251953125e-7, 1.2164491636212915e-10,
                               -1.0290623200529979e-13};
constexpr double inverse_pi = 0.3183098733425140380859375;

// (-1)^turns sin(rest), by an odd polynomial of degree 9.
values sine_of_rest(const values& rest, const values& turns) {
  const values square = rest * rest;
  const values parity = (turns * 0.5).whole(CAST_FLOOR) * 4 + turns * -2 + 1;
  return ((((square * 2.604926501e-6 + -0.0001980894471) * square + 0.008333049340) * square + -0.1666665792) * square +
          1) *
         rest * parity;
}

values sin(const values& x) {
  const values turns = (x * inverse_pi).whole(x.arch().register_based ? CAST_RINT : CAST_ROUND);
  return sine_of_rest(x - turns * pi_parts[0] - turns * pi_parts[1] - turns * pi_parts[2] - turns * pi_parts[3], turns);
}

values cos(const values& x) {
  constexpr double half_pi[] = {1.57079637050628662109375, -0.00000004371139000189375};
  const values turns = (x * inverse_pi + 0.5).whole(CAST_RINT);
  const values leading = x - turns * pi_parts[0] - turns * pi_parts[1] + half_pi[0];
  return sine_of_rest(leading - turns * pi_parts[2] - turns * pi_parts[3] - turns * pi_parts[4] + half_pi[1], turns)
      .at_most(1)
      .at_least(-1);
}

// A rational function of degree 11 over 10.
values erf(const values& given) {
  const values x = given.at_most(3.92).at_least(-3.92);
  const values s = x * x;
  const values above =
      ((((s * 0.053443748819 + 7.5517016694) * s + 101.62808918) * s + 1393.8061484) * s + 5063.7915060) * s +
      29639.384698;
  const values below =
      ((((s + 31.212858877) * s + 398.56963806) * s + 3023.1248150) * s + 13243.365831) * s + 26267.224157;
  return x * above / below;
}

// The tanh form, written as x sigmoid(y) so that no Exp overflows.
values gelu(const values& x) {
  const values y = (x + x * (x * x) * 0.044715) * 1.5957691216057308;
  return x / one_plus_exp_of_negated(y.abs()) * y.at_most(0).exp();
}

RoundMode direction_of(api function) {
  return function == api::Trunc   ? CAST_TRUNC
         : function == api::Floor ? CAST_FLOOR
         : function == api::Ceil  ? CAST_CEIL
                                  : CAST_RINT;
}

values computed(const math_call& call, const values& x) {
  switch (call.function) {
    case api::Sign: return sign(x);
    case api::Log: return x.apply(api::Ln);
    case api::Tanh: return call.precise ? compensated_tanh(x) : tanh(x);
    case api::Sigmoid: return sigmoid(x);
    case api::Silu: return silu(x);
    case api::Sin: return sin(x);
    case api::Cos: return cos(x);
    case api::Erf: return erf(x);
    case api::Gelu: return gelu(x);
    default: return x.whole(direction_of(call.function));
  }
}

// Whether half is widened first and narrowed afterwards.
bool computes_in_float(const architecture& arch, const math_call& call) {
  if (call.function == api::Sigmoid) return arch.register_based;
  if (call.function == api::Gelu) return call.precise;
  return !api_set{api::Sign, api::Log, api::Silu}.has(call.function);
}

void run_in_pieces(const core& state, const math_call& call) {
  const std::size_t size = size_of(call.type);
  const bool widens = call.type == dtype::f16 && computes_in_float(state.arch, call);
  const RoundMode narrowing =
      call.function == api::Erf && state.arch.casts == cast_generation::atlas_a2 ? CAST_ROUND : CAST_NONE;
  for (std::int64_t done = 0; done < call.count; done += values::capacity) {
    const std::int64_t count = std::min(values::capacity, call.count - done);
    const values x(state, call.type, call.source.data + done * size, count);
    const values y = widens ? computed(call, x.cast(dtype::f32)).cast(dtype::f16, narrowing) : computed(call, x);
    std::memcpy(call.result.data + done * size, y.data(), count * size);
  }
}

}  // namespace

void run_math(const math_call& call) {
  core& state = core::current(call.from);
  const auto bytes = static_cast<std::int64_t>(call.count * size_of(call.type));
  const bool rounds = call.function <= api::Round;
  const bool in_registers = state.arch.trunc == trunc_method::in_place;
  // These read their source again after they have written the result.
  const bool rereads = !in_registers && api_set{api::Sign, api::Silu}.has(call.function);
  const local_view* separate_source = call.source.data == call.result.data && !rereads ? nullptr : &call.source;
  const bool uses_buffer = !in_registers && !api_set{api::Log, api::Silu}.has(call.function) &&
                           !(call.function == api::Floor && call.type == dtype::f32);
  const local_view buffer = uses_buffer ? scratch_or_stack(state, call.from, call.scratch, 128) : local_view{};
  if (call.scratch != nullptr) check_tensor(state, call.from, "sharedTmpBuffer", *call.scratch, 0);
  check_tensor(state, call.from, "srcTensor", call.source, bytes);
  check_tensors(
      state, call.from,
      {{"dstTensor", &call.result, bytes}, {"sharedTmpBuffer", uses_buffer ? &buffer : nullptr, buffer.bytes}},
      {{"srcTensor", separate_source, bytes}});

  if (rounds && in_registers) {
    instruction step = state.select(
        {.function = api::Cast, .type = call.type, .source = call.type, .mode = direction_of(call.function)});
    step.saturate = false;  // Truncate passes infinities and NaNs in either mode.
    return state.run(step, call.result.data, {{{call.source.data}}}, call.count);
  }
  run_in_pieces(state, call);
  const bool buffer_is_spare = rounds && call.type == dtype::f32 && state.arch.trunc == trunc_method::through_float;
  if (uses_buffer && !buffer_is_spare)
    fill_with_poison(buffer.data, std::min<std::int64_t>(buffer.bytes, call.count * 4));
  finish_sequence(state);
}

}  // namespace ulpgate
