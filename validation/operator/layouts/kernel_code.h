// An operator's op_kernel/, built for one signature. As on the device, each tiling key has a build of its own.
#pragma once

#include <mutex>
#include <set>

#include "validation/operator/layouts/signature.h"

namespace ulpgate {

// It takes the addresses of the inputs, the outputs, the workspace and the tiling data.
using kernel_entry = void (*)(std::uint8_t* const* addresses);

class kernel_code {
 public:
  kernel_code(const compiler& tools, const signature& op, const operator_options& options);

  // Builds what all kernels of an architecture share, so that parallel builds do not each do so.
  static command_words prepare(const compiler& tools, const architecture& arch, const operator_options& options);

  // From any thread. It is built on first use.
  kernel_entry entry_for(std::uint64_t key);

  // Lists the calls that the model lacks, also in branches that never run.
  std::string unavailable_calls(std::uint64_t key) const;

  std::set<std::uint64_t> keys_used() const;

 private:
  std::string source_for(std::uint64_t key) const;

  const compiler& tools_;
  const signature& op_;
  command_words flags_;
  std::filesystem::path file_;
  std::string text_;  // Of the file, as it is compiled.
  std::string call_;
  std::mutex mutex_;
  std::map<std::uint64_t, kernel_entry> entries_;
};

}  // namespace ulpgate
