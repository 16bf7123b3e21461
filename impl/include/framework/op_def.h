// OpDef and the registration macros. They fill in the plain structs that come first.
#pragma once

#include <cstdint>
#include <deque>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "framework/contexts.h"

namespace ulpgate {

using attribute_value =
    std::variant<std::int64_t, float, bool, std::string, std::vector<std::int64_t>, std::vector<float>>;

struct host_functions {
  ge::graphStatus (*tile)(gert::TilingContext*) = nullptr;
  ge::graphStatus (*infer_shape)(gert::InferShapeContext*) = nullptr;
  ge::graphStatus (*parse)(gert::TilingParseContext*) = nullptr;
  std::shared_ptr<void> (*new_compile_info)() = nullptr;
};

// The entry of this operator's name, among those of the module that is being loaded.
host_functions& registered_functions(const char* op);

}  // namespace ulpgate

// A setting that does not change what a kernel computes.
#define ULPGATE_IGNORED(Class, name)                                 \
  template <class Value = std::initializer_list<int>, class... More> \
  Class& name(const Value& = {}, const More&...) {                   \
    return *this;                                                    \
  }

namespace ops {

enum Option : std::uint8_t { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class DependScope : std::uint8_t { ALL, TILING };
enum class FollowType : std::uint8_t { ALL, DTYPE, FORMAT, SHAPE };

struct OpParamDef {
  std::string name;
  Option presence = REQUIRED;
  std::vector<ge::DataType> types;
  bool types_combine = false;  // Each goes with each of the other tensors' types, and not only those of its column.
  std::vector<ge::Format> formats;
  std::string follows;  // The input whose type it has.
  bool is_scalar = false;
  std::optional<double> initial_value;

  OpParamDef& ParamType(Option option) { return presence = option, *this; }
  OpParamDef& DataType(std::vector<ge::DataType> list) { return types = std::move(list), *this; }
  OpParamDef& DataTypeList(std::vector<ge::DataType> list) { return types_combine = true, DataType(std::move(list)); }
  OpParamDef& Format(std::vector<ge::Format> list) { return formats = std::move(list), *this; }
  OpParamDef& FormatList(std::vector<ge::Format> list) { return Format(std::move(list)); }
  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*list*/) { return *this; }
  OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL) {
    return follows = what <= FollowType::DTYPE ? input : follows, *this;
  }
  OpParamDef& Scalar() { return is_scalar = true, *this; }
  OpParamDef& InitValue(std::uint64_t value) { return initial_value = static_cast<double>(value), *this; }
  ULPGATE_IGNORED(OpParamDef, AutoContiguous)
  ULPGATE_IGNORED(OpParamDef, IgnoreContiguous)
  ULPGATE_IGNORED(OpParamDef, ValueDepend)
  ULPGATE_IGNORED(OpParamDef, To)
  ULPGATE_IGNORED(OpParamDef, Version)
};

struct OpAttrDef {
  std::string name;
  ulpgate::attribute_value value;
  bool has_value = false;
  bool is_required = true;

  OpAttrDef& AttrType(Option option) { return is_required = option == REQUIRED, *this; }
  ULPGATE_IGNORED(OpAttrDef, Version)
#define ULPGATE_ATTRIBUTE(Name, Type)                 \
  OpAttrDef& Name() { return value = Type(), *this; } \
  OpAttrDef& Name(Type given) { return value = std::move(given), has_value = true, *this; }
  ULPGATE_ATTRIBUTE(Int, std::int64_t)
  ULPGATE_ATTRIBUTE(Float, float)
  ULPGATE_ATTRIBUTE(Bool, bool)
  ULPGATE_ATTRIBUTE(String, std::string)
  ULPGATE_ATTRIBUTE(ListInt, std::vector<std::int64_t>)
  ULPGATE_ATTRIBUTE(ListFloat, std::vector<float>)
#undef ULPGATE_ATTRIBUTE
};

// Deques, since the definition keeps references while it adds more.
struct tensor_definitions {
  std::deque<OpParamDef> inputs;
  std::deque<OpParamDef> outputs;

  OpParamDef& Input(const char* name) { return named(inputs, name); }
  OpParamDef& Output(const char* name) { return named(outputs, name); }

  template <class Entry>
  static Entry& named(std::deque<Entry>& entries, const char* name) {
    for (Entry& entry : entries) {
      if (entry.name == name) return entry;
    }
    return entries.emplace_back(Entry{name});
  }
};

// Its tensors replace those of the same name, on one chip.
struct OpAICoreConfig : tensor_definitions {
  std::string chip;
  std::string file;
  std::string entry;

