// DataCopy, DataCopyPad, the atomics, and filling global memory.
#pragma once

#include "ascendc/forms.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

// Lengths and gaps count blocks of 32 bytes in DataCopy. In DataCopyPad the length counts bytes, and so does the gap on
// the global side.
struct DataCopyParams {
  constexpr DataCopyParams() = default;
  constexpr DataCopyParams(std::uint16_t count, std::uint16_t length, std::uint16_t source_gap,
                           std::uint16_t result_gap)
      : blockCount(count), blockLen(length), srcStride(source_gap), dstStride(result_gap) {}

  std::uint16_t blockCount = 1;
  std::uint16_t blockLen = 0;
  union {
    std::uint16_t srcStride = 0;
    std::uint16_t srcGap;
  };
  union {
    std::uint16_t dstStride = 0;
    std::uint16_t dstGap;
  };
};

struct DataCopyExtParams {
  using stride = std::conditional_t<ulpgate::target.has_signed_copy_strides, std::int64_t, std::uint32_t>;
  constexpr DataCopyExtParams() = default;
  constexpr DataCopyExtParams(std::uint16_t count, std::uint32_t length, stride source_gap, stride result_gap,
                              std::uint32_t reserved)
      : blockCount(count), blockLen(length), srcStride(source_gap), dstStride(result_gap), rsv(reserved) {}

  std::uint16_t blockCount = 1;
  std::uint32_t blockLen = 0;
  stride srcStride = 0;
  stride dstStride = 0;
  std::uint32_t rsv = 0;
};

template <typename T>
struct DataCopyPadExtParams {
  constexpr DataCopyPadExtParams() = default;
  constexpr DataCopyPadExtParams(bool pads, std::uint8_t left, std::uint8_t right, T value)
      : isPad(pads), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  std::uint8_t leftPadding = 0;
  std::uint8_t rightPadding = 0;
  T paddingValue{};
};

// Its value holds the element's bits.
struct DataCopyPadParams : DataCopyPadExtParams<std::uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

#define ULPGATE_DATA_COPY(To, From, copy)                                                                             \
  template <typename T>                                                                                               \
  void DataCopy(const To<T>& dst, const From<T>& src, const std::uint32_t count, ULPGATE_SITE) {                      \
    ulpgate::copy({{"DataCopy", site}, static_cast<std::int64_t>(count * sizeof(PrimT<T>))}, dst.view(), src.view()); \
  }                                                                                                                   \
  template <typename T>                                                                                               \
  void DataCopy(const To<T>& dst, const From<T>& src, const DataCopyParams& rows, ULPGATE_SITE) {                     \
    constexpr std::int64_t block = ulpgate::block_bytes;                                                              \
    ulpgate::copy(                                                                                                    \
        {{"DataCopy", site}, block * rows.blockLen, rows.blockCount, block * rows.srcStride, block * rows.dstStride}, \
        dst.view(), src.view());                                                                                      \
  }

ULPGATE_DATA_COPY(LocalTensor, GlobalTensor, copy_in)
ULPGATE_DATA_COPY(GlobalTensor, LocalTensor, copy_out)
ULPGATE_DATA_COPY(LocalTensor, LocalTensor, copy_local)

enum class PaddingMode : std::uint8_t { Normal, Compact };

#define ULPGATE_DATA_COPY_PAD(Rows, Padding)                                                                        \
  template <typename T, PaddingMode mode = PaddingMode::Normal>                                                     \
  void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Rows& rows, const Padding& padding, \
                   ULPGATE_SITE) {                                                                                  \
    ULPGATE_REQUIRE(DataCopyPad, T);                                                                                \
    ULPGATE_REQUIRE_FEATURE(mode == PaddingMode::Normal, "DataCopyPad in compact mode");                            \
    ulpgate::copy_in({{"DataCopyPad", site},                                                                        \
                      rows.blockLen,                                                                                \
                      rows.blockCount,                                                                              \
                      rows.srcStride,                                                                               \
                      std::int64_t{ulpgate::block_bytes} * rows.dstStride,                                          \
                      false},                                                                                       \
                     dst.view(), src.view(),                                                                        \
                     {sizeof(PrimT<T>), padding.leftPadding, padding.rightPadding,                                  \
                      padding.isPad ? &padding.paddingValue : nullptr});                                            \
  }                                                                                                                 \
  template <typename T, PaddingMode mode = PaddingMode::Normal>                                                     \
  void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Rows& rows, ULPGATE_SITE) {         \
    ULPGATE_REQUIRE(DataCopyPad, T);                                                                                \
    ULPGATE_REQUIRE_FEATURE(mode == PaddingMode::Normal, "DataCopyPad in compact mode");                            \
    ulpgate::copy_out({{"DataCopyPad", site},                                                                       \
                       rows.blockLen,                                                                               \
                       rows.blockCount,                                                                             \
                       std::int64_t{ulpgate::block_bytes} * rows.srcStride,                                         \
                       rows.dstStride,                                                                              \
                       false},                                                                                      \
                      dst.view(), src.view());                                                                      \
  }

ULPGATE_DATA_COPY_PAD(DataCopyParams, DataCopyPadParams)
ULPGATE_DATA_COPY_PAD(DataCopyExtParams, DataCopyPadExtParams<PrimT<T>>)

template <typename T, TPosition pos = TPosition::MAX>
void SetPadValue(T paddingValue, ULPGATE_SITE) {
  ULPGATE_REQUIRE(SetPadValue, T);
  __builtin_memcpy(&ulpgate::registers_of({"SetPadValue", site}).pad_value, &paddingValue, sizeof paddingValue);
}

#define ULPGATE_ATOMIC(name, function)                                         \
  template <typename T>                                                        \
  void name(ULPGATE_SITE) {                                                    \
    ULPGATE_REQUIRE(name, T);                                                  \
    ulpgate::core_registers& registers = ulpgate::registers_of({#name, site}); \
    registers.atomic = ulpgate::api::function;                                 \
    registers.atomic_type = ulpgate::element_type<T>;                          \
  }

ULPGATE_ATOMIC(SetAtomicAdd, Add)
ULPGATE_ATOMIC(SetAtomicMax, Max)
ULPGATE_ATOMIC(SetAtomicMin, Min)

template <typename T>
void SetAtomicType(ULPGATE_SITE) {
  ULPGATE_REQUIRE(SetAtomicType, T);
  ulpgate::registers_of({"SetAtomicType", site}).atomic_type = ulpgate::element_type<T>;
}

inline void SetAtomicNone(ULPGATE_SITE) { ulpgate::registers_of({"SetAtomicNone", site}).atomic = ulpgate::api::Copy; }
inline void DisableDmaAtomic(ULPGATE_SITE) { SetAtomicNone(site); }

#define ULPGATE_FILL(name, staged_bytes)                                                                    \
  template <typename T>                                                                                     \
  void name(const GlobalTensor<T>& dst, const std::uint64_t size, const PrimT<T> value = 0, ULPGATE_SITE) { \
    ULPGATE_REQUIRE(name, T);                                                                               \
    ulpgate::fill_global({{#name, site},                                                                    \
                          ulpgate::api::name,                                                               \
                          dst.view(),                                                                       \
                          static_cast<std::int64_t>(size),                                                  \
                          &value,                                                                           \
                          sizeof value,                                                                     \
                          staged_bytes});                                                                   \
  }

ULPGATE_FILL(Fill, 255 * ulpgate::repeat_bytes)
ULPGATE_FILL(InitGlobalMemory, 255 * ulpgate::repeat_bytes)
ULPGATE_FILL(InitOutput, 255 * ulpgate::block_bytes)

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
