#include "../op_kernel/rms_norm_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace optiling {

static ge::graphStatus TileRmsNorm(gert::TilingContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  auto* tiling = context->GetTilingData<RmsNormTilingData>();
  tiling->length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  tiling->perCore = Ops::Base::CeilAlign(Ops::Base::CeilDiv(tiling->length, platform.GetCoreNumAiv()), 64U);
  tiling->inverseLength = 1.0F / static_cast<float>(tiling->length);
  tiling->epsilon = *context->GetAttrs()->GetFloat(0);
  context->SetBlockDim(Ops::Base::CeilDiv(tiling->length, tiling->perCore));
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + 32;
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(RmsNorm).Tiling(TileRmsNorm);

}  // namespace optiling

namespace ops {

class RmsNorm : public OpDef {
 public:
  explicit RmsNorm(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT});
    Attr("epsilon").AttrType(OPTIONAL).Float(1e-6F);
    AICore().AddConfig("ascend910b");
  }
};

OP_ADD(RmsNorm);

}  // namespace ops
