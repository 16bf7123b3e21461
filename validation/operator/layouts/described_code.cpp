#include "validation/operator/layouts/described_code.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cmath>
#include <regex>
#include <set>

#include "validation/common/text.h"
#include "validation/operator/layouts/signature.h"

namespace ulpgate {
namespace {

// Calls visit(name, role) for the arguments of one role, in order.
template <class Role, class Visit>
void for_each_of(const bare_kernel& kernel, Visit visit) {
  for (const kernel_argument& each : kernel.arguments) {
    if (const Role* role = std::get_if<Role>(&each.role)) visit(each.name, *role);
  }
}

// The tiling data has any struct that a call fills, and then a slot for each scalar and each field.
constexpr std::size_t bytes_of_struct = 16384;

bool has_tiling_call(const bare_kernel& kernel) {
  bool found = false;
  for_each_of<tiling_argument>(
      kernel, [&](const std::string&, const tiling_argument& tiling) { found = found || tiling.call; });
  return found;
}

std::size_t offset_of_scalars(const bare_kernel& kernel) { return has_tiling_call(kernel) ? bytes_of_struct : 0; }

std::vector<std::string> tensors_that(const bare_kernel& kernel, bool tensor_argument::*is_wanted) {
  std::vector<std::string> names;
  for_each_of<tensor_argument>(kernel, [&](const std::string& name, const tensor_argument& tensor) {
    if (tensor.*is_wanted) names.push_back(name);
  });
  return names;
}

std::size_t position_of(const std::string& name, const std::vector<std::string>& names) {
  return std::ranges::find(names, name) - names.begin();
}

// Writes a function's body. Each name is defined where it is first needed, so the file's order does not matter.
class function_writer {
 public:
  function_writer(const bare_kernel& kernel, const std::vector<std::string>& attribute_kinds)
      : kernel_(kernel), attribute_kinds_(attribute_kinds) {}

  std::string code;

  // The expression, ready to be put in a statement.
  std::string use(const shape_expression& expression) {
    static const std::regex name(R"((^|[^\w.])([A-Za-z_]\w*)\b(?!\s*\())");  // Not a function's.
    std::string text;
    auto rest = expression.text.begin();
    for (auto each = std::sregex_iterator(rest, expression.text.end(), name); each != std::sregex_iterator(); ++each) {
      // Values get a prefix, so that an argument may be called rows or size.
      const bool is_value = define((*each)[2], expression);
      text.append(rest, (*each)[2].first).append(is_value ? "the_" : "");
      rest = (*each)[2].first;
    }
    return fmt::format("\n#line {} {}\n{}{}\n", expression.line, in_quotes(kernel_.described_in.string()), text,
                       std::string(rest, expression.text.end()));
  }

  std::string shape_of(const std::string& name, const tensor_argument& tensor) {
    std::string filling;
    for (const shape_expression& axis : tensor.shape)
      filling += fmt::format("append(shape_{}, {}, {});\n", name, use(axis), &axis == &tensor.shape.back());
    code += fmt::format("gert::Shape shape_{};\n{}", name, filling);
    return "shape_" + name;
  }

  // False if the name is not one of ours.
  bool define(const std::string& name, const shape_expression& user) {
    const auto argument = std::ranges::find(kernel_.arguments, name, &kernel_argument::name);
    if (argument == kernel_.arguments.end() && name != "blocks" && name != "cores" && name != "ub_bytes") return false;
    if (defined_.contains(name)) return true;
    if (!begun_.insert(name).second)
      throw usage_error("{}:{}: '{}' depends on itself", kernel_.described_in.string(), user.line, name);
    if (argument != kernel_.arguments.end()) {
      std::visit([&](const auto& role) { define_as(name, role); }, argument->role);
    } else {
      bind(name, name == "blocks"  ? use(kernel_.blocks)
                 : name == "cores" ? "number{platform().GetCoreNumAiv()}"
                                   : "unified_buffer_bytes()");
    }
    defined_.insert(name);
    return true;
  }

