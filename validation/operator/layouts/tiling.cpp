#include "validation/operator/layouts/tiling.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <span>

#include "framework/template_keys.h"
#include "impl/framework/host_errors.h"
#include "validation/common/text.h"
#include "validation/operator/layouts/described_code.h"
#include "validation/operator/process/watch.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

constexpr std::uint32_t most_blocks = 65535;
constexpr std::size_t largest_workspace = std::size_t{1} << 33;

// Host code that reads a tensor without values finds zeros. They take no memory.
const void* values_for_host(const host_tensor& tensor) {
  if (!tensor.bytes.empty() && tensor.has_all_values()) return tensor.bytes.data();
  static const global_allocation zeros(std::size_t{1} << 28);
  return zeros.address();
}

std::vector<gert::Tensor> described(const std::vector<parameter>& parameters, const std::vector<host_tensor>& tensors) {
  std::vector<gert::Tensor> all;
  for_each_tensor(parameters, tensors, [&](const parameter& place, const host_tensor& tensor) {
    gert::Tensor& one = all.emplace_back(gert::Tensor{{}, {place.format}, place.declared, values_for_host(tensor)});
    for (const std::uint64_t extent : tensor.shape.value_or(shape_type{}))
      one.shape.AppendDim(static_cast<std::int64_t>(extent));
  });
  return all;
}

// A list attribute points into `lists`.
gert::InferShapeContext context_of(const signature& op, const tensor_call& call,
                                   std::deque<gert::ContinuousVector>& lists) {
  gert::InferShapeContext shapes{
      {op.definition->cores.op.c_str(), described(op.inputs, call.inputs), described(op.outputs, call.outputs)}};
  for (const parameter& each : op.inputs) {
    const gert::AnchorInstanceInfo last =
        shapes.input_places.empty() ? gert::AnchorInstanceInfo{} : shapes.input_places.back();
    shapes.input_places.push_back({last.first + last.count, each.tensors.size()});
  }
  for (const auto& attribute : op.attributes) {
    shapes.attributes.values.push_back(std::visit(
        [&]<class T>(const T& value) -> const void* {
          if constexpr (std::is_same_v<T, std::string>)
            return value.c_str();
          else if constexpr (std::is_arithmetic_v<T>)
            return &value;
          else
            return &lists.emplace_back(gert::ContinuousVector{value.size(), value.data()});
        },
        attribute.second));
  }
  return shapes;
}

// Runs one of the operator's functions as watched code. If it returns a failure, it has refused the call.
void require_success(const char* function, const tensor_call& call, const std::function<ge::graphStatus()>& invoke) {
  const std::string context = ", with " + call.text();
  take_host_error();
  ge::graphStatus status = ge::GRAPH_FAILED;
  try {
    run_watched(function, context, [&] { status = invoke(); });
  } catch (const kernel_fault& fault) {
    throw kernel_fault(fault.what() + context);
  }
  if (status == ge::GRAPH_SUCCESS) return;
  const std::string logged = take_host_error();
  throw refused_call(fmt::format("{} refuses {}{}", function, call.text(), logged.empty() ? "" : ": " + logged));
}

// An output has the shape that the user gave, or else the shape function's, or else the first input's.
void shape_outputs(const host_functions& functions, tensor_call& call, gert::InferShapeContext& shapes) {
  const bool infers = functions.infer_shape != nullptr &&
                      std::ranges::any_of(call.outputs, [](const host_tensor& output) { return !output.shape; });
  const auto infer = [&] {
    require_success("the shape function", call, [&] { return functions.infer_shape(&shapes); });
  };
  if (infers) infer();
  // Some shape functions set nothing. A second call tells them from those that mean a scalar.
  if (infers && !shapes.inputs.empty() &&
      std::ranges::all_of(shapes.outputs, [](const gert::Tensor& output) { return output.shape.IsScalar(); })) {
    for (gert::Tensor& output : shapes.outputs) output.shape = shapes.inputs[0].shape;
    infer();
  }
  for (std::size_t at = 0; at < call.outputs.size(); ++at) {
    host_tensor& output = call.outputs[at];
    const gert::Shape& inferred = shapes.outputs[at].shape;
    const std::span<const std::int64_t> extents(inferred.IsScalar() ? nullptr : &inferred[0], inferred.GetDimNum());
    if (!output.shape &&
        (infers ? std::ranges::any_of(extents, [](std::int64_t extent) { return extent < 0; }) : call.inputs.empty())) {
      throw usage_error("the operator does not say what shape {0} has; give it with --shape {0}=...", output.name);
    }
    if (!output.shape)
      output.shape = infers ? shape_type(extents.begin(), extents.end()) : call.inputs[0].shape.value();
  }
}

