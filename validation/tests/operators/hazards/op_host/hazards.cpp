// y = x, in ways that misuse memory and ways that only seem to. The attribute `form` picks one.
#include <cstring>

#include "../op_kernel/hazards_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

static ge::graphStatus TileHazards(gert::TilingContext* context) {
  HazardsTiling& tiling = *context->GetTilingData<HazardsTiling>();
  tiling = {};
  std::strncpy(tiling.form, context->GetAttrs()->GetStr(0), sizeof tiling.form - 1);
  tiling.length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + HAZARDS_WORKSPACE;
  return context->SetBlockDim(2);
}

}  // namespace optiling

namespace ops {

class Hazards : public OpDef {
 public:
  explicit Hazards(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_INT32});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_INT32});
    Attr("form").AttrType(REQUIRED).String("sound");
    AICore().SetTiling(optiling::TileHazards).AddConfig("ascend910b");
  }
};

OP_ADD(Hazards);

}  // namespace ops
