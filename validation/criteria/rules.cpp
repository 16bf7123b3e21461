#include "validation/criteria/rules.h"

#include <algorithm>

namespace ulpgate {

scoring_rules rules_for(std::span<const dtype> inputs, dtype result, const declared_behaviour& declared) {
  if (!is_integer(result))
    return {.result = result, .flush = declared.flush, .saturate = declared.saturate, .domain = declared.domain};
  const bool wraps = !declared.saturate && std::ranges::all_of(inputs, is_integer);
  return {.result = result, .saturate = !wraps, .wraps = wraps, .domain = declared.domain};
}

}  // namespace ulpgate
