// y = x / sqrt(mean(x * x) + epsilon), over the whole tensor. The cores add up their shares in the workspace.
#include "kernel_operator.h"
#include "rms_norm_tiling.h"

using namespace AscendC;

class KernelRmsNorm {
 public:
  __aicore__ void Run(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, const RmsNormTilingData& tiling) {
    x_.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
    y_.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
    total_.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(GetUserWorkspace(workspace)));
    pipe_.InitBuffer(values_, RMS_NORM_TILE * sizeof(float));
    pipe_.InitBuffer(scratch_, RMS_NORM_TILE * sizeof(float));
    first_ = GetBlockIdx() * tiling.perCore;
    end_ = min(first_ + tiling.perCore, tiling.length);

    if (GetBlockIdx() == 0) InitGlobalMemory(total_, 1, 0.0F);
    SyncAll();
    AddSquares();
    SyncAll();  // Every share is in.
    Divide(tiling);
  }

 private:
  static __aicore__ DataCopyExtParams RowOf(uint32_t count) {
    return DataCopyExtParams(1, count * sizeof(float), 0, 0, 0);
  }

  __aicore__ LocalTensor<float> Load(const GlobalTensor<float>& from, uint32_t count) {
    const LocalTensor<float> values = values_.Get<float>();
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(values, from, RowOf(count), {});
    PipeBarrier<PIPE_ALL>();
    return values;
  }

  static __aicore__ void Store(const GlobalTensor<float>& to, const LocalTensor<float>& values, uint32_t count) {
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(to, values, RowOf(count));
  }

  __aicore__ void AddSquares() {
    SetAtomicAdd<float>();
    for (uint32_t at = first_; at < end_; at += RMS_NORM_TILE) {
      const int32_t count = min(end_ - at, RMS_NORM_TILE);
      const LocalTensor<float> values = Load(x_[at], count);
      Mul(values, values, values, count);
      ReduceSum(values, values, scratch_.Get<float>(), count);
      Store(total_, values, 1);
    }
    SetAtomicNone();
  }

  __aicore__ void Divide(const RmsNormTilingData& tiling) {
    const LocalTensor<float> root = scratch_.Get<float>();
    Duplicate(root, Load(total_, 1).GetValue(0) * tiling.inverseLength + tiling.epsilon, RMS_NORM_TILE);
    Sqrt(root, root, RMS_NORM_TILE);
    for (uint32_t at = first_; at < end_; at += RMS_NORM_TILE) {
      const int32_t count = min(end_ - at, RMS_NORM_TILE);
      const LocalTensor<float> values = Load(x_[at], count);
      Div(values, values, root, count);
      Store(y_[at], values, count);
    }
  }

  TPipe pipe_;
  TBuf<TPosition::VECCALC> values_;
  TBuf<TPosition::VECCALC> scratch_;
  GlobalTensor<float> x_;
  GlobalTensor<float> y_;
  GlobalTensor<float> total_;
  uint32_t first_ = 0;
  uint32_t end_ = 0;
};

extern "C" __global__ __aicore__ void rms_norm(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(RmsNormTilingData);
  GET_TILING_DATA(data, tiling);
  KernelRmsNorm().Run(x, y, workspace, data);
}
