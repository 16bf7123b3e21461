// The constants of the vendor's headers that describe the vector unit, with the vendor's types.
#pragma once

#include "ascendc/declaring.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

template <class... Id>
constexpr bool target_is(Id... id) {
  return ((target.id == id) || ...);
}

namespace vendor_constants {

// Bytes and elements of a block and of a repeat.
constexpr std::uint16_t ONE_BLK_SIZE = ulpgate::block_bytes;
constexpr std::int32_t ONE_REPEAT_BYTE_SIZE = ulpgate::repeat_bytes;
constexpr std::int32_t DEFAULT_BLK_NUM = ulpgate::blocks_per_repeat;
constexpr std::int32_t DEFAULT_BLOCK_SIZE = ulpgate::repeat_bytes;
constexpr std::int32_t DEFAULT_C0_SIZE = ulpgate::block_bytes;
constexpr std::int32_t ONE_BYTE_BIT_SIZE = 8;
constexpr std::uint8_t B8_BYTE_SIZE = 1;
constexpr std::uint8_t B16_BYTE_SIZE = 2;
constexpr std::uint8_t B32_BYTE_SIZE = 4;
constexpr std::uint8_t B64_BYTE_SIZE = 8;
constexpr std::uint32_t INT4_BIT_NUM = 4;
constexpr std::uint32_t INT4_TWO = 2;
constexpr std::uint8_t B16_DATA_NUM_PER_BLOCK = 16;
constexpr std::uint8_t B32_DATA_NUM_PER_BLOCK = 8;
constexpr std::uint32_t ONE_BLK_HALF_NUM = 16;
constexpr std::uint32_t ONE_BLK_FLOAT_NUM = 8;
constexpr std::int32_t B16_DATA_NUM_PER_REPEAT = 128;
constexpr std::int32_t B32_DATA_NUM_PER_REPEAT = 64;
constexpr std::uint32_t ONE_REPEAT_HALF_SIZE = 128;
constexpr std::uint32_t ONE_REPEAT_FLOAT_SIZE = 64;
constexpr std::uint32_t HALF_REPEAT_SIZE = 128;
constexpr std::uint32_t FLOAT_REPEAT_SIZE = 64;
constexpr std::int32_t BLOCK_CUBE = 16;
constexpr std::int32_t CUBE_MAX_SIZE = 256;
constexpr std::int32_t BYTE_PER_FRACTAL = 512;

// Repeats and strides.
constexpr std::int32_t MIN_REPEAT_TIMES = 0;
constexpr std::int32_t MAX_REPEAT_TIMES = 255;
constexpr std::uint32_t MAX_REPEAT_HALF_SIZE = 255 * 128;
constexpr std::uint32_t MAX_REPEAT_FLOAT_SIZE = 255 * 64;
constexpr std::uint32_t TWO_HUNDRED_FIFTY_TWO_REPEAT = 252;
constexpr std::uint32_t TWO_HUNDRED_FIFTY_TWO_REPEAT_BYTE_SIZE = 252 * 256;
constexpr std::int32_t DEFAULT_BLK_STRIDE = 1;
constexpr std::uint8_t DEFAULT_REPEAT_STRIDE = 8;
constexpr std::uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
constexpr std::uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr bool DEFAULT_REPEAT_STRIDE_MODE = false;
constexpr bool STRIDE_SIZE_MODE = false;
constexpr std::int32_t HALF_FACTOR = 2;
constexpr std::int32_t DOUBLE_FACTOR = 2;

// Masks.
constexpr std::uint64_t FULL_MASK = ~0ULL;
constexpr std::uint64_t CONST_MASK_VALUE = 1ULL << 63;
constexpr std::int32_t FULL_MASK_LEN = 128;
constexpr std::int32_t HALF_MASK_LEN = 64;
constexpr std::uint16_t MAX_HALF_MASK_LEN = 64;
constexpr std::uint16_t MASK_ARRAY_SIZE = 4;

// Copies and rearrangements.
constexpr std::uint8_t DEFAULT_DATA_COPY_NBURST = 1;
constexpr std::uint8_t DEFAULT_DATA_COPY_STRIDE = 0;
constexpr std::int32_t MIN_BLOCK_LEN = 1;
constexpr std::uint16_t UINT12_MAX = 4095;
constexpr std::uint16_t UINT15_MAX = 32767;
constexpr std::uint16_t VALUE_512 = 512;
constexpr std::uint8_t PAD_SIZE = 4;
constexpr std::int32_t K_MAX_DIM = 8;
constexpr std::uint32_t BRCB_BROADCAST_NUMBER = 8;
constexpr std::uint32_t BRCB_MAX_REPEAT_SIZE = 255 * 8;
constexpr std::int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;
constexpr std::int32_t VA_REG_ARRAY_LEN = 8;

// Reductions, and the built-in patterns of GatherMask.
constexpr std::int32_t DEFAULT_REDUCE_DST_REP_STRIDE = 1;
constexpr std::int32_t VREDUCE_PER_REP_OUTPUT = 2;
constexpr std::uint32_t PAIR_REDUCE_REPEAT_STRIDE_LEN = 128;
constexpr std::uint32_t PAIR_REDUCE_SUM_MERGES = 2;
constexpr std::uint32_t REDUCEV2_MODE_ONE = 1;
constexpr std::uint32_t REDUCEV2_MODE_TWO = 2;
constexpr std::uint32_t REDUCEV2_MODE_THREE = 3;
constexpr std::uint32_t REDUCEV2_MODE_SEVEN = 7;

// Floats.
constexpr std::uint32_t F32_INF = 0x7f800000;
constexpr std::uint32_t F32_NEG_INF = 0xff800000;
constexpr std::uint32_t F32_NAN = 0x7fc00000;
constexpr std::int32_t DEQ_SHIFT_LEFT_17_BIT = 1 << 17;
constexpr float DEQ_SHIFT_RIGHT_17_BIT = 0x1p-17F;

// Memory. Some chips keep the last 8 KiB of the unified buffer for temporaries.
constexpr std::uint32_t TOTAL_UB_SIZE = ulpgate::target.ub_bytes;
constexpr std::uint32_t TMP_UB_SIZE = 8 * 1024;
constexpr std::uint32_t TMP_UB_OFFSET =
    ulpgate::target_is(1001, 2002, 2201, 3102) ? TOTAL_UB_SIZE - TMP_UB_SIZE : TOTAL_UB_SIZE;
constexpr std::int32_t TOTAL_VEC_LOCAL_SIZE = ulpgate::target_is(3002, 3102) ? 184 * 1024 : TMP_UB_OFFSET;
constexpr std::uint64_t ASC_UB_SIZE = ulpgate::target_is(3003, 3113) ? 128 * 1024 : ulpgate::target.tiling_ub_bytes;
constexpr std::size_t RESERVED_WORKSPACE = ulpgate::target_is(3003, 3113)   ? 0
                                           : ulpgate::target_is(1001, 2002) ? 2 << 20
                                                                            : 16 << 20;
constexpr std::uint16_t AIV_CORE_NUM = ulpgate::target.most_cores;
constexpr std::uint32_t TWO_OF_STACK_BUFFER = 2;
constexpr std::uint32_t THREE_OF_STACK_BUFFER = 3;

// Only where the vendor has them, since kernels for the other chips define their own.
#if __NPU_ARCH__ != 1001 && __NPU_ARCH__ != 2002 && __NPU_ARCH__ != 2201
constexpr std::uint32_t VECTOR_REG_WIDTH = ulpgate::repeat_bytes;
#endif
#if __NPU_ARCH__ != 1001 && __NPU_ARCH__ != 2002 && __NPU_ARCH__ != 3003 && __NPU_ARCH__ != 3113
constexpr std::uint32_t CACHE_LINE_SIZE = 64;
#endif
#if __NPU_ARCH__ == 3003 || __NPU_ARCH__ == 3113
constexpr std::uint32_t ONE_BLOCK_SIZE = ulpgate::block_bytes;
constexpr std::uint16_t TWO_BLK_SIZE = 2 * ulpgate::block_bytes;
constexpr std::int32_t B32_BIT_SIZE = 32;
#elif __NPU_ARCH__ == 3101 || __NPU_ARCH__ >= 3510
constexpr std::uint32_t ONE_BLOCK_SIZE = ulpgate::block_bytes;
constexpr std::uint32_t VECTOR_REG_WIDTH_2XVL = 2 * ulpgate::repeat_bytes;
constexpr std::uint32_t B64_DATA_NUM_PER_REPEAT = 32;
constexpr std::uint32_t B4_BYTE_SIZE_PER_REPEAT = 64;
#endif

}  // namespace vendor_constants
}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate

// By a directive, they yield to a kernel's own constants in namespace AscendC.
namespace AscendC {
using namespace ulpgate::vendor_constants;
}  // namespace AscendC
