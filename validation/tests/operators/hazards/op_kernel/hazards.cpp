#include "hazards_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

template <typename T>
class KernelHazards {
 public:
  __aicore__ KernelHazards(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, const HazardsTiling& tiling) : tiling_(tiling) {
    x_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x));
    y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));
    workspace_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(workspace));
    for (auto* tensor : {&values_, &spare_, &bits_}) {
      TBuf<TPosition::VECCALC> buffer;
      pipe_.InitBuffer(buffer, TILE * sizeof(T));
      *tensor = buffer.Get<T>();
    }
  }

  __aicore__ void Run() {
    if (GetBlockIdx() != 0) return RunSecondBlock();
    for (uint64_t at = 0; at < tiling_.length; at += TILE) {
      const int32_t count = min(tiling_.length - at, TILE);
      const DataCopyExtParams row(1, count * sizeof(T), 0, 0, 0);
      DataCopyPad(values_, x_[at], row, {});
      if (Is("unwritten_workspace")) DataCopy(spare_, workspace_, 8);
      if (!Is("no_barrier")) PipeBarrier<PIPE_ALL>();
      Compute(count);
      PipeBarrier<PIPE_ALL>();
      DataCopyPad(y_[at], values_, row);
      if (Is("writes_input")) DataCopyPad(x_[at], values_, row);
      if (Is("fills_workspace")) DataCopy(workspace_, values_, HAZARDS_WORKSPACE / sizeof(T));
      if (Is("overruns_workspace")) DataCopy(workspace_[16], values_, HAZARDS_WORKSPACE / sizeof(T));
      PipeBarrier<PIPE_ALL>();
    }
    if (Is("writes_input_by_pointer")) *x_.GetPhyAddr() = 12345;
  }

 private:
  static constexpr uint32_t TILE = 2048;

  __aicore__ bool Is(const char* form) const { return __builtin_strcmp(tiling_.form, form) == 0; }

  __aicore__ void RunSecondBlock() {
    if (Is("reads_output")) DataCopyPad(spare_, y_, DataCopyExtParams(1, sizeof(T), 0, 0, 0), {});
  }

  __aicore__ void Compute(int32_t count) {
    Max(values_, values_, values_, TILE);  // On padding too.
    Max(values_, values_, values_, count);
    if (Is("unwritten_min")) Min(values_, values_, spare_, count);
    if (Is("unwritten_workspace")) Min(values_, values_, spare_, min(count, 8));
    if (Is("unwritten_scalar") && spare_(5) < 0) values_.SetValue(0, 77);
    if (Is("written_by_pointer")) {
      *spare_.GetPhyAddr() = 0;
      Adds(values_, values_, spare_.GetValue(0), count);
    }
    if constexpr (IsSameType<T, float>::value) {
      if (!Is("unwritten_select")) return;
      const auto bits = bits_.template ReinterpretCast<uint8_t>();
      Compare(bits, values_, spare_, CMPMODE::LT, TILE);
      Select(values_, bits, spare_, values_, SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
    }
  }

  const HazardsTiling& tiling_;
  TPipe pipe_;
  GlobalTensor<T> x_, y_, workspace_;
  LocalTensor<T> values_, spare_, bits_;
};

extern "C" __global__ __aicore__ void hazards(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(HazardsTiling);
  GET_TILING_DATA(data, tiling);
  KernelHazards<DTYPE_X>(x, y, workspace, data).Run();
}
