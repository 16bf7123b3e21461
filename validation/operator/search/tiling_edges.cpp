#include "validation/operator/search/tiling_edges.h"

#include <algorithm>

namespace ulpgate {
namespace {

constexpr std::size_t most_key_edges = 24;  // A key that follows a remainder changes without end.
constexpr std::size_t most_words = 64;

class edge_search {
 public:
  edge_search(const plan_line& line, const extent_series& extents) : line_(line), extents_(extents) {
    const std::uint64_t last = (std::max(extents.last, extents.first) - extents.first) / extents.step;
    for (std::uint64_t place = 0; place < last; place += 1 + place / 2) rungs_.push_back(place);
    rungs_.push_back(last);
  }

  std::set<std::uint64_t> of_keys() {
    const feature key = [](const planned_call& planned) { return planned.plan.key; };
    std::set<std::uint64_t> found;
    add_first(key, most_key_edges, found);
    return found;
  }

  std::set<std::uint64_t> of_tiles() {
    std::size_t words = 0;
    for (const std::uint64_t rung : rungs_) words = std::max(words, at(rung).plan.data.size());
    std::vector<feature> features{[](const planned_call& planned) { return planned.plan.blocks; }};
    for (std::size_t word = 0; word < std::min(words, most_words); ++word) {
      features.emplace_back([word](const planned_call& planned) {
        return word < planned.plan.data.size() ? planned.plan.data[word] : 0;
      });
    }
    std::set<std::uint64_t> found;
    for (const feature& each : features) {
      add_first(each, 2, found);
      add_last(each, found);
    }
    return found;
  }

 private:
  using feature = std::function<std::uint64_t(const planned_call&)>;

  std::uint64_t extent_at(std::uint64_t place) const { return extents_.first + place * extents_.step; }

  const planned_call& at(std::uint64_t place) {
    const auto known = plans_.find(place);
    return known != plans_.end() ? known->second : plans_[place] = line_(extent_at(place));
  }

  bool differ(const feature& of, std::uint64_t a, std::uint64_t b) {
    return at(a).answer != at(b).answer || of(at(a)) != of(at(b));
  }

  // Moves `alike` towards `other` as far as the feature stays, and returns the place after that.
  std::uint64_t bisect(const feature& of, std::uint64_t alike, std::uint64_t other, std::set<std::uint64_t>& found) {
    while (std::max(alike, other) - std::min(alike, other) > 1) {
      const std::uint64_t middle = (alike + other) / 2;
      (differ(of, alike, middle) ? other : alike) = middle;
    }
    found.insert({extent_at(alike), (extent_at(alike) + extent_at(other)) / 2, extent_at(other)});
    return other;
  }

  void add_first(const feature& of, std::size_t count, std::set<std::uint64_t>& found) {
    std::uint64_t from = 0;
    for (const std::uint64_t rung : rungs_) {
      for (; count != 0 && differ(of, from, rung); --count) from = bisect(of, from, rung, found);
      from = rung;
    }
  }

  // Only of a feature that has settled, as a tile does once it fills its buffer.
  void add_last(const feature& of, std::set<std::uint64_t>& found) {
    std::size_t settled = rungs_.size() - 1;
    while (settled != 0 && !differ(of, rungs_[settled - 1], rungs_.back())) --settled;
    if (settled != 0 && settled + 1 < rungs_.size()) bisect(of, rungs_[settled], rungs_[settled - 1], found);
  }

  const plan_line& line_;
  extent_series extents_;
  std::vector<std::uint64_t> rungs_;  // Places in the series, each half as far again as the one before.
  std::map<std::uint64_t, planned_call> plans_;
};

}  // namespace

std::set<std::uint64_t> key_edges(const plan_line& line, const extent_series& extents) {
  return edge_search(line, extents).of_keys();
}

std::set<std::uint64_t> tile_edges(const plan_line& line, const extent_series& extents) {
  return edge_search(line, extents).of_tiles();
}

}  // namespace ulpgate
