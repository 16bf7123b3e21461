#pragma once

#include <cstdint>

namespace ulpgate {

// SplitMix64 (Steele, Lea and Flood 2014): a counter through a mixing function, the same on every host.
class random_stream {
 public:
  explicit random_stream(std::uint64_t seed) : counter_(mix(seed)) {}

  std::uint64_t bits() { return mix(counter_ += 0x9e3779b97f4a7c15); }
  std::uint64_t below(std::uint64_t limit) { return bits() % limit; }
  int between(int lowest, int highest) { return lowest + static_cast<int>(below(highest - lowest + 1)); }
  double uniform(double lowest = 0, double highest = 1) {
    return lowest + (highest - lowest) * (static_cast<double>(bits() >> 11) * 0x1p-53);
  }
  // Mean 0, variance 1, and bell-shaped. It needs no function of the C library.
  double bell() {
    double sum = 0;
    for (int term = 0; term < 3; ++term) sum += uniform(-1, 1);
    return sum;
  }

 private:
  static std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  std::uint64_t counter_;
};

}  // namespace ulpgate
