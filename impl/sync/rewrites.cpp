#include "impl/sync/rewrites.h"

#include <algorithm>

namespace ulpgate {

rewrite_detector::write::write(rewrite_detector& detector, const access& operand) : detector_(detector) {
  const std::scoped_lock lock(detector.index_mutex_);
  std::vector<byte_range> again;
  operand.for_each_range([&](byte_range bytes) {
    detector.written_.for_each_in(bytes, [&](byte_range common, std::monostate) { again.push_back(common); });
    detector.written_.assign(bytes, {});
  });
  if (again.empty()) {
    shared_ = std::shared_lock(detector.memory_mutex_);
    return;
  }
  exclusive_ = std::unique_lock(detector.memory_mutex_);
  for (const byte_range bytes : again) old_bytes_.emplace_back(bytes.first, std::vector(bytes.first, bytes.end));
}

// Fewer than 32 equal bytes between two that differ are a coincidence, and count as differing.
rewrite_detector::write::~write() {
  for (const auto& [start, old] : old_bytes_) {
    const std::int64_t size = std::ssize(old);
    for (std::int64_t at = 0; at < size;) {
      const std::int64_t first = std::mismatch(old.begin() + at, old.end(), start + at).first - old.begin();
      std::int64_t end = first;
      for (at = first; at < size && at < end + block_bytes; ++at) {
        if (old[at] != start[at]) end = at + 1;
      }
      if (end != first) detector_.contested_.assign({start + first, start + end}, {});
    }
  }
}

void rewrite_detector::clear() {
  written_.clear();
  contested_.clear();
}

}  // namespace ulpgate
