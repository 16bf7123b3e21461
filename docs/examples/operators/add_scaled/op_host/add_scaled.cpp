// The older tiling style: BEGIN_TILING_DATA_DEF, and numbered tiling keys.
#include "add_scaled_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

static ge::graphStatus TileAddScaled(gert::TilingContext* context) {
  const uint32_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
  const uint64_t bytes = context->GetInputShape(0)->GetStorageShape().GetShapeSize() *
                         ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());

  AddScaledTilingData tiling;
  tiling.set_blocks((bytes + 31) / 32);
  tiling.set_blocksPerCore((tiling.get_blocks() + cores - 1) / cores);
  tiling.set_alpha(*context->GetAttrs()->GetFloat(0));
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  context->SetBlockDim((tiling.get_blocks() + tiling.get_blocksPerCore() - 1) / tiling.get_blocksPerCore());
  context->SetTilingKey(tiling.get_alpha() == 1 ? 1 : 2);
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

class AddScaled : public OpDef {
 public:
  explicit AddScaled(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
    Input("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
    Output("z").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
    Attr("alpha").AttrType(OPTIONAL).Float(1);
    AICore().SetTiling(optiling::TileAddScaled).AddConfig("ascend910b");
  }
};

OP_ADD(AddScaled);

}  // namespace ops