void tile(const host_functions& functions, const tensor_call& call, gert::TilingContext& tiling) {
  std::shared_ptr<void> compile_info;  // Its constructor and destructor are the operator's code too.
  if (functions.parse != nullptr) {
    require_success("TilingParse", call, [&] {
      compile_info = functions.new_compile_info();
      tiling.compile_info = compile_info.get();
      return functions.parse(&tiling);
    });
  }
  require_success("the tiling function", call, [&] {
    const std::shared_ptr<void> owner = std::move(compile_info);
    return functions.tile(&tiling);
  });
}

void check(const gert::TilingContext& tiling, const tensor_call& call) {
  const auto fault = [&](std::string_view cause) {
    throw kernel_fault(fmt::format("the tiling function {}, with {}", cause, call.text()));
  };
  const bool has_results =
      std::ranges::any_of(call.outputs, [](const host_tensor& output) { return output.elements() != 0; });
  if ((tiling.blocks == 0 && has_results) || tiling.blocks > most_blocks)
    fault(fmt::format("sets {} blocks", tiling.blocks));
  if (tiling.key == invalid_tiling_key) fault("chooses template arguments that are not declared");
  if (tiling.workspaces[0] > largest_workspace)
    fault(fmt::format("asks for {} bytes of workspace", grouped(tiling.workspaces[0])));
}

void set_platform(const architecture& arch, int cores) {
  tiling_platform() = {.arch = arch.id,
                       .is_regbase = arch.is_regbase,
                       .cores = static_cast<std::uint32_t>(cores),
                       .ub_bytes = arch.tiling_ub_bytes,
                       .system_workspace_bytes = arch.system_workspace_bytes};
}

}  // namespace

std::vector<shape_type> stated_input_shapes(const signature& op, const tensor_call& call) {
  set_platform(*op.arch, call.cores);
  std::deque<gert::ContinuousVector> lists;
  gert::InferShapeContext context = context_of(op, call, lists);
  require_success("the shape of an input", call,
                  [&] { return op.host->functions.at(input_shapes_function).infer_shape(&context); });
  std::vector<shape_type> shapes;
  for (const gert::Tensor& input : context.inputs) {
    shape_type& shape = shapes.emplace_back();
    for (std::size_t axis = 0; axis < input.shape.GetDimNum(); ++axis)
      shape.push_back(std::max<std::int64_t>(input.shape[axis], 0));
  }
  return shapes;
}

tiling_result run_tiling(const signature& op, tensor_call& call) {
  set_platform(*op.arch, call.cores);
  std::deque<gert::ContinuousVector> lists;
  gert::InferShapeContext shapes = context_of(op, call, lists);
  shape_outputs(op.functions(), call, shapes);

  gert::TilingContext tiling{{shapes}};
  tiling.outputs = described(op.outputs, call.outputs);
  tile(op.functions(), call, tiling);
  check(tiling, call);
  return {.blocks = tiling.blocks,
          .key = tiling.key,
          .workspace_bytes = tiling.workspaces[0],
          .data = std::move(tiling.tiling.bytes),
          .used_bytes = tiling.tiling.size};
}

launch_plan plan_of(const tiling_result& tiling) {
  constexpr std::size_t least_bytes = 256;  // Some tiling functions do not say how much they wrote.
  launch_plan plan{.key = tiling.key, .blocks = tiling.blocks};
  plan.data.resize((std::clamp(tiling.used_bytes, least_bytes, tiling.data.size()) + 3) / 4);
  std::memcpy(plan.data.data(), tiling.data.data(), plan.data.size() * 4);
  return plan;
}

}  // namespace ulpgate
