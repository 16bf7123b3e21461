#pragma once

#include <cstdint>

constexpr uint32_t RMS_NORM_TILE = 2048;

struct RmsNormTilingData {
  uint32_t length;
  uint32_t perCore;
  float inverseLength;
  float epsilon;
};
