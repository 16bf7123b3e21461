// One call of an operator, as the framework makes it: shapes, tiling, and then the kernel.
#pragma once

#include "impl/core/core.h"
#include "impl/core/global_memory.h"
#include "validation/operator/layouts/kernel_code.h"

namespace ulpgate {

constexpr std::uint64_t most_tensor_elements = std::uint64_t{1} << 28;

struct host_tensor {
  std::string name;
  dtype type;  // A complex element is two values of this.
  std::size_t element_bytes;
  bool is_bool;
  std::optional<shape_type> shape;  // An output without one takes what the operator infers.
  std::vector<std::byte> bytes;

  std::uint64_t elements() const { return element_count(shape.value()); }
  std::uint64_t values() const { return bytes.size() / size_of(type); }
  void reshape(const shape_type& extents);
};

struct operator_call_data {
  std::vector<host_tensor> inputs;
  std::vector<host_tensor> outputs;
  int cores;
  std::vector<std::pair<std::size_t, global_allocation>> memory;  // Kept from one launch to the next, with its size.

  std::string text() const;  // The shapes and cores, for messages.
};

// The operator's own host code will not take these shapes or attributes.
class refused_call : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A launch that is run only to compare its results with the plain one's.
struct launch_variation {
  perturbation perturbed = perturbation::none;
  std::optional<call_site> nearest_cast_at;

  bool is_plain() const { return perturbed == perturbation::none && !nearest_cast_at; }
};

class launcher {
 public:
  launcher(const compiler& tools, const signature& op, const operator_options& options)
      : op_(op), code_(tools, op, options) {}

  // With all tensors, and no shapes or values.
  operator_call_data blank_call() const;

  // Fills in the outputs. Throws refused_call or kernel_fault. Any thread may call it.
  void run(operator_call_data& call, const launch_variation& variation = {});

  const instruction_trace& trace() const { return trace_; }
  // What the launches so far have shown.
  void describe(operator_record& record) const;

 private:
  gert::TilingContext tiled(operator_call_data& call) const;
  void launch(operator_call_data& call, const gert::TilingContext& tiling, const launch_variation& variation,
              std::uint16_t filler);
  void find_unwritten(operator_call_data& call, const gert::TilingContext& tiling);

  const signature& op_;
  kernel_code code_;
  std::mutex mutex_;
  instruction_trace trace_;
  std::map<std::string, std::pair<std::uint64_t, std::string>> unwritten_;  // By output, for its smallest size.
  std::uint64_t launches_ = 0;
  std::uint32_t most_blocks_ = 0;
};

}  // namespace ulpgate
