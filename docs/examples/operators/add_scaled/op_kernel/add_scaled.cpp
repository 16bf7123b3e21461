// z = x + alpha * y, in whole blocks of 32 bytes.
#include "kernel_operator.h"

using namespace AscendC;

template <typename T, bool SCALES>
__aicore__ void AddTiles(GM_ADDR x, GM_ADDR y, GM_ADDR z, const AddScaledTilingData& tiling) {
  constexpr uint32_t perBlock = 32 / sizeof(T);
  constexpr uint32_t tile = 4096;
  GlobalTensor<T> xAll;
  GlobalTensor<T> yAll;
  GlobalTensor<T> zAll;
  xAll.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x));
  yAll.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));
  zAll.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(z));
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  pipe.InitBuffer(inputs, 2, sizeof(T) * 2 * tile);
  pipe.InitBuffer(outputs, 2, sizeof(T) * tile);

  const uint32_t first = GetBlockIdx() * tiling.blocksPerCore * perBlock;
  const uint32_t end = min(first + tiling.blocksPerCore * perBlock, tiling.blocks * perBlock);
  for (uint32_t at = first; at < end; at += tile) {
    const int32_t count = min(end - at, tile);
    LocalTensor<T> both = inputs.AllocTensor<T>();
    DataCopy(both, xAll[at], count);
    DataCopy(both[tile], yAll[at], count);
    inputs.EnQue(both);

    both = inputs.DeQue<T>();
    LocalTensor<T> sum = outputs.AllocTensor<T>();
    if constexpr (SCALES) Muls(both[tile], both[tile], static_cast<T>(tiling.alpha), count);
    Add(sum, both, both[tile], count);
    inputs.FreeTensor(both);
    outputs.EnQue(sum);

    sum = outputs.DeQue<T>();
    DataCopy(zAll[at], sum, count);
    outputs.FreeTensor(sum);
  }
}

extern "C" __global__ __aicore__ void add_scaled(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR /*workspace*/,
                                                 GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  if (TILING_KEY_IS(1)) {
    AddTiles<DTYPE_X, false>(x, y, z, data);
  } else if (TILING_KEY_IS(2)) {
    AddTiles<DTYPE_X, true>(x, y, z, data);
  }
}
