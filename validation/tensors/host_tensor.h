// Whole tensors in host memory, and the set of them that one call takes and gives.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "impl/core/global_memory.h"
#include "validation/files/tensor.h"

namespace ulpgate {

constexpr std::uint64_t most_tensor_elements = std::uint64_t{1} << 28;
constexpr std::uint64_t most_sparse_elements = std::uint64_t{1} << 34;  // See sparse.h.

struct host_tensor {
  std::string name;
  dtype type = dtype::f32;  // Of its values.
  bool is_complex = false;  // An element is then two values.
  bool is_bool = false;
  bool is_scalar = false;           // It has one element, unless a shape is given for it by name.
  std::optional<shape_type> shape;  // An output without one takes what the subject infers.
  std::vector<std::byte> bytes;

  std::uint64_t values_per_element() const { return is_complex ? 2 : 1; }
  std::uint64_t elements() const { return element_count(shape.value()); }
  std::uint64_t element_bytes() const { return values_per_element() * size_of(type); }
  bool has_all_values() const { return shape && bytes.size() == elements() * element_bytes(); }
  std::uint64_t values() const { return bytes.size() / size_of(type); }
  // The shape by which a file is read. Files have no complex types, so complex values come as a flat list.
  shape_type shape_in_files() const { return is_complex ? shape_type{values()} : shape.value(); }

  void reshape(const shape_type& extents);
};

void require_size(const std::string& tensor, const shape_type& shape, std::uint64_t most_elements);

host_tensor flat_tensor(std::string name, dtype type, const std::vector<double>& values);  // They are rounded.
// Repeats the values as often as the tensor has room for.
void fill_cyclically(host_tensor& tensor, const std::byte* values, std::size_t count);
std::vector<double> values_of(const host_tensor& tensor);
std::vector<std::string> names_of(const std::vector<host_tensor>& tensors);

struct device_buffer {
  std::size_t bytes;
  global_allocation memory;
};

struct tensor_call {
  std::vector<host_tensor> inputs;
  std::vector<host_tensor> outputs;
  int cores = 1;
  // Shorter or earlier calls have shown its synchronisation. Such a call may run on any thread.
  bool skips_checks = false;
  std::vector<device_buffer> buffers;  // The subject's, kept here so that the call's next launch can reuse them.

  // A copy for another launch. Its outputs keep their shapes.
  tensor_call without_results() const;
  std::string text() const;  // The shapes and cores, for messages.
};

bool has_empty_input(const tensor_call& call);

}  // namespace ulpgate