 private:
  void bind(const std::string& name, const std::string& value) {
    code += fmt::format("const auto the_{} = {};\n", name, value);
  }

  void define_as(const std::string& name, const tensor_argument& tensor) {
    const std::vector<std::string> inputs = tensors_that(kernel_, &tensor_argument::is_input);
    if (tensor.is_input)
      return void(code +=
                  fmt::format("const gert::Tensor& the_{} = context->inputs[{}];\n", name, position_of(name, inputs)));
    if (tensor.shape.empty() && inputs.empty())
      throw usage_error("{}: '{}' needs a shape, since there is no input", kernel_.described_in.string(), name);
    const std::string shape = tensor.shape.empty() ? "context->inputs[0].shape" : shape_of(name, tensor);
    code += fmt::format(
        "gert::Tensor the_{0} = context->outputs[{1}];\nif (the_{0}.shape.IsScalar()) the_{0}.shape = {2};\n", name,
        position_of(name, tensors_that(kernel_, &tensor_argument::is_output)), shape);
  }

  void define_as(const std::string& name, const constant_argument& /*constant*/) {
    std::vector<std::string> constants;
    for_each_of<constant_argument>(
        kernel_, [&](const std::string& each, const constant_argument&) { constants.push_back(each); });
    const std::size_t position = position_of(name, constants);
    bind(name, fmt::format("*context->GetAttrs()->Get{}({})", attribute_kinds_[position], position));
  }

  void define_as(const std::string& name, const computed_argument& computed) { bind(name, use(computed.value)); }
  void define_as(const std::string& name, const workspace_argument& workspace) { bind(name, use(workspace.bytes)); }

  // A call that names the struct fills it, and any other returns it.
  void define_as(const std::string& name, const tiling_argument& tiling) {
    if (tiling.call) {
      defined_.insert(name);
      code += fmt::format("{} the_{}{{}};\n", tiling.type, name);
      const std::string call = use(*tiling.call);
      code += std::regex_search(call, std::regex("\\bthe_" + name + "\\b")) ? call + ";\n"
                                                                            : fmt::format("the_{} = {};\n", name, call);
      return;
    }
    std::string members;
    std::string values;
    for (const tiling_field& field : tiling.fields) {
      const std::string local = fmt::format("field_{}_{}", name, field.name);
      const std::string value = use(field.value);
      code += fmt::format("const auto {} = {};\n", local, value);
      members += fmt::format("decltype({}) {};", local, field.name);
      values += local + ",";
    }
    code += fmt::format("const struct {{ {} }} the_{}{{{}}};\n", members, name, values);
  }

