// Lerp, in Ascend C. The arithmetic is in float, and a 16-bit result is rounded once more, to nearest even.
//
//   unfused   (w * d) + start, with d = end - start. The vendor's 2201 operator; it misses `end` at w = 1.
//   fused     fma(w, d, start) if w < 0.5, else fma(w - 1, d, end). The vendor's 3510 operator.
#pragma once

#include "kernel_operator.h"
#include "validation/suite/lerp_tiling.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

template <class T, bool Fused>
class lerp_kernel {
 public:
  __aicore__ lerp_kernel(GM_ADDR start, GM_ADDR end, GM_ADDR weight, GM_ADDR result, const lerp_tiling& tiling)
      : tile_(tiling.tile) {
    const auto core = static_cast<std::uint64_t>(AscendC::GetBlockIdx());
    const bool big = core < tiling.big_cores;
    share_ = big ? tiling.big : tiling.small;
    const std::uint64_t first =
        core * tiling.small.elements + (big ? core : tiling.big_cores) * (block_bytes / sizeof(T));

    GM_ADDR const inputs[] = {start, end, weight};
    for (int input = 0; input < 3; ++input) {
      inputs_[input].SetGlobalBuffer(reinterpret_cast<__gm__ T*>(inputs[input]) + first, share_.elements);
      pipe_.InitBuffer(arriving_[input], depth, tile_ * sizeof(T));
    }
    output_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(result) + first, share_.elements);
    pipe_.InitBuffer(leaving_, depth, tile_ * sizeof(T));
    for (int index = 0; index < work_tiles; ++index) pipe_.InitBuffer(work_[index], tile_ * sizeof(float));
    if constexpr (Fused) pipe_.InitBuffer(below_half_, (tile_ + 7) / 8);
  }

  __aicore__ void run() {
    for (std::uint64_t tile = 0; tile < share_.tiles; ++tile) {
      const auto count = static_cast<std::int32_t>(tile + 1 == share_.tiles ? share_.last_tile : tile_);
      fetch(tile * tile_, count);
      compute(count);
      deliver(tile * tile_, count);
    }
  }

 private:
  using floats = AscendC::LocalTensor<float>;
  using elements = AscendC::LocalTensor<T>;
  static constexpr int depth = target.event_ids >= 6 ? 2 : 1;  // Each input buffer needs an event id.
  static constexpr bool narrow = sizeof(T) == 2;
  static constexpr int work_tiles = !narrow ? 0 : Fused ? 4 : 2;

  __aicore__ void fetch(std::uint64_t offset, std::int32_t count) {
    for (int input = 0; input < 3; ++input) {
      const elements tile = arriving_[input].template AllocTensor<T>();
      AscendC::DataCopy(tile, inputs_[input][offset], count);
      arriving_[input].EnQue(tile);
    }
  }

  __aicore__ void compute(std::int32_t count) {
    elements in[3];
    for (int input = 0; input < 3; ++input) in[input] = arriving_[input].template DeQue<T>();
    const elements out = leaving_.template AllocTensor<T>();
    const floats sum = float_result(out);
    if constexpr (Fused) {
      fused(sum, in, count);
    } else {
      unfused(sum, in, count);
    }
    if constexpr (narrow) {
      // The first architectures spell nearest-even CAST_NONE, and bf16 has only CAST_RINT.
      AscendC::Cast(out, sum, std::is_same_v<T, half> ? RoundMode::CAST_NONE : RoundMode::CAST_RINT, count);
    }
    leaving_.EnQue(out);
    for (int input = 0; input < 3; ++input) arriving_[input].FreeTensor(in[input]);
  }

  __aicore__ void unfused(const floats& sum, const elements (&in)[3], std::int32_t count) {
    AscendC::Sub(sum, widened(in[1], 0, count), widened(in[0], 1, count), count);
    AscendC::Mul(sum, widened(in[2], 1, count), sum, count);
    AscendC::Add(sum, sum, widened(in[0], 1, count), count);
  }

  __aicore__ void fused(const floats& sum, const elements (&in)[3], std::int32_t count) {
    const floats start = widened(in[0], 1, count);
    const floats end = widened(in[1], 2, count);
    const floats weight = widened(in[2], 3, count);
    const auto below = below_half_.template Get<std::uint8_t>();
    const auto pick = AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE;
    AscendC::CompareScalar(below, weight, 0.5F, CMPMODE::LT, count);
    AscendC::Select(sum, below, start, end, pick, count);
    AscendC::Sub(end, end, start, count);
    AscendC::Adds(start, weight, -1.0F, count);
    AscendC::Select(weight, below, weight, start, pick, count);
    AscendC::MulAddDst(sum, weight, end, count);
  }

  __aicore__ floats float_result(const elements& out) {
    if constexpr (narrow) {
      return work_[0].template Get<float>();
    } else {
      return out;
    }
  }

  __aicore__ floats widened(const elements& values, int work_tile, std::int32_t count) {
    if constexpr (narrow) {
      const floats wide = work_[work_tile].template Get<float>();
      AscendC::Cast(wide, values, RoundMode::CAST_NONE, count);
      return wide;
    } else {
      return values;
    }
  }

  __aicore__ void deliver(std::uint64_t offset, std::int32_t count) {
    const elements tile = leaving_.template DeQue<T>();
    AscendC::DataCopy(output_[offset], tile, count);
    leaving_.FreeTensor(tile);
  }

  AscendC::TPipe pipe_;
  AscendC::TQue<TPosition::VECIN, depth> arriving_[3];
  AscendC::TQue<TPosition::VECOUT, depth> leaving_;
  AscendC::TBuf<TPosition::VECCALC> work_[4];
  AscendC::TBuf<TPosition::VECCALC> below_half_;
  AscendC::GlobalTensor<T> inputs_[3];
  AscendC::GlobalTensor<T> output_;
  std::uint64_t tile_;
  core_share share_;
};

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
