#include "validation/tensors/host_tensor.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "framework/graph_types.h"
#include "validation/common/text.h"
#include "validation/score/encoding.h"
#include "validation/usage_error.h"

namespace ulpgate {

void host_tensor::reshape(const shape_type& extents) {
  if (element_count(extents) > most_tensor_elements)
    throw usage_error("{} would have {} elements, and the limit is {}", name, grouped(element_count(extents)),
                      grouped(most_tensor_elements));
  if (extents.size() > gert::Shape::kMaxDimNum)
    throw usage_error("{} would have {} axes, and the framework's shapes hold {}", name, extents.size(),
                      gert::Shape::kMaxDimNum);
  shape = extents;
  bytes.resize(elements() * values_per_element() * size_of(type));
}

host_tensor flat_tensor(std::string name, dtype type, const std::vector<double>& values) {
  host_tensor tensor{.name = std::move(name), .type = type};
  tensor.reshape({values.size()});
  for (std::size_t at = 0; at < values.size(); ++at)
    set_bits_at(type, tensor.bytes.data(), at, encode(type, values[at]));
  return tensor;
}

std::vector<double> values_of(const host_tensor& tensor) {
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
