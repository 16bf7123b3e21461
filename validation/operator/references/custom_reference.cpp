#include "validation/operator/references/custom_reference.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "validation/operator/experiment/tensor_data.h"
#include "validation/operator/process/isolation.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

reference_tensor without_values(const host_tensor& tensor) {
  reference_tensor wide{tensor.name, {tensor.shape.value().begin(), tensor.shape.value().end()}};
  if (tensor.element_bytes != size_of(tensor.type)) wide.shape.push_back(2);
  return wide;
}

}  // namespace

bool is_reference_file(const std::string& reference) {
  return reference.ends_with(".cpp") || reference.ends_with(".cc");
}

custom_reference::custom_reference(const compiler& tools, const std::filesystem::path& file) : file_(file) {
  if (!std::filesystem::is_regular_file(file))
    throw usage_error("--reference {}: there is no such file", file.string());
  const std::string source = fmt::format(R"(#include "{}"
extern "C" [[gnu::visibility("default")]] void ulpgate_refer(ulpgate::reference_data& data) {{
  ulpgate::operator_call call(data);
  reference(call);
}}
)",
                                         std::filesystem::absolute(file).string());
  try {
    const compiler::words flags = tools.prelude({"-O1", "-g1", "-isystem", ULPGATE_EIGEN_DIR}, "ulpgate/reference.h");
    function_ = reinterpret_cast<decltype(function_)>(
        dlsym(compiler::load(tools.build(flags + compiler::words{"-shared"}, tools.source_with(source), ".so")),
              "ulpgate_refer"));
  } catch (const std::exception& error) {
    throw usage_error("--reference {}: {}", file.string(), std::string_view(error.what()));
  }
}

std::vector<reference_tensor> custom_reference::operator()(const signature& op, const operator_call_data& call,
                                                           const input_move& move) const {
  reference_data data;
  std::uint64_t position = 0;
  for (const host_tensor& input : call.inputs) {
    std::vector<double>& values = data.inputs.emplace_back(without_values(input)).values = values_of(input);
    for (std::size_t at = 0; move && !is_integer(input.type) && at < values.size(); ++at)
      values[at] = move(position++, values[at]);
  }
  for (const host_tensor& output : call.outputs) data.outputs.push_back(without_values(output));
  for (const auto& attribute : op.attributes) {
    std::visit(
        [&]<class T>(const T& value) {
          if constexpr (std::is_arithmetic_v<T>)
            data.attributes.push_back({attribute.first, {}, {static_cast<double>(value)}});
          else if constexpr (!std::is_same_v<T, std::string>)
            data.attributes.push_back({attribute.first, {}, {value.begin(), value.end()}});
        },
        attribute.second);
  }
  const std::string occasion = ", with " + call.text();
  try {
    const watched_code watch("the reference", occasion);
    function_(data);
  } catch (const std::exception& error) {
    throw usage_error("--reference {}: {}{}", file_.string(), std::string_view(error.what()), occasion);
  }
  return std::move(data.outputs);
}

}  // namespace ulpgate
