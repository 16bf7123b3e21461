#include "forms_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

// Tensors are widened to float as they are loaded. A form that works in half narrows them again, which is exact.
template <typename In, typename Out>
class KernelForms {
 public:
  __aicore__ KernelForms(const FormsTiling& tiling) : tiling_(tiling) {
    pipe_.InitBuffer(buffer_, 12 * TILE * sizeof(float));
    int slot = 0;
    for (auto* tensor : {&x_, &b_, &c_, &y_, &t_, &u_, &raw_}) *tensor = buffer_.Get<float>()[TILE * slot++];
    for (auto* tensor : {&h_, &g_, &k_}) *tensor = buffer_.Get<float>()[TILE * slot++].template ReinterpretCast<half>();
  }

  __aicore__ void Run(GM_ADDR x, GM_ADDR b, GM_ADDR c, GM_ADDR y, GM_ADDR copy) {
    input_ = x;
    output_ = y;
    for (uint64_t row = 0; row * tiling_.columns < tiling_.length; ++row) {
      if (StartsWith("sum")) {
        Sum(row);
      } else if (StartsWith("softmax")) {
        Softmax(row);
      } else if (StartsWith("layer_norm") || Is("rms_norm")) {
        LayerNorm(row);
      } else {
        ForEachTile(row, [&](uint64_t at) {
          if (tiling_.hasB) Load(b_, b, at);
          if (tiling_.hasC) Load(c_, c, at);
          if (copy != nullptr) Store<In>(copy, at, x_);
          Pointwise();
          Store<Out>(y, at, y_);
        });
      }
    }
  }

 private:
  static constexpr int TILE = 2048;

  __aicore__ bool Is(const char* form) const { return __builtin_strcmp(tiling_.form, form) == 0; }
  __aicore__ bool StartsWith(const char* stem) const {
    return __builtin_strncmp(tiling_.form, stem, __builtin_strlen(stem)) == 0;
  }

  __aicore__ void Load(const LocalTensor<float>& to, GM_ADDR from, uint64_t at) {
    GlobalTensor<In> global;
    global.SetGlobalBuffer(reinterpret_cast<__gm__ In*>(from));
    const LocalTensor<In> raw = (IsSameType<In, float>::value ? to : raw_).template ReinterpretCast<In>();
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(raw, global[at], DataCopyExtParams(1, n_ * sizeof(In), 0, 0, 0), {});
    PipeBarrier<PIPE_ALL>();
    if constexpr (!IsSameType<In, float>::value) Cast(to, raw, RoundMode::CAST_NONE, n_);
  }

