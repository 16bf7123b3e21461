// The newer tiling style: a plain struct, and template arguments as the tiling key.
#include <algorithm>

#include "../op_kernel/silu_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace optiling {

static ge::graphStatus TileSilu(gert::TilingContext* context) {
  constexpr uint64_t unit = 128;            // Elements: whole blocks of 32 bytes in every type.
  constexpr uint64_t bytesPerElement = 24;  // Two double buffers and two temporaries, of floats.
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ubBytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);

  auto* tiling = context->GetTilingData<SiluTilingData>();
  tiling->length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  tiling->perCore = Ops::Base::CeilAlign(Ops::Base::CeilDiv<uint64_t>(tiling->length, platform.GetCoreNumAiv()), unit);
  tiling->tile = std::min(tiling->perCore, Ops::Base::FloorAlign(ubBytes / bytesPerElement, unit));
  context->SetBlockDim(Ops::Base::CeilDiv(tiling->length, tiling->perCore));
  context->SetTilingKey(GET_TPL_TILING_KEY(tiling->perCore > tiling->tile ? 2 : 1));
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Silu).Tiling(TileSilu);

}  // namespace optiling

namespace ops {

class Silu : public OpDef {
 public:
  explicit Silu(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT});
    AICore().AddConfig("ascend910b").AddConfig("ascend950");
  }
};

OP_ADD(Silu);

}  // namespace ops
