#include "validation/files/traits.h"

namespace ulpgate {

// A trait without a row does not compile.
trait_row row_of(trait which) {
  switch (which) {
    case trait::estimate:
      return {.name = "estimate",
              .title = "8-bit estimate",
              .explanation = "The instruction looks up an estimate that is good to about 8 bits."};
    case trait::sqrt_then_div:
      return {.name = "sqrt_then_div",
              .title = "Sqrt then Div",
              .explanation = "The result is a square root and then a division, so it is rounded twice."};
    case trait::flush:
      return {.name = "flush", .title = "flush", .explanation = "Subnormal inputs or results may become zero."};
    case trait::saturation:
      return {.name = "saturation",
              .title = "saturation",
              .explanation = "Infinite results become the largest finite value, and NaN becomes 0."};
    case trait::fusion:
      return {.name = "fusion", .title = "fusion", .explanation = "A product and a sum are rounded once, together."};
    case trait::via_float:
      return {.name = "via_float",
              .title = "via float",
              .explanation = "The values are widened, computed in float and rounded to nearest even."};
    case trait::through_int32:
      return {.name = "through_int32",
              .title = "through int32",
              .explanation = "The value is cast to int32 and back, so large values and NaN are lost."};
    case trait::sum_trees:
      return {.name = "sum_trees",
              .title = "summation order: trees",
              .explanation = "Adjacent pairs are added, level by level, within and across repeats."};
    case trait::sum_tail_last:
      return {.name = "sum_tail_last",
              .title = "summation order: tail last",
              .explanation = "The full repeats are added by trees, and the sum of the remaining values is added last."};
    case trait::sum_in_sequence:
      return {.name = "sum_in_sequence",
              .title = "summation order: in sequence",
              .explanation = "Each repeat is summed by a tree, and the repeats one after another."};
    case trait::sum_lane_wise:
      return {.name = "sum_lane_wise",
              .title = "summation order: lane-wise",
              .explanation = "Two to four repeats are added lane by lane before the tree."};
    case trait::welford_chunked:
      return {.name = "welford_chunked",
              .title = "summation order: chunks",
              .explanation = "Terms are scaled first and summed in chunks that the temporary buffer's size sets."};
    case trait::welford_folded:
      return {.name = "welford_folded",
              .title = "summation order: folded",
              .explanation = "Terms are folded to a power of two and summed by halves, then scaled."};
  }
  return {};
}

// The enumerators count from 0, and the first value past them has no name.
std::vector<trait_row> all_trait_rows() {
  std::vector<trait_row> rows;
  while (!row_of(static_cast<trait>(rows.size())).name.empty()) rows.push_back(row_of(static_cast<trait>(rows.size())));
  return rows;
}

std::string_view trait_title(std::string_view name) {
  for (const trait_row& row : all_trait_rows()) {
    if (row.name == name) return row.title;
  }
  return name;
}

trait_set::trait_set(std::initializer_list<trait> traits) {
  for (const trait which : traits) insert(which);
}

trait_set trait_set::from_names(std::span<const std::string> names) {
  trait_set stored;
  stored.names_.insert(names.begin(), names.end());
  return stored;
}

}  // namespace ulpgate
