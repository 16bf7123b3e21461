// y = x / (1 + exp(-x)), computed in float.
#include "kernel_operator.h"
#include "silu_tiling.h"

using namespace AscendC;

template <typename T, int BUFFERS>
class KernelSilu {
 public:
  __aicore__ void Run(GM_ADDR x, GM_ADDR y, const SiluTilingData& tiling) {
    x_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x));
    y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));
    pipe_.InitBuffer(inputs_, BUFFERS, tiling.tile * sizeof(T));
    pipe_.InitBuffer(outputs_, BUFFERS, tiling.tile * sizeof(T));
    pipe_.InitBuffer(wide_, tiling.tile * sizeof(float));
    pipe_.InitBuffer(divisor_, tiling.tile * sizeof(float));

    const uint64_t first = GetBlockIdx() * tiling.perCore;
    const uint64_t end = min(first + tiling.perCore, tiling.length);
    for (uint64_t at = first; at < end; at += tiling.tile) RunTile(at, min(end - at, tiling.tile));
  }

 private:
  __aicore__ void RunTile(uint64_t at, int32_t count) {
    const DataCopyExtParams row(1, count * sizeof(T), 0, 0, 0);
    LocalTensor<T> x = inputs_.template AllocTensor<T>();
    DataCopyPad(x, x_[at], row, {});
    inputs_.EnQue(x);

    x = inputs_.template DeQue<T>();
    LocalTensor<T> y = outputs_.template AllocTensor<T>();
    if constexpr (IsSameType<T, float>::value) {
      Compute(y, x, count);
    } else {
      const LocalTensor<float> wide = wide_.Get<float>();
      Cast(wide, x, RoundMode::CAST_NONE, count);
      Compute(wide, wide, count);
      Cast(y, wide, RoundMode::CAST_RINT, count);
    }
    inputs_.FreeTensor(x);
    outputs_.EnQue(y);

    y = outputs_.template DeQue<T>();
    DataCopyPad(y_[at], y, row);
    outputs_.FreeTensor(y);
  }

  __aicore__ void Compute(const LocalTensor<float>& y, const LocalTensor<float>& x, int32_t count) {
    const LocalTensor<float> divisor = divisor_.Get<float>();
    Muls(divisor, x, -1.0F, count);
    Exp(divisor, divisor, count);
    Adds(divisor, divisor, 1.0F, count);
#ifdef BY_RECIPROCAL  // The README's failing example.
    Reciprocal(divisor, divisor, count);
    Mul(y, x, divisor, count);
#else
    Div(y, x, divisor, count);
#endif
  }

  TPipe pipe_;
  TQue<TPosition::VECIN, BUFFERS> inputs_;
  TQue<TPosition::VECOUT, BUFFERS> outputs_;
  TBuf<TPosition::VECCALC> wide_;
  TBuf<TPosition::VECCALC> divisor_;
  GlobalTensor<T> x_;
  GlobalTensor<T> y_;
};

template <uint32_t BUFFERS>
__global__ __aicore__ void silu(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(SiluTilingData);
  GET_TILING_DATA_WITH_STRUCT(SiluTilingData, data, tiling);
  KernelSilu<DTYPE_X, BUFFERS>().Run(x, y, data);
}
