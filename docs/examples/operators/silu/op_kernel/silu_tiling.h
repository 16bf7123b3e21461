// What the tiling function tells the kernel.
#pragma once

#include <cstdint>

#include "ascendc/host_api/tiling/template_argument.h"

struct SiluTilingData {
  uint64_t length;
  uint64_t perCore;
  uint32_t tile;
};

// A core with one tile has nothing to overlap, so it takes one buffer.
ASCENDC_TPL_ARGS_DECL(Silu, ASCENDC_TPL_UINT_DECL(BUFFERS, ASCENDC_TPL_2_BW, ASCENDC_TPL_UI_LIST, 1, 2));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(BUFFERS, ASCENDC_TPL_UI_LIST, 1, 2)));
