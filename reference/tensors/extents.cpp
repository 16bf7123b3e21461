#include "reference/tensors/extents.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace ulpgate::reference {

std::uint64_t count_of(const extents& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, std::multiplies());
}

std::optional<extents> broadcast(extents a, extents b) {
  if (a.size() < b.size()) std::swap(a, b);
  b.insert(b.begin(), a.size() - b.size(), 1);
  for (std::size_t axis = 0; axis < a.size(); ++axis) {
    if (a[axis] != b[axis] && a[axis] != 1 && b[axis] != 1) return {};
    if (a[axis] == 1) a[axis] = b[axis];
  }
  return a;
}

broadcast_map::broadcast_map(const extents& part, const extents& whole) {
  std::uint64_t next = 1;
  for (std::size_t back = 1; back <= whole.size(); ++back) {
    const std::uint64_t length = whole[whole.size() - back];
    if (length == 1) continue;
    const bool is_own = back <= part.size() && part[part.size() - back] != 1;
    if (!lengths_.empty() && is_own == (strides_.back() != 0)) {
      lengths_.back() *= length;
    } else {
      lengths_.push_back(length);
      strides_.push_back(is_own ? next : 0);
    }
    if (is_own) next *= length;
  }
  if (!lengths_.empty()) return;
  lengths_ = {1};
  strides_ = {0};
}

std::uint64_t broadcast_map::operator()(std::uint64_t index) const {
  std::uint64_t found = 0;
  for (std::size_t axis = 0; axis < lengths_.size(); index /= lengths_[axis++])
    found += index % lengths_[axis] * strides_[axis];
  return found;
}

void broadcast_map::fill(std::uint64_t first, std::span<std::uint64_t> indices) const {
  for (std::size_t done = 0; done < indices.size();) {
    const std::uint64_t start = (*this)(first + done);
    const auto row = std::min<std::uint64_t>(indices.size() - done, lengths_[0] - (first + done) % lengths_[0]);
    for (std::uint64_t at = 0; at < row; ++at) indices[done++] = start + at * strides_[0];
  }
}

std::vector<std::uint64_t> indices_sharing(const extents& part, const extents& whole, std::uint64_t index) {
  std::vector<std::uint64_t> all{0};
  std::uint64_t stride = 1;
  for (std::size_t axis = whole.size(); axis-- > 0; stride *= whole[axis]) {
    const std::uint64_t first = index % part[axis];
    const std::uint64_t end = part[axis] == whole[axis] ? first + 1 : whole[axis];
    index /= part[axis];
    std::vector<std::uint64_t> more;
    for (std::uint64_t place = first; place < end; ++place) {
      for (const std::uint64_t inner : all) more.push_back(place * stride + inner);
    }
    all = std::move(more);
  }
  return all;
}

}  // namespace ulpgate::reference
