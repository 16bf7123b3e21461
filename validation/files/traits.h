// What about a chip decides a cell's bits.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ulpgate {

enum class trait : std::uint8_t {
  estimate,
  sqrt_then_div,
  flush,
  saturation,
  fusion,
  via_float,
  through_int32,
  sum_trees,
  sum_tail_last,
  sum_in_sequence,
  sum_lane_wise,
  welford_chunked,
  welford_folded,
};

struct trait_row {
  std::string_view name;  // In results.json.
  std::string_view title;
  std::string_view explanation;
};

trait_row row_of(trait which);
std::vector<trait_row> all_trait_rows();

// The title of a stored name. A name that this version does not know is its own title.
std::string_view trait_title(std::string_view name);

// It holds names, so that results from another version keep the traits that this one does not know.
class trait_set {
 public:
  trait_set() = default;
  trait_set(std::initializer_list<trait> traits);
  static trait_set from_names(std::span<const std::string> names);

  void insert(trait which) { names_.emplace(row_of(which).name); }
  void insert(const trait_set& other) { names_.insert(other.names_.begin(), other.names_.end()); }
  bool has(trait which) const { return names_.contains(row_of(which).name); }
  const std::set<std::string, std::less<>>& names() const { return names_; }

 private:
  std::set<std::string, std::less<>> names_;
};

}  // namespace ulpgate
