// The framework's numbers for element types and layouts, on the host and in kernels.
#pragma once

#include <cstdint>

// Name, number, bits, and the type that a kernel sees.
// clang-format off
#define ULPGATE_FOR_EACH_DATA_TYPE(X)                                                                              \
  X(FLOAT, 0, 32, float) X(FLOAT16, 1, 16, half) X(INT8, 2, 8, int8_t) X(INT32, 3, 32, int32_t)                    \
  X(UINT8, 4, 8, uint8_t) X(INT16, 6, 16, int16_t) X(UINT16, 7, 16, uint16_t) X(UINT32, 8, 32, uint32_t)           \
  X(INT64, 9, 64, int64_t) X(UINT64, 10, 64, uint64_t) X(DOUBLE, 11, 64, double) X(BOOL, 12, 8, bool)              \
  X(COMPLEX64, 16, 64, ulpgate::complex_of<float>) X(BF16, 27, 16, bfloat16_t) X(INT4, 29, 4, int4b_t)             \
  X(COMPLEX32, 33, 32, ulpgate::complex_of<half>)

#define ULPGATE_FOR_EACH_FORMAT(X)                                                                                 \
  X(NCHW, 0) X(NHWC, 1) X(ND, 2) X(NC1HWC0, 3) X(FRACTAL_Z, 4) X(HWCN, 16) X(NDHWC, 27) X(FRACTAL_NZ, 29)          \
  X(NCDHW, 30) X(NDC1HWC0, 32) X(RESERVED, 40) X(NCL, 47)
// clang-format on

// As template arguments name them.
#define ULPGATE_DATA_TYPE(name, number, bits, type) C_DT_##name = (number),
enum C_DataType : std::uint32_t { ULPGATE_FOR_EACH_DATA_TYPE(ULPGATE_DATA_TYPE) };
#undef ULPGATE_DATA_TYPE

#define ULPGATE_FORMAT(name, number) C_FORMAT_##name = (number),
enum C_Format : std::uint32_t { ULPGATE_FOR_EACH_FORMAT(ULPGATE_FORMAT) };
#undef ULPGATE_FORMAT