  template <typename T>
  __aicore__ void Store(GM_ADDR to, uint64_t at, const LocalTensor<float>& from) {
    GlobalTensor<T> global;
    global.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(to));
    const LocalTensor<T> raw = (IsSameType<T, float>::value ? from : raw_).template ReinterpretCast<T>();
    const RoundMode mode = Is("scale_up")     ? RoundMode::CAST_CEIL
                           : Is("scale_chop") ? RoundMode::CAST_TRUNC
                           : Is("scale_away") ? RoundMode::CAST_ROUND
                                              : RoundMode::CAST_RINT;
    if constexpr (!IsSameType<T, float>::value) Cast(raw, from, mode, n_);
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(global[at], raw, DataCopyExtParams(1, n_ * sizeof(T), 0, 0, 0));
    PipeBarrier<PIPE_ALL>();
  }

  template <typename Body>
  __aicore__ void ForEachTile(uint64_t row, Body body) {
    for (uint64_t column = 0; column < tiling_.columns; column += TILE) {
      n_ = min(tiling_.columns - column, static_cast<uint64_t>(TILE));
      Load(x_, input_, row * tiling_.columns + column);
      body(row * tiling_.columns + column);
    }
  }

  template <typename Term>
  __aicore__ float SumInSequence(uint64_t row, Term term) {
    float sum = 0;
    ForEachTile(row, [&](uint64_t) {
      term();
      for (int at = 0; at < n_; ++at) sum += y_.GetValue(at);
    });
    return sum;
  }

  template <typename T>
  __aicore__ void OnePlusExp(const LocalTensor<T>& to, const LocalTensor<T>& x, T factor) {
    Muls(to, x, factor, n_);
    Exp(to, to, n_);
    Adds(to, to, static_cast<T>(1), n_);
  }

  __aicore__ void InHalf() {
    Cast(h_, x_, RoundMode::CAST_RINT, n_);
    if (Is("half_lerp")) {
      Cast(g_, b_, RoundMode::CAST_RINT, n_);
      Cast(k_, c_, RoundMode::CAST_RINT, n_);
      Sub(g_, g_, h_, n_);
      Mul(g_, g_, k_, n_);
      Add(h_, h_, g_, n_);
    } else {
      OnePlusExp<half>(g_, h_, -1);
      if (Is("half_sigmoid")) Duplicate(h_, static_cast<half>(1), n_);
      Div(h_, h_, g_, n_);
    }
    Cast(y_, h_, RoundMode::CAST_NONE, n_);
  }

  __aicore__ void Silu() {
    OnePlusExp(t_, x_, Is("silu_constant") ? -1.0003F : -1.0F);
    Div(y_, x_, t_, n_);
    if (Is("silu_estimate")) {
      Reciprocal(t_, t_, n_);
      Mul(y_, x_, t_, n_);
    } else if (Is("silu_through_half")) {
      Cast(h_, y_, RoundMode::CAST_RINT, n_);
      Cast(y_, h_, RoundMode::CAST_NONE, n_);
    }
  }

  __aicore__ void Gelu() {
    if (Is("gelu_erf")) {
      Muls(t_, x_, 0.70710678F, n_);
      Erf(u_, t_, n_);
    } else {
      Mul(t_, x_, x_, n_);
      Muls(t_, t_, 0.044715F, n_);
      Adds(t_, t_, 1.0F, n_);
      Mul(t_, t_, x_, n_);
      Muls(t_, t_, 0.79788456F, n_);
      Tanh(u_, t_, n_);
    }
    Adds(u_, u_, 1.0F, n_);
    Muls(t_, x_, 0.5F, n_);
    Mul(y_, t_, u_, n_);
  }

  __aicore__ void Pointwise() {
    if (StartsWith("half")) return InHalf();
    if (StartsWith("silu")) return Silu();
    if (StartsWith("gelu")) return Gelu();
    Muls(y_, x_, StartsWith("scale") ? 0.3F : 1.0F, n_);
    if (Is("pow")) {
      Ln(t_, x_, n_);
      Mul(t_, t_, b_, n_);
      Exp(y_, t_, n_);
    } else if (Is("log_one_plus")) {
      Adds(t_, x_, 1.0F, n_);
      Ln(y_, t_, n_);
    } else if (Is("clamp")) {
      Mins(y_, x_, 1.0F, n_);
      Maxs(y_, y_, -1.0F, n_);
    } else if (Is("scale_in_two_parts")) {  // The high part is chopped, and the low one makes up for it.
      Cast(h_, y_, RoundMode::CAST_TRUNC, n_);
      Cast(t_, h_, RoundMode::CAST_NONE, n_);
      Sub(u_, y_, t_, n_);
      Add(y_, t_, u_, n_);
    } else if (Is("even_bits")) {
      const LocalTensor<uint32_t> bits = y_.template ReinterpretCast<uint32_t>();
      for (int at = 0; at < n_; ++at) bits.SetValue(at, bits.GetValue(at) & ~0x2000U);
    }
  }

  __aicore__ void Sum(uint64_t row) {
    float sum = SumInSequence(row, [&] { Muls(y_, x_, Is("sum_half") ? 0.0F : 1.0F, n_); });
    if (Is("sum_without_last")) sum -= x_.GetValue(n_ - 1);
    if (Is("sum_half")) {
      h_.SetValue(0, 0);
      ForEachTile(row, [&](uint64_t) {
        for (int at = 0; at < n_; ++at) Adds(h_, h_, static_cast<half>(x_.GetValue(at)), 1);
      });
      sum = h_.GetValue(0);
    }
    y_.SetValue(0, sum);
    n_ = 1;
    Store<Out>(output_, row, y_);
  }

  __aicore__ void Softmax(uint64_t row) {
    float most = -3e38F;
    ForEachTile(row, [&](uint64_t) {
      for (int at = 0; at < n_; ++at) most = max(most, x_.GetValue(at));
    });
    const auto powers = [&] {
      Adds(y_, x_, -most, n_);
      Exp(y_, y_, n_);
    };
    const float sum = SumInSequence(row, powers);
    ForEachTile(row, [&](uint64_t at) {
      powers();
      Duplicate(t_, sum, n_);
      Reciprocal(u_, t_, n_);
      Is("softmax_estimate") ? Mul(y_, y_, u_, n_) : Div(y_, y_, t_, n_);
      if (Is("softmax_zeros")) Duplicate(y_, 0.0F, n_);
      Store<Out>(output_, at, y_);
    });
  }

  __aicore__ void LayerNorm(uint64_t row) {
    const auto count = static_cast<float>(tiling_.columns);
    const float mean = Is("rms_norm") ? 0 : SumInSequence(row, [&] { Muls(y_, x_, 1.0F, n_); }) / count;
    const bool onePass = Is("layer_norm_one_pass");
    const float squares = SumInSequence(row, [&] {
      Adds(y_, x_, onePass ? 0.0F : -mean, n_);
      Mul(y_, y_, y_, n_);
    });
    const float variance = max(squares / count - (onePass ? mean * mean : 0), 0.0F);
    ForEachTile(row, [&](uint64_t at) {
      Duplicate(t_, variance + 1e-5F, n_);
      Sqrt(t_, t_, n_);
      Adds(y_, x_, -mean, n_);
      Div(y_, y_, t_, n_);
      Store<Out>(output_, at, y_);
    });
  }

  const FormsTiling& tiling_;
  TPipe pipe_;
  TBuf<TPosition::VECCALC> buffer_;
  LocalTensor<float> x_, b_, c_, y_, t_, u_, raw_;
  LocalTensor<half> h_, g_, k_;
  GM_ADDR input_ = nullptr;
  GM_ADDR output_ = nullptr;
  int32_t n_ = 0;  // The length of the tile.
};

extern "C" __global__ __aicore__ void forms(GM_ADDR x, GM_ADDR b, GM_ADDR c, GM_ADDR y, GM_ADDR copy,
                                            GM_ADDR /*workspace*/, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(FormsTiling);
  GET_TILING_DATA_WITH_STRUCT(FormsTiling, data, tiling);
  KernelForms<DTYPE_X, DTYPE_Y>(data).Run(x, b, c, y, copy);
}
