// A call's tensors, workspace and tiling data in global memory, and the addresses that the kernel takes.
#pragma once

#include <span>

#include "impl/core/launch.h"
#include "impl/sync/interval_map.h"
#include "validation/operator/layouts/tiling.h"

namespace ulpgate {

enum class backing : std::uint8_t { whole, windows };  // Which parts of the tensors get values; see sparse.h.

class kernel_arguments {
 public:
  // The outputs and the workspace start out filled with `pattern`.
  kernel_arguments(const signature& op, tensor_call& call, const tiling_result& tiling, std::uint16_t pattern,
                   backing backed = backing::whole);

  // One for each parameter, then the workspace and the tiling data.
  std::uint8_t* const* addresses() const { return addresses_.data(); }
  std::uint8_t* workspace() const { return workspace_; }

  const std::vector<named_memory>& names() const { return names_; }
  // The inputs that are no outputs.
  std::vector<byte_range> read_only() const;
  // The workspace, and the outputs that get no value from the framework.
  const std::vector<byte_range>& unwritten() const { return unwritten_; }

  const interval_set& outside_windows() const { return outside_windows_; }
  byte_range output_range(std::size_t output) const;

  // Copies them back into the call.
  void fetch_outputs() const;
  // As "element 3 of x", the first that differs from the call's. Empty if none does.
  std::string first_changed_input() const;
  std::string first_changed_output() const;

 private:
  bool is_read_only(std::size_t input) const;
  std::uint8_t* allocate(std::size_t bytes);
  std::uint8_t* copy_of(const void* data, std::size_t bytes);
  // Allocates it, and calls fill(first byte, window) for each part that gets values.
  std::uint8_t* place(const host_tensor& tensor, const std::function<void(std::uint8_t*, element_span)>& fill);
  std::uint8_t* place_input(const host_tensor& input);
  std::uint8_t* place_output(const parameter& declared, const host_tensor& output, std::uint16_t pattern);
  void add_addresses(const std::vector<parameter>& parameters, std::span<const host_tensor> tensors,
                     std::span<std::uint8_t* const> places);

  tensor_call& call_;
  backing backed_;
  interval_set outside_windows_;
  std::size_t spare_bytes_;
  std::size_t buffers_used_ = 0;
  std::vector<std::uint8_t*> inputs_;  // One for each tensor.
  std::vector<std::uint8_t*> outputs_;
  std::uint8_t* workspace_;
  std::vector<std::uint8_t*> addresses_;
  std::vector<named_memory> names_;
  std::vector<byte_range> unwritten_;
};

}  // namespace ulpgate
