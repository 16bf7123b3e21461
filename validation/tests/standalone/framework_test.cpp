// Host code and a kernel's key declarations in a program that links the model and nothing of validation/.
#define BOOST_TEST_MODULE framework
#include <boost/test/unit_test.hpp>

#include "impl/framework/host_errors.h"
#include "impl/framework/registry.h"
#include "impl/framework/tiling_keys.h"
#include "prelude/host.h"

namespace {

BEGIN_TILING_DATA_DEF(ScaleTiling)
TILING_DATA_FIELD_DEF(uint32_t, length)
END_TILING_DATA_DEF
REGISTER_TILING_DATA_CLASS(Scale, ScaleTiling)

ge::graphStatus tile_scale(gert::TilingContext* context) {
  const uint32_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNum();
  if (cores > 1) return context->SetBlockDim(cores);
  ulpgate::log_host_error("%u core is too few", cores);
  ulpgate::log_host_error("tiling failed");
  return ge::GRAPH_FAILED;
}

class Scale : public ops::OpDef {
 public:
  explicit Scale(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT});
    AICore().SetTiling(tile_scale);
  }
};
OP_ADD(Scale);

}  // namespace

BOOST_AUTO_TEST_CASE(host_code_registers_itself_and_tiles) {
  const ulpgate::operator_registry registry = ulpgate::take_registrations();
  BOOST_REQUIRE(registry.definitions.size() == 1);
  BOOST_TEST(registry.definitions[0].inputs.at(0).name == "x");
  BOOST_TEST(registry.tiling_classes.at("Scale").name == "ScaleTiling");
  BOOST_TEST(ulpgate::take_registrations().definitions.empty());

  gert::TilingContext context;
  ulpgate::tiling_platform() = {.arch = 2201, .cores = 7};
  BOOST_TEST((registry.functions.at("Scale").tile(&context) == ge::GRAPH_SUCCESS && context.blocks == 7));
  ulpgate::tiling_platform().cores = 1;
  BOOST_TEST(registry.functions.at("Scale").tile(&context) == ge::GRAPH_FAILED);
  BOOST_TEST(ulpgate::take_host_error() == "1 core is too few");
  BOOST_TEST(ulpgate::take_host_error().empty());
}

// Bit 0 is the flag. Bits 1 and 2 hold the tile's index in its list.
BOOST_AUTO_TEST_CASE(a_selection_declares_a_key_for_each_combination) {
  const ulpgate::template_parameters declared{ASCENDC_TPL_BOOL_DECL(FAST, 0, 1),
                                              ASCENDC_TPL_UINT_DECL(TILE, 2, ASCENDC_TPL_UI_LIST, 16, 32, 64)};
  ulpgate::declare_keys(declared, {ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(FAST, 1),
                                                        ASCENDC_TPL_UINT_SEL(TILE, ASCENDC_TPL_UI_LIST, 16, 64))});
  BOOST_TEST((ulpgate::declared_tiling_keys() == std::set<std::uint64_t>{0b001, 0b101}));
}
