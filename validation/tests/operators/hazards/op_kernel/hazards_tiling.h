#pragma once

#include <cstdint>

struct HazardsTiling {
  char form[32];
  uint64_t length;
};

constexpr uint32_t HAZARDS_WORKSPACE = 256;  // In bytes.