  OpAICoreConfig() = default;
  explicit OpAICoreConfig(const char* /*chip*/) {}
  OpAICoreConfig& ExtendCfgInfo(const std::string& key, const char* value) {
    if (key == "opFile.value") file = value;
    if (key == "opInterface.value") entry = value;
    return *this;
  }
  ULPGATE_IGNORED(OpAICoreConfig, DynamicCompileStaticFlag)
  ULPGATE_IGNORED(OpAICoreConfig, DynamicFormatFlag)
  ULPGATE_IGNORED(OpAICoreConfig, DynamicRankSupportFlag)
  ULPGATE_IGNORED(OpAICoreConfig, DynamicShapeSupportFlag)
  ULPGATE_IGNORED(OpAICoreConfig, NeedCheckSupportFlag)
  ULPGATE_IGNORED(OpAICoreConfig, PrecisionReduceFlag)
};

struct OpAICoreDef {
  std::string op;
  std::vector<OpAICoreConfig> configs;

  OpAICoreDef& SetTiling(ge::graphStatus (*function)(gert::TilingContext*)) {
    return ulpgate::registered_functions(op.c_str()).tile = function, *this;
  }
  OpAICoreDef& AddConfig(const char* chip, const OpAICoreConfig& config = {}) {
    return configs.emplace_back(config).chip = chip, *this;
  }
  ULPGATE_IGNORED(OpAICoreDef, SetCheckSupport)
  ULPGATE_IGNORED(OpAICoreDef, SetOpSelectFormat)
};

class OpDef : public tensor_definitions {
 public:
  std::deque<OpAttrDef> attributes;
  OpAICoreDef cores;

  explicit OpDef(const char* name) : cores{name} {}
  OpAttrDef& Attr(const char* name) { return named(attributes, name); }
  OpAICoreDef& AICore() { return cores; }
  OpDef& SetInferShape(ge::graphStatus (*function)(gert::InferShapeContext*)) {
    return ulpgate::registered_functions(cores.op.c_str()).infer_shape = function, *this;
  }
  ULPGATE_IGNORED(OpDef, SetInferDataType)
  ULPGATE_IGNORED(OpDef, SetInferShapeRange)
};

}  // namespace ops

namespace ulpgate {

bool register_definition(const ops::OpDef& definition);

class function_registration {
 public:
  explicit function_registration(const char* op) : functions_(&registered_functions(op)) {}

  function_registration& Tiling(ge::graphStatus (*function)(gert::TilingContext*), std::size_t /*capacity*/ = 0) {
    return functions_->tile = function, *this;
  }
  function_registration& InferShape(ge::graphStatus (*function)(gert::InferShapeContext*)) {
    return functions_->infer_shape = function, *this;
  }
  template <class CompileInfo>
  function_registration& TilingParse(ge::graphStatus (*function)(gert::TilingParseContext*)) {
    functions_->new_compile_info = [] { return std::shared_ptr<void>(std::make_shared<CompileInfo>()); };
    return functions_->parse = function, *this;
  }
  // Its type is spelt out, since an operator may give both of its inference functions one name.
  function_registration& InferDataType(ge::graphStatus (* /*function*/)(gert::InferDataTypeContext*)) { return *this; }
  ULPGATE_IGNORED(function_registration, InferDataType)
  ULPGATE_IGNORED(function_registration, InferShapeRange)
  ULPGATE_IGNORED(function_registration, InputsDataDependency)
  ULPGATE_IGNORED(function_registration, TilingInputsDataDependency)

 private:
  host_functions* functions_;
};

}  // namespace ulpgate

#undef ULPGATE_IGNORED

#define OP_ADD(Op, ...) \
  [[maybe_unused]] static const bool ulpgate_defined_##Op = ::ulpgate::register_definition(Op(#Op))
#define IMPL_OP_OPTILING(Op) [[maybe_unused]] static auto ulpgate_tiling_of_##Op = ::ulpgate::function_registration(#Op)
#define DEVICE_IMPL_OP_OPTILING(Op) \
  [[maybe_unused]] static auto ulpgate_device_tiling_of_##Op = ::ulpgate::function_registration(#Op)
#define IMPL_OP_INFERSHAPE(Op) \
  [[maybe_unused]] static auto ulpgate_shapes_of_##Op = ::ulpgate::function_registration(#Op)
#define IMPL_OP(Op) [[maybe_unused]] static auto ulpgate_functions_of_##Op = ::ulpgate::function_registration(#Op)
