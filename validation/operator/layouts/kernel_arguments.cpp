#include "validation/operator/layouts/kernel_arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "impl/numeric/float16.h"
#include "validation/operator/layouts/unwritten.h"
#include "validation/score/encoding.h"

namespace ulpgate {
namespace {

void fill(void* values, dtype type, std::size_t count, std::uint64_t bits) {
  visit_integer(size_of(type) == 1   ? dtype::u8
                : size_of(type) == 2 ? dtype::u16
                : size_of(type) == 4 ? dtype::u32
                                     : dtype::u64,
                [&](auto tag) {
                  using word = typename decltype(tag)::type;
                  std::fill_n(static_cast<word*>(values), count, static_cast<word>(bits));
                });
}

// The layout is the one that ListTensorDesc reads. All tensors are given the highest rank among them.
std::vector<std::uint64_t> tensor_list(std::span<const host_tensor> tensors, std::span<std::uint8_t* const> addresses) {
  std::size_t rank = 1;
  for (const host_tensor& each : tensors) rank = std::max(rank, each.shape.value().size());
  std::vector<std::uint64_t> words{8 * (1 + tensors.size() * (1 + rank))};
  for (const host_tensor& each : tensors) {
    words.push_back(tensors.size() << 32 | rank);
    words.insert(words.end(), rank - each.shape.value().size(), 1);
    std::ranges::copy(each.shape.value(), std::back_inserter(words));
  }
  for (std::uint8_t* address : addresses) words.push_back(reinterpret_cast<std::uint64_t>(address));
  return words;
}

byte_range range_at(std::uint8_t* place, std::size_t bytes) {
  return {reinterpret_cast<std::byte*>(place), reinterpret_cast<std::byte*>(place) + bytes};
}

std::int64_t element_bytes_of(const host_tensor& tensor) { return static_cast<std::int64_t>(tensor.element_bytes()); }
std::size_t bytes_of(const host_tensor& tensor) { return tensor.elements() * tensor.element_bytes(); }

std::string first_change(const host_tensor& tensor, std::uint8_t* place) {
  if (tensor.bytes.empty() || std::memcmp(tensor.bytes.data(), place, tensor.bytes.size()) == 0) return "";
  const auto differing =
      std::mismatch(tensor.bytes.begin(), tensor.bytes.end(), reinterpret_cast<const std::byte*>(place)).first;
  return fmt::format("element {} of {}", (differing - tensor.bytes.begin()) / element_bytes_of(tensor), tensor.name);
}

}  // namespace

kernel_arguments::kernel_arguments(const signature& op, tensor_call& call, const tiling_result& tiling,
                                   std::uint16_t pattern, backing backed)
    : call_(call), backed_(backed), spare_bytes_(op.arch->spare_global_bytes) {
  for (const host_tensor& input : call.inputs) inputs_.push_back(place_input(input));
  for_each_tensor(op.outputs, call.outputs, [&](const parameter& declared, const host_tensor& output) {
    outputs_.push_back(place_output(declared, output, pattern));
  });
  add_addresses(op.inputs, call.inputs, inputs_);
  add_addresses(op.outputs, call.outputs, outputs_);
  // An operator that declares no output has its first input as one, and takes that address only once.
  addresses_.resize(op.definition->inputs.size() + op.definition->outputs.size());

  // The size includes the system's part, which lies before the address that the kernel gets. A smaller size cannot.
  const std::size_t system = op.arch->system_workspace_bytes;
  const std::size_t bytes = tiling.workspace_bytes >= system ? tiling.workspace_bytes - system : tiling.workspace_bytes;
  workspace_ = place({.type = dtype::u16, .shape = shape_type{(bytes + 1) / 2}},
                     [&](std::uint8_t* first, element_span window) { fill(first, dtype::u16, window.count, pattern); });
  unwritten_.push_back(range_at(workspace_, bytes));
  names_.push_back({"the workspace", workspace_});
  for (std::size_t at = 0; at < inputs_.size(); ++at)
    names_.push_back({call.inputs[at].name, inputs_[at], element_bytes_of(call.inputs[at])});
  for (std::size_t at = 0; at < outputs_.size(); ++at)
    names_.push_back({call.outputs[at].name, outputs_[at], element_bytes_of(call.outputs[at])});
  addresses_.push_back(workspace_);
  addresses_.push_back(copy_of(tiling.data.data(), tiling.data.size()));
}

// Hands out the call's buffers in order, and replaces one only where its size has changed.
std::uint8_t* kernel_arguments::allocate(std::size_t bytes) {
  std::vector<device_buffer>& buffers = call_.buffers;
  const auto fresh = [&] { return device_buffer{bytes, global_allocation(bytes, spare_bytes_)}; };
  if (buffers_used_ == buffers.size()) buffers.push_back(fresh());
  if (buffers[buffers_used_].bytes != bytes) buffers[buffers_used_] = fresh();
  return buffers[buffers_used_++].memory.address();
}

std::uint8_t* kernel_arguments::copy_of(const void* data, std::size_t bytes) {
  std::uint8_t* place = allocate(bytes);
  if (bytes != 0) std::memcpy(place, data, bytes);
  return place;
}

std::uint8_t* kernel_arguments::place(const host_tensor& tensor,
                                      const std::function<void(std::uint8_t*, element_span)>& fill) {
  std::uint8_t* start = allocate(bytes_of(tensor));
  if (tensor.elements() == 0) return start;
  if (backed_ == backing::whole) {
    fill(start, {0, tensor.elements()});
    return start;
  }
  outside_windows_.assign(range_at(start, bytes_of(tensor)), {});
  for (const element_span window : windows_of(tensor.elements())) {
    std::uint8_t* first = start + window.first * tensor.element_bytes();
    fill(first, window);
    outside_windows_.erase(range_at(first, window.count * tensor.element_bytes()));
  }
  return start;
}

std::uint8_t* kernel_arguments::place_input(const host_tensor& input) {
  return place(input, [&](std::uint8_t* first, element_span window) {
    const std::size_t bytes = window.count * input.element_bytes();
    std::memcpy(first, backed_ == backing::whole ? input.bytes.data() : part_of_input(input, window).bytes.data(),
                bytes);
  });
}

std::uint8_t* kernel_arguments::place_output(const parameter& declared, const host_tensor& output,
                                             std::uint16_t pattern) {
  // An output with an input's name is that input.
  const auto input = std::ranges::find(call_.inputs, output.name, &host_tensor::name);
  if (input != call_.inputs.end() && bytes_of(*input) == bytes_of(output)) return inputs_[input - call_.inputs.begin()];
  const std::optional<double>& initial = declared.definition->initial_value;
  const std::uint64_t bits = initial ? encode(output.type, *initial) : filled_value(output.type, pattern);
  std::uint8_t* start = place(output, [&](std::uint8_t* first, element_span window) {
    fill(first, output.type, window.count * output.values_per_element(), bits);
  });
  if (!initial) unwritten_.push_back(range_at(start, bytes_of(output)));
  return start;
}

byte_range kernel_arguments::output_range(std::size_t output) const {
  return range_at(outputs_[output], bytes_of(call_.outputs[output]));
}

void kernel_arguments::add_addresses(const std::vector<parameter>& parameters, std::span<const host_tensor> tensors,
                                     std::span<std::uint8_t* const> places) {
  std::size_t first = 0;
  for (const parameter& each : parameters) {
    const std::size_t count = each.tensors.size();
    if (each.definition->presence == ops::DYNAMIC) {
      const std::vector<std::uint64_t> list = tensor_list(tensors.subspan(first, count), places.subspan(first, count));
      addresses_.push_back(copy_of(list.data(), list.size() * sizeof list[0]));
    } else {
      addresses_.push_back(count == 0 ? nullptr : places[first]);
    }
    first += count;
  }
}

bool kernel_arguments::is_read_only(std::size_t input) const {
  return std::ranges::count(outputs_, inputs_[input]) == 0;
}

std::vector<byte_range> kernel_arguments::read_only() const {
  std::vector<byte_range> ranges;
  for (std::size_t at = 0; at < inputs_.size(); ++at) {
    if (is_read_only(at)) ranges.push_back(range_at(inputs_[at], call_.inputs[at].bytes.size()));
  }
  return ranges;
}

std::string kernel_arguments::first_changed_input() const {
  std::string found;
  for (std::size_t at = 0; at < inputs_.size() && found.empty(); ++at)
    found = is_read_only(at) ? first_change(call_.inputs[at], inputs_[at]) : "";
  return found;
}

std::string kernel_arguments::first_changed_output() const {
  std::string found;
  for (std::size_t at = 0; at < outputs_.size() && found.empty(); ++at)
    found = first_change(call_.outputs[at], outputs_[at]);
  return found;
}

void kernel_arguments::fetch_outputs() const {
  for (std::size_t at = 0; at < outputs_.size(); ++at) {
    std::vector<std::byte>& bytes = call_.outputs[at].bytes;
    std::copy_n(reinterpret_cast<const std::byte*>(outputs_[at]), bytes.size(), bytes.begin());
  }
}

}  // namespace ulpgate
