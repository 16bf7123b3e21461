#pragma once

#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(AddScaledTilingData)
TILING_DATA_FIELD_DEF(uint32_t, blocks);  // Of 32 bytes, in all.
TILING_DATA_FIELD_DEF(uint32_t, blocksPerCore);
TILING_DATA_FIELD_DEF(float, alpha);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(AddScaled, AddScaledTilingData)

}  // namespace optiling