  const bare_kernel& kernel_;
  const std::vector<std::string>& attribute_kinds_;
  std::set<std::string> begun_;
  std::set<std::string> defined_;
};

std::string shape_function(const bare_kernel& kernel, function_writer body) {
  const std::vector<std::string> outputs = tensors_that(kernel, &tensor_argument::is_output);
  for (const std::string& name : outputs) {
    body.define(name, {});
    body.code += fmt::format("context->outputs[{}].shape = the_{}.shape;\n", position_of(name, outputs), name);
  }
  return fmt::format("ge::graphStatus infer(gert::InferShapeContext* context) {{\n{}return ge::GRAPH_SUCCESS;\n}}\n",
                     body.code);
}

std::string input_shapes(const bare_kernel& kernel, function_writer body) {
  const std::vector<std::string> inputs = tensors_that(kernel, &tensor_argument::is_input);
  for (const std::string& name : inputs_with_stated_shapes(kernel)) {
    const auto& tensor =
        std::get<tensor_argument>(std::ranges::find(kernel.arguments, name, &kernel_argument::name)->role);
    const std::string shape = body.shape_of(name, tensor);
    body.code += fmt::format("context->inputs[{}].shape = {};\n", position_of(name, inputs), shape);
  }
  return fmt::format(
      "ge::graphStatus shape_inputs(gert::InferShapeContext* context) {{\n{}return ge::GRAPH_SUCCESS;\n}}\n",
      body.code);
}

std::string tiling_function(const bare_kernel& kernel, function_writer body) {
  const auto refuse_unless = [&](const std::string& condition, const std::string& message) {
    body.code +=
        fmt::format("if (!({})) return log_host_error(\"%s\", {}), ge::GRAPH_FAILED;\n", condition, in_quotes(message));
  };
  if (kernel.requirement) refuse_unless(body.use(*kernel.requirement), "it requires " + kernel.requirement->text);
  for_each_of<tensor_argument>(kernel, [&](const std::string& name, const tensor_argument& tensor) {
    if (!tensor.is_input || tensor.shape.empty()) return;
    body.define(name, {});
    std::vector<std::string> axes;
    std::ranges::transform(tensor.shape, std::back_inserter(axes), &shape_expression::text);
    refuse_unless(fmt::format("the_{}.shape == {}", name, body.shape_of(name, tensor)),
                  fmt::format("{} must have the shape [{}]", name, fmt::join(axes, ", ")));
  });
  body.code += fmt::format("auto* scalars = reinterpret_cast<described_scalar*>(&context->tiling.bytes[{}]);\n",
                           offset_of_scalars(kernel));
  body.code += "context->workspaces[0] = platform().GetLibApiWorkSpaceSize();\n";
  for (const auto& argument : kernel.arguments) {
    const auto add_scalar = [&](const std::string& value) {
      body.code += fmt::format("*scalars++ = described_scalar::of(the_{});\n", value);
    };
    body.define(argument.name, {});
    if (const auto* tiling = std::get_if<tiling_argument>(&argument.role)) {
      for (const tiling_field& field : tiling->fields) add_scalar(argument.name + "." + field.name);
      if (tiling->call)
        body.code += fmt::format(
            "static_assert(sizeof the_{0} <= {1});\nstd::memcpy(context->tiling.GetData(), &the_{0}, sizeof "
            "the_{0});\n",
            argument.name, bytes_of_struct);
    } else if (std::holds_alternative<workspace_argument>(argument.role)) {
      body.code += fmt::format("context->workspaces[0] += the_{};\n", argument.name);
    } else if (!std::holds_alternative<tensor_argument>(argument.role)) {
      add_scalar(argument.name);
    }
  }
  body.define("blocks", {});
  return fmt::format(
      "ge::graphStatus tile(gert::TilingContext* context) {{\n{}return context->SetBlockDim(the_blocks);\n}}\n",
      body.code);
}

// As OpAttrDef and RuntimeAttrs spell it. A whole number is a Float if --attr gives it a fraction.
std::string attribute_kind(const std::string& name, const constant_argument& constant,
                           const operator_options& options) {
  if (std::holds_alternative<bool>(constant.value)) return "Bool";
  const std::optional<std::string> given = options.attributes.one_for(name);
  const bool has_fraction = given && std::ranges::any_of(parse_numbers("--attr " + name, *given),
                                                         [](double value) { return value != std::floor(value); });
  return std::holds_alternative<double>(constant.value) || has_fraction ? "Float" : "Int";
}

}  // namespace

std::vector<std::string> inputs_with_stated_shapes(const bare_kernel& kernel) {
  std::vector<std::string> names;
  for_each_of<tensor_argument>(kernel, [&](const std::string& name, const tensor_argument& tensor) {
    if (tensor.is_input && !tensor.shape.empty()) names.push_back(name);
  });
  return names;
}

std::string entry_name_of(const bare_kernel& kernel) {
  const std::string qualified = boost::trim_copy(kernel.entry.substr(0, kernel.entry.find('<')));
  return qualified.substr(qualified.rfind(':') + 1);
}

std::string host_source_for(const bare_kernel& kernel, const operator_options& options) {
  std::string definition;
  for_each_of<tensor_argument>(kernel, [&](const std::string& name, const tensor_argument& tensor) {
    std::vector<std::string> types;
    for (const std::string& type : tensor.types)
      types.push_back(fmt::format("ge::DataType({})", +data_type_named(type)));
    for (const auto& [place, has_it] : {std::pair{"Input", tensor.is_input}, {"Output", tensor.is_output}})
      definition += has_it ? fmt::format("op.{}(\"{}\").DataType({{{}}});\n", place, name, fmt::join(types, ", ")) : "";
  });
  std::vector<std::string> kinds;
  for_each_of<constant_argument>(kernel, [&](const std::string& name, const constant_argument& constant) {
    const std::string value = std::visit([](auto number) { return fmt::to_string(number); }, constant.value);
    kinds.push_back(attribute_kind(name, constant, options));
    definition += fmt::format("op.Attr(\"{}\").{}({});\n", name, kinds.back(),
                              kinds.back() == "Float" ? fmt::format("std::stod(\"{}\")", value) : value);
  });
  for (const std::string& chip : options.filter.archs.empty() ? std::vector<std::string>{"2201"} : options.filter.archs)
    definition += fmt::format("op.AICore().AddConfig({});\n", in_quotes(chip));
  std::string includes;
  for_each_of<tiling_argument>(kernel, [&](const std::string&, const tiling_argument& tiling) {
    if (tiling.call) includes += fmt::format("#include \"{}\"\n", tiling.source.string());
  });
  return fmt::format(R"({}#include "prelude/described_host.h"
namespace ulpgate::described {{
{}{}{}const bool is_registered = [] {{
registered_functions({}).infer_shape = shape_inputs;
ops::OpDef op({});
op.SetInferShape(infer).AICore().SetTiling(tile);
{}return register_definition(op);
}}();
}}
)",
                     includes, shape_function(kernel, {kernel, kinds}), tiling_function(kernel, {kernel, kinds}),
                     input_shapes(kernel, {kernel, kinds}), in_quotes(input_shapes_function),
                     in_quotes(entry_name_of(kernel)), definition);
}

