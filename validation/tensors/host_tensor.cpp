#include "validation/tensors/host_tensor.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "framework/graph_types.h"
#include "validation/common/text.h"
#include "validation/score/encoding.h"
#include "validation/usage_error.h"

namespace ulpgate {

void require_size(const std::string& tensor, const shape_type& shape, std::uint64_t most_elements) {
  if (element_count(shape) > most_elements)
    throw usage_error("{} would have {} elements, and the limit is {}", tensor, grouped(element_count(shape)),
                      grouped(most_elements));
  if (shape.size() > gert::Shape::kMaxDimNum)
    throw usage_error("{} would have {} axes, and the framework's shapes hold {}", tensor, shape.size(),
                      gert::Shape::kMaxDimNum);
}

void host_tensor::reshape(const shape_type& extents) {
  require_size(name, extents, most_tensor_elements);
  shape = extents;
  bytes.resize(elements() * element_bytes());
}

host_tensor flat_tensor(std::string name, dtype type, const std::vector<double>& values) {
  host_tensor tensor{.name = std::move(name), .type = type};
  tensor.reshape({values.size()});
  for (std::size_t at = 0; at < values.size(); ++at)
    set_bits_at(type, tensor.bytes.data(), at, encode(type, values[at]));
  return tensor;
}

void fill_cyclically(host_tensor& tensor, const std::byte* values, std::size_t count) {
  const std::size_t period = count * size_of(tensor.type);
  for (std::size_t at = 0; at < tensor.bytes.size(); at += period)
    std::copy_n(values, std::min(period, tensor.bytes.size() - at), &tensor.bytes[at]);
}

std::vector<double> values_of(const host_tensor& tensor) {
  const auto widened = [&]<class T>(const T* first) { return std::vector<double>(first, first + tensor.values()); };
  if (tensor.type == dtype::f32) return widened(reinterpret_cast<const float*>(tensor.bytes.data()));
  if (tensor.type == dtype::f64) return widened(reinterpret_cast<const double*>(tensor.bytes.data()));
  std::vector<double> values(tensor.values());
  for (std::size_t at = 0; at < values.size(); ++at)
    values[at] = decode(tensor.type, bits_at(tensor.type, tensor.bytes.data(), at)).high;
  return values;
}

std::vector<std::string> names_of(const std::vector<host_tensor>& tensors) {
  std::vector<std::string> names;
  for (const host_tensor& each : tensors) names.push_back(each.name);
  return names;
}

tensor_call tensor_call::without_results() const {
  tensor_call copy{.inputs = inputs, .outputs = outputs, .cores = cores};
  for (host_tensor& output : copy.outputs) output.bytes = std::vector<std::byte>();
  return copy;
}

bool has_empty_input(const tensor_call& call) {
  return std::ranges::count(call.inputs, 0, &host_tensor::elements) != 0;
}

std::string tensor_call::text() const {
  std::vector<std::string> parts;
  for (const host_tensor& input : inputs) {
    if (parts.empty() || input.shape != inputs[0].shape)
      parts.push_back(fmt::format("{}{}", parts.empty() ? "" : input.name + "=", fmt::join(input.shape.value(), "x")));
  }
  return fmt::format("{}{}{}--cores {}", parts.empty() ? "" : "--shape ", fmt::join(parts, " --shape "),
                     parts.empty() ? "" : " ", cores);
}

}  // namespace ulpgate
