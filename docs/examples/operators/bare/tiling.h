#pragma once

#include <cstdint>

struct CentreTiling {
  uint32_t rows;
  uint32_t columns;
  uint32_t rowsPerCore;
};

inline CentreTiling TileRows(uint32_t rows, uint32_t columns, uint32_t cores) {
  return {rows, columns, (rows + cores - 1) / cores};
}
