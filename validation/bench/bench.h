// Each benchmark fills one cell of a table, and is named TABLE/ROW/COLUMN.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace ulpgate::bench {

struct position {
  std::string table;
  std::string row;
  std::string column;
  bool is_yardstick = false;  // Its time is also shown as a multiple of the row's slowest that is not one.
};

// Does some work, and returns the figure to show, such as the nanoseconds per element. The lowest counts.
using trial = std::function<double()>;

void add(const position& where, trial run);

template <class Work>
double seconds_of(Work&& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double nanoseconds_each(double seconds, std::uint64_t elements) {
  return seconds * 1e9 / static_cast<double>(elements);
}

// Models and their C++ peers work on this many positive everyday values, this many times in a trial.
constexpr int tile = 8192;
constexpr int calls_per_trial = 200;
const std::vector<float>& everyday_values();  // Three tiles.

void add_sweeps();
void add_models_of_2201();
void add_models_of_3510();
void add_peers();
void add_commands();

}  // namespace ulpgate::bench
