// The results that a device may give for an element-wise cell, when its bounded instructions are as far from the
// model's as they may be. A sequence can amplify one step without limit, so the band differs from element to element.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "validation/suite/plan.h"

namespace ulpgate {

class device_band {
 public:
  enum class place : std::uint8_t { equal, within, beyond };  // Any NaN equals any other.

  // The plan must outlive it, and have its captured tables by now.
  explicit device_band(const cell_plan& plan);

  // From any thread. The inputs are of the plan's input type, and both lists of results of its result type.
  void locate(std::size_t count, std::span<const void* const> inputs, const void* model_results,
              const void* device_results, place* places) const;

 private:
  const cell_plan& plan_;
  std::size_t bounded_steps_;  // How many of them one element passes through.
};

// A float's position among its type's values, with -0 just below +0. A NaN has none.
std::optional<std::int64_t> rank_of(dtype type, std::uint64_t bits);

}  // namespace ulpgate
