#include "validation/operator/references/python_reference.h"

#include <fmt/format.h>

#include <algorithm>

#include "validation/common/text.h"
#include "validation/files/disk.h"
#include "validation/files/names.h"
#include "validation/score/encoding.h"
#include "validation/sweep/digest.h"

namespace ulpgate {
namespace {

// As NumPy spells the type that the tensor is sent in.
std::string sent_type(const host_tensor& tensor) {
  if (tensor.is_bool) return "?";
  if (is_integer(tensor.type)) return fmt::format("{}{}", is_unsigned(tensor.type) ? 'u' : 'i', size_of(tensor.type));
  return tensor.is_complex ? "c16" : "f8";
}

// Axes of 1 do not count, since keepdims is a matter of taste. A flat output, or a flat answer, takes any shape of its
// size.
bool fits(shape_type returned, const host_tensor& output) {
  shape_type wanted = output.shape.value();
  if (output.is_complex) wanted.push_back(2);
  std::erase(wanted, 1);
  std::erase(returned, 1);
  return returned == wanted ||
         (std::min(wanted.size(), returned.size()) == 1 && element_count(returned) == element_count(wanted));
}

}  // namespace

json python_reference::request_for(const tensor_call& call) const {
  json request{
      {"attributes", attributes_}, {"inputs", json::array()}, {"parameters", json::array()}, {"scored", json::array()}};
  for (const python_parameter& each : inputs_)
    request["parameters"].push_back({{"count", each.count}, {"is_list", each.is_list}});
  for (const host_tensor& input : call.inputs)
    request["inputs"].push_back({{"type", sent_type(input)}, {"shape", input.shape.value()}});
  for (const host_tensor& output : call.outputs) {
    if (options_.scores(output.name)) request["scored"].push_back(output.name);
  }
  return request;
}

std::vector<python_reference::returned_output> python_reference::evaluate(const tensor_call& call,
                                                                          const input_move& move) const {
  const json request = request_for(call);
  python_process::exchange talk(python_);
  talk.send(request);
  std::uint64_t place = 0;
  for (const host_tensor& input : call.inputs) {
    std::vector<double> values = is_integer(input.type) ? std::vector<double>() : values_of(input);
    for (std::size_t at = 0; move && at < values.size(); ++at) values[at] = move(place++, values[at]);
    talk.send(is_integer(input.type) ? std::span(input.bytes) : std::as_bytes(std::span(values)));
  }
  const json answer = talk.receive_header();
  const std::string context = fmt::format("{}, with {}", python_.label(), call.text());
  if (answer.contains("error")) throw usage_error("{}: {}", context, answer["error"].get<std::string>());

  const json& outputs = answer.at("outputs");
  const bool has_all = outputs.size() == call.outputs.size();
  if (!has_all && outputs.size() != request["scored"].size())
    throw usage_error("{}: it returns {}, and the operator has {}", context, counted(outputs.size(), "array"),
                      counted(call.outputs.size(), "output"));
  std::vector<returned_output> all;
  auto next = outputs.begin();
  for (std::size_t position = 0; position < call.outputs.size(); ++position) {
    const host_tensor& output = call.outputs[position];
    if (!has_all && !options_.scores(output.name)) continue;
    const shape_type shape = next->at("shape");
    if (options_.scores(output.name) && !fits(shape, output))
      throw usage_error("{}: it returns the shape {}, and {} has {}", context, shape_text(shape), output.name,
                        shape_text(output.shape.value()));
    returned_output returned{position, dtype_named((next++)->at("precision").get<std::string>()),
                             std::vector<double>(element_count(shape))};
    talk.receive(std::as_writable_bytes(std::span(returned.values)));
    if (options_.scores(output.name)) all.push_back(std::move(returned));
  }
  return all;
}

std::vector<expected_output> python_reference::expected(const tensor_call& call) const {
  std::vector<expected_output> all;
  for (const returned_output& each : evaluate(call, {})) {
    const dtype type = precisions_.try_emplace(each.position, each.precision).first->second;
    const std::size_t index = all.size();
    expected_output& own = all.emplace_back(expecting_values(each.position, type, each.values.size()));
    if (type == dtype::f64) {
      std::ranges::copy(std::as_bytes(std::span(each.values)), own.columns[0].begin());
    } else {
      own.columns[0] = flat_tensor("", type, each.values).bytes;
    }
    // A function that rounds to 16 bits would not follow the small moves. It is then treated as a file is.
    if (size_of(type) > 2)
      own.recompute = [this, &call, index](const input_move& move) {
        return std::move(evaluate(call, move)[index].values);
      };
  }
  return all;
}

std::optional<std::string> python_reference::fingerprint() const {
  const auto& [file, function] = options_.python_reference.value();
  const std::string text = read_text(file) + function;
  return fmt::format("a Python reference with the hash {:016x}", hash_bytes(text.data(), text.size(), 0));
}

}  // namespace ulpgate
