#pragma once

#include <cstdint>

struct FormsTiling {
  char form[32];
  uint64_t length;
  uint64_t columns;
  bool hasB;
  bool hasC;
};
