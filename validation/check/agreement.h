// How far a device's results are from the model's.
#pragma once

#include <string>

#include "validation/check/band.h"
#include "validation/common/text.h"

namespace ulpgate {

struct agreement {
  std::uint64_t equal = 0;  // Any NaN equals any other.
  std::uint64_t within = 0;
  std::uint64_t beyond = 0;
  std::uint64_t first_beyond = UINT64_MAX;

  void add(std::uint64_t index, device_band::place place) {
    switch (place) {
      case device_band::place::equal: ++equal; break;
      case device_band::place::within: ++within; break;
      case device_band::place::beyond:
        ++beyond;
        first_beyond = std::min(first_beyond, index);
        break;
    }
  }

  void merge(const agreement& other) {
    *this = {equal + other.equal, within + other.within, beyond + other.beyond,
             std::min(first_beyond, other.first_beyond)};
  }

  std::string text() const {
    return grouped(equal) + " equal the model, " + grouped(within) + " lie within its uncertainty, " + grouped(beyond) +
           " lie beyond it";
  }
};

}  // namespace ulpgate
