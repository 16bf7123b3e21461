// y = x * w, by rows. Each faulty form goes wrong on few shapes.
#include <algorithm>

#include "../op_kernel/shapes_tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

constexpr std::uint64_t FIRST_WIDE = 30011;

static bool TakeW(const gert::Shape& x, const gert::Shape& w, ShapesTiling& tiling) {
  const bool isRow = w.GetDimNum() == 1 && w.GetDim(0) == x.GetDim(x.GetDimNum() - 1);
  gert::Shape column = x;
  column.SetDim(x.GetDimNum() - 1, 1);
  if (tiling.form == ShapesForm::ignores_w || (w == x && !isRow)) {
    tiling.wRowStep = tiling.columns;
    return tiling.form != ShapesForm::needs_weight;
  }
  if (isRow) return true;
  tiling.wRowStep = 1;
  tiling.wColumnStep = 0;
  return w == column && tiling.form != ShapesForm::needs_weight;
}

static ge::graphStatus TileShapes(gert::TilingContext* context) {
  const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
  const auto form = static_cast<ShapesForm>(*context->GetAttrs()->GetInt(0));
  const std::uint64_t length = x.GetShapeSize();
  const std::uint64_t columns = x.GetDim(form == ShapesForm::assumes_two_axes ? 1 : x.GetDimNum() - 1);
  if (form == ShapesForm::assumes_two_axes && x.GetDimNum() > 2) return ge::GRAPH_FAILED;
  const std::uint64_t rows = form == ShapesForm::assumes_two_axes    ? x.GetDim(0)
                             : form == ShapesForm::divides_by_length ? length / columns
                                                                     : length / std::max<std::uint64_t>(columns, 1);
  OP_CHECK_IF(form == ShapesForm::needs_seven_rows && rows != 7007, OP_LOGE(context, "%lu rows are not 7007", rows),
              return ge::GRAPH_FAILED);

  const std::uint64_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
  ShapesTiling& tiling = *context->GetTilingData<ShapesTiling>();
  tiling = {form, rows, columns, std::max<std::uint64_t>((rows + cores - 1) / cores, 1), 0, 1};
  if (!TakeW(x, context->GetInputShape(1)->GetStorageShape(), tiling)) return ge::GRAPH_FAILED;
  context->SetTilingKey(columns < FIRST_WIDE ? 0 : 1);
  return context->SetBlockDim(std::max<std::uint64_t>((rows + tiling.rowsPerCore - 1) / tiling.rowsPerCore, 1));
}

}  // namespace optiling

namespace ops {

class Shapes : public OpDef {
 public:
  explicit Shapes(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT});
    Input("w").ParamType(REQUIRED).DataType({ge::DT_FLOAT});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT});
    Attr("form").AttrType(REQUIRED).Int(0);
    AICore().SetTiling(optiling::TileShapes).AddConfig("ascend910b");
  }
};

OP_ADD(Shapes);

}  // namespace ops
