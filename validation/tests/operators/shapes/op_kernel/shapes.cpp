#include "kernel_operator.h"
#include "shapes_tiling.h"

using namespace AscendC;

class KernelShapes {
 public:
  __aicore__ void Run(GM_ADDR x, GM_ADDR w, GM_ADDR y, const ShapesTiling& tiling) {
    tiling_ = tiling;
    x_.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
    w_.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(w));
    y_.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
    pipe_.InitBuffer(buffer_, 2 * SHAPES_TILE * sizeof(float));
    if (Is(ShapesForm::crashes_on_a_width) && tiling.columns == 17) __builtin_trap();
    const uint64_t first = GetBlockIdx() * tiling.rowsPerCore;
    for (uint64_t row = first; row < min(first + tiling.rowsPerCore, tiling.rows); ++row) {
      for (uint64_t at = 0; at < tiling.columns; at += SHAPES_TILE)
        RunTile(row, at, static_cast<int32_t>(min(tiling.columns - at, SHAPES_TILE)));
    }
  }

 private:
  __aicore__ bool Is(ShapesForm form) const { return tiling_.form == form; }

  __aicore__ bool IsWrong(uint64_t row) const {
    return (Is(ShapesForm::wrong_at_a_new_key) && tiling_.columns == 30011) ||
           (Is(ShapesForm::wrong_on_many_rows) && row > UINT16_MAX) ||
           (Is(ShapesForm::wrong_on_a_column) && tiling_.wColumnStep == 0 && row == 2) ||
           (Is(ShapesForm::wrong_on_whole_tiles) && tiling_.columns == 3 * SHAPES_TILE && row == 1);
  }

  __aicore__ void RunTile(uint64_t row, uint64_t at, int32_t count) {
    const uint64_t offset = row * tiling_.columns + at;
    const uint64_t wrapped = static_cast<uint32_t>(offset);
    const bool wrapsBoth = Is(ShapesForm::wraps_both_offsets);
    const DataCopyExtParams copy(1, count * sizeof(float), 0, 0, 0);
    const LocalTensor<float> values = buffer_.Get<float>();
    const LocalTensor<float> weights = values[SHAPES_TILE];
    const GlobalTensor<float> w = w_[row * tiling_.wRowStep + at * tiling_.wColumnStep];
    DataCopyPad(values, x_[wrapsBoth || Is(ShapesForm::wraps_input_offset) ? wrapped : offset], copy, {});
    if (tiling_.wColumnStep == 0) {
      Duplicate(weights, w.GetValue(0), count);
    } else {
      DataCopyPad(weights, w, copy, {});
    }
    PipeBarrier<PIPE_ALL>();
    Mul(values, values, IsWrong(row) ? values : weights, count);
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(y_[wrapsBoth ? wrapped : offset], values, copy);
    PipeBarrier<PIPE_ALL>();
  }

  ShapesTiling tiling_{};
  TPipe pipe_;
  TBuf<TPosition::VECCALC> buffer_;
  GlobalTensor<float> x_;
  GlobalTensor<float> w_;
  GlobalTensor<float> y_;
};

extern "C" __global__ __aicore__ void shapes(GM_ADDR x, GM_ADDR w, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ShapesTiling);
  GET_TILING_DATA(data, tiling);
  if (TILING_KEY_IS(0) || TILING_KEY_IS(1) || TILING_KEY_IS(9)) KernelShapes().Run(x, w, y, data);
}
