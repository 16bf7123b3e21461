// Shapes, and where a broadcast element lies.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace ulpgate::reference {

using extents = std::vector<std::uint64_t>;

std::uint64_t count_of(const extents& shape);
std::optional<extents> broadcast(extents a, extents b);  // As in NumPy.

// For each row-major index in the shape `whole`, the index in a tensor of the shape `part` that broadcasts to it.
class broadcast_map {
 public:
  broadcast_map(const extents& part, const extents& whole);

  std::uint64_t operator()(std::uint64_t index) const;
  void fill(std::uint64_t first, std::span<std::uint64_t> indices) const;  // For consecutive ones.

 private:
  extents lengths_;  // The last axis comes first, and axes that follow on from each other are one.
  extents strides_;
};

// The indices in `whole` that map to `index` in `part`, in order. The two shapes have one rank.
std::vector<std::uint64_t> indices_sharing(const extents& part, const extents& whole, std::uint64_t index);

}  // namespace ulpgate::reference