std::string call_of_described(const bare_kernel& kernel, const std::string& entry) {
  const std::vector<std::string> inputs = tensors_that(kernel, &tensor_argument::is_input);
  const std::vector<std::string> outputs = tensors_that(kernel, &tensor_argument::is_output);
  const std::size_t workspace = inputs.size() + outputs.size();
  std::string code = fmt::format(
      "uint8_t* const data = addresses[{}];\nconst auto* scalars = reinterpret_cast<const "
      "ulpgate::described_scalar*>(data + {});\n",
      workspace + 1, offset_of_scalars(kernel));
  std::vector<std::string> passed;
  const auto pass_memory = [&](const std::string& address) {
    passed.push_back(fmt::format("ulpgate::described_memory{{{}}}", address));
  };
  std::size_t slot = 0;
  for (const kernel_argument& each : kernel.arguments) {
    if (const auto* tensor = std::get_if<tensor_argument>(&each.role)) {
      pass_memory(fmt::format("addresses[{}]", tensor->is_input ? position_of(each.name, inputs)
                                                                : inputs.size() + position_of(each.name, outputs)));
    } else if (std::holds_alternative<workspace_argument>(each.role)) {
      pass_memory(fmt::format("addresses[{}]", workspace));
    } else if (const auto* tiling = std::get_if<tiling_argument>(&each.role); tiling == nullptr) {
      passed.push_back(fmt::format("scalars[{}]", slot++));
    } else if (tiling->call) {
      pass_memory("data");
    } else {
      code += fmt::format("ulpgate::described_tiling<{}> the_{};\n", tiling->type, each.name);
      for (const tiling_field& field : tiling->fields)
        code += fmt::format("#line {} {}\nscalars[{}].assign_to(the_{}.fields.{});\n", field.value.line,
                            in_quotes(kernel.described_in.string()), slot++, each.name, field.name);
      pass_memory("&the_" + each.name);
    }
  }
  return fmt::format(R"(#include "framework/described_call.h"
extern "C" [[gnu::visibility("default")]] void ulpgate_enter(uint8_t* const* addresses) {{
{}ulpgate::call_described(&{}, {});
}}
)",
                     code, entry, fmt::join(passed, ", "));
}

}  // namespace ulpgate
