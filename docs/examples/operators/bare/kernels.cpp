// Two kernels as a PyTorch extension has them: with no definition, and with plain arguments.
#include "kernel_operator.h"
#include "tiling.h"

using namespace AscendC;

constexpr uint32_t TILE = 4096;

template <typename T>
__aicore__ inline GlobalTensor<T> TensorAt(GM_ADDR address, uint64_t offset) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address) + offset);
  return tensor;
}

template <typename T>
__aicore__ inline void Load(const LocalTensor<T>& to, GM_ADDR from, uint64_t offset, uint32_t count) {
  PipeBarrier<PIPE_ALL>();
  DataCopyPad(to, TensorAt<T>(from, offset), DataCopyExtParams(1, count * sizeof(T), 0, 0, 0), {});
  PipeBarrier<PIPE_ALL>();
}

template <typename T>
__aicore__ inline void Store(GM_ADDR to, uint64_t offset, const LocalTensor<T>& from, uint32_t count) {
  PipeBarrier<PIPE_ALL>();
  DataCopyPad(TensorAt<T>(to, offset), from, DataCopyExtParams(1, count * sizeof(T), 0, 0, 0));
}

template <typename T>
__global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, uint64_t n, float factor) {
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, TILE * sizeof(T));
  const LocalTensor<T> values = buffer.Get<T>();
  for (uint64_t at = GetBlockIdx() * TILE; at < n; at += GetBlockNum() * TILE) {
    const auto count = static_cast<int32_t>(min(n - at, TILE));
    Load(values, x, at, count);
    Muls(values, values, static_cast<T>(factor), count);
    Store(y, at, values, count);
  }
}

extern "C" __global__ __aicore__ void centre_rows(GM_ADDR x, GM_ADDR weight, GM_ADDR y, GM_ADDR mean,
                                                  CentreTiling tiling) {
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 4 * TILE * sizeof(float));
  const LocalTensor<float> values = buffer.Get<float>();
  const LocalTensor<float> weights = values[TILE];
  const LocalTensor<float> sum = values[2 * TILE];
  const auto count = static_cast<int32_t>(tiling.columns);
  Load(weights, weight, 0, count);
  const uint64_t first = GetBlockIdx() * tiling.rowsPerCore;
  for (uint64_t row = first; row < min(first + tiling.rowsPerCore, tiling.rows); ++row) {
    Load(values, x, row * count, count);
    ReduceSum(sum, values, values[3 * TILE], count);
    Muls(sum, sum, 1.0F / static_cast<float>(count), 1);
    Adds(values, values, -sum.GetValue(0), count);
    Mul(values, values, weights, count);
    Store(y, row * count, values, count);
    Store(mean, row, sum, 1);
  }
}
