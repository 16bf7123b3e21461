// Finds the calls that read memory which was never written, and can show them other contents.
//
// Such a read is no fault: kernels compute on padding all the time. It is one if other contents change an output.
// The blocks must run one at a time.
#pragma once

#include <string>
#include <vector>

#include "impl/core/observer.h"
#include "impl/sync/interval_map.h"

namespace ulpgate {

struct unwritten_read {
  caller from;
  std::int64_t block;
  std::string memory;  // In words.
  bool is_global;
};

// The calls of these lines find unwritten memory filled with `pattern`. All others find the usual poison.
struct substitution {
  std::vector<call_site> sites;
  std::uint16_t pattern = 0;
};

class unwritten_reads final : public launch_observer {
 public:
  unwritten_reads(const std::vector<byte_range>& unwritten_global, substitution other_contents);

  std::unique_ptr<observer> watch(core& state) override;
  // The first of each line.
  const std::vector<unwritten_read>& reads() const { return reads_; }
  std::uint64_t calls_seen() const { return calls_seen_; }

 private:
  class of_block;

  interval_set global_;
  substitution substitution_;
  std::vector<unwritten_read> reads_;
  std::uint64_t calls_seen_ = 0;
};

}  // namespace ulpgate
