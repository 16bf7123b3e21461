// One operator with many ways to compute, sound and unsound. The attribute `form` picks one, so one build serves all.
#include <cstring>

#include "../op_kernel/forms_tiling.h"
#include "register/op_def_registry.h"

namespace optiling {

static ge::graphStatus TileForms(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  FormsTiling& tiling = *context->GetTilingData<FormsTiling>();
  tiling = {};
  std::strncpy(tiling.form, context->GetAttrs()->GetStr(0), sizeof tiling.form - 1);
  tiling.length = shape.GetShapeSize();
  tiling.columns = shape.GetDim(shape.GetDimNum() - 1);
  tiling.hasB = context->GetOptionalInputShape(1) != nullptr;
  tiling.hasC = context->GetOptionalInputShape(2) != nullptr;
  return context->SetBlockDim(1);
}

}  // namespace optiling

namespace ops {

class Forms : public OpDef {
 public:
  explicit Forms(const char* name) : OpDef(name) {
    const std::vector<ge::DataType> floats{ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT};
    Input("x").ParamType(REQUIRED).DataType(floats);
    Input("b").ParamType(OPTIONAL).DataType(floats);
    Input("c").ParamType(OPTIONAL).DataType(floats);
#ifdef QUANTISES
    Output("y").ParamType(REQUIRED).DataType({ge::DT_INT32, ge::DT_INT32, ge::DT_INT32});
#else
    Output("y").ParamType(REQUIRED).DataType(floats);
#endif
    Output("copy").ParamType(OPTIONAL).DataType(floats);
    Attr("form").AttrType(REQUIRED).String("copy");
    AICore().SetTiling(optiling::TileForms).AddConfig("ascend910b");
  }
};

OP_ADD(Forms);

}  // namespace ops
