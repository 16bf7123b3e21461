#include "validation/operator/references/cpp_reference.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "validation/files/disk.h"
#include "validation/operator/process/watch.h"
#include "validation/sweep/digest.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

reference_tensor without_values(const host_tensor& tensor) {
  reference_tensor wide{tensor.name, {tensor.shape.value().begin(), tensor.shape.value().end()}};
  if (tensor.is_complex) wide.shape.push_back(2);
  return wide;
}

}  // namespace

cpp_reference::cpp_reference(const compiler& tools, const std::filesystem::path& file,
                             std::vector<numeric_attribute> attributes)
    : file_(file), attributes_(std::move(attributes)) {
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
    const command_words flags = tools.prelude({"-O1", "-g1", "-isystem", ULPGATE_EIGEN_DIR}, "ulpgate/reference.h");
    function_ = reinterpret_cast<decltype(function_)>(
        dlsym(compiler::load(tools.build_module(flags, tools.source_with(source))), "ulpgate_refer"));
  } catch (const std::exception& error) {
    throw usage_error("--reference {}: {}", file.string(), std::string_view(error.what()));
  }
}

std::vector<expected_output> cpp_reference::expected(const tensor_call& call) const {
  const std::vector<reference_tensor> exact = evaluate(call, {});
  std::vector<expected_output> all;
  for (std::size_t at = 0; at < exact.size(); ++at) {
    const std::vector<double>& values = exact[at].values;
    if (values.size() != call.outputs[at].values()) continue;
    expected_output& own = all.emplace_back(expecting_values(at, dtype::f64, values.size(), exact[at].scales));
    std::ranges::copy(std::as_bytes(std::span(values)), own.columns[0].begin());
    own.recompute = [this, &call, at](const input_move& move) { return std::move(evaluate(call, move)[at].values); };
  }
  return all;
}

std::optional<std::string> cpp_reference::fingerprint() const {
  const std::string text = read_text(file_);
  return fmt::format("a C++ reference with the hash {:016x}", hash_bytes(text.data(), text.size(), 0));
}

std::vector<reference_tensor> cpp_reference::evaluate(const tensor_call& call, const input_move& move) const {
  reference_data data;
  std::uint64_t position = 0;
  for (const host_tensor& input : call.inputs) {
    std::vector<double>& values = data.inputs.emplace_back(without_values(input)).values = values_of(input);
    for (std::size_t at = 0; move && !is_integer(input.type) && at < values.size(); ++at)
      values[at] = move(position++, values[at]);
  }
  for (const host_tensor& output : call.outputs) data.outputs.push_back(without_values(output));
  for (const numeric_attribute& each : attributes_)
    data.attributes.push_back({.name = each.name, .values = each.values});
  const std::string context = ", with " + call.text();
  try {
    const watched_code watch("the reference", context);
    function_(data);
  } catch (const std::exception& error) {
    throw usage_error("--reference {}: {}{}", file_.string(), std::string_view(error.what()), context);
  }
  return std::move(data.outputs);
}

}  // namespace ulpgate
