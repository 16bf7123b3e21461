// How far a device's results are from the model's.
#pragma once

#include <cmath>
#include <string>

#include "validation/check/band.h"
#include "validation/report/text.h"
#include "validation/score/encoding.h"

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

  void add(dtype type, std::uint64_t index, double device, double model, int uncertain_steps) {
    const bool device_nan = std::isnan(device);
    if (device_nan ? std::isnan(model) : device == model && std::signbit(device) == std::signbit(model)) {
      ++equal;
      return;
    }
    const auto rank = [&](double value) {
      return (value < 0 ? -1 : 1) * static_cast<std::int64_t>(encode(type, std::abs(value)));
    };
    if (uncertain_steps != 0 && !device_nan && !std::isnan(model) &&
        std::abs(rank(device) - rank(model)) <= uncertain_steps) {
      ++within;
      return;
    }
    ++beyond;
    first_beyond = std::min(first_beyond, index);
  }

  void merge(const agreement& other) {
    *this = {equal + other.equal, within + other.within, beyond + other.beyond,
             std::min(first_beyond, other.first_beyond)};
  }

  std::string text() const {
    return grouped(equal) + " equal the model, " + grouped(within) + " lie within its uncertainty, " + grouped(beyond) +
           " lie beyond it";
  }

  std::string text(int uncertain_steps) const {
    return grouped(equal) + " equal the model, " + grouped(within) + " lie within its uncertainty of " +
           counted(uncertain_steps, "step") + ", " + grouped(beyond) + " lie beyond it";
  }
};

}  // namespace ulpgate
