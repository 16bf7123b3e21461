// Times each feature beside its yardsticks, and prints the tables of docs/speed.md. Progress goes to standard error.
#include "validation/bench/bench.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <iostream>

#include "validation/sweep/host.h"
#include "validation/sweep/random.h"

namespace ulpgate::bench {
namespace {

struct entry {
  position where;
  double best = HUGE_VAL;
};

std::deque<entry> entries;
bool any_failed = false;

// In order of first appearance.
std::vector<std::string> distinct(const std::vector<entry>& among, std::string position::*part) {
  std::vector<std::string> names;
  for (const entry& one : among) {
    if (std::ranges::count(names, one.where.*part) == 0) names.push_back(one.where.*part);
  }
  return names;
}

std::vector<entry> having(std::vector<entry> among, std::string position::*part, const std::string& name) {
  std::erase_if(among, [&](const entry& one) { return one.where.*part != name; });
  return among;
}

std::string figure(double value) { return fmt::format("{:.{}f}", value, value < 10 ? 2 : value < 100 ? 1 : 0); }

void print_row(const std::vector<entry>& row, const std::vector<std::string>& columns) {
  double ours = 0;
  for (const entry& one : row) ours = std::max(ours, one.where.is_yardstick ? 0 : one.best);
  fmt::print("| {} |", row.front().where.row);
  for (const std::string& column : columns) {
    for (const entry& one : having(row, &position::column, column)) {
      fmt::print(" {}", figure(one.best));
      if (one.where.is_yardstick && ours != 0) fmt::print(" ({}x)", figure(one.best / ours));
    }
    fmt::print(" |");
  }
  fmt::print("\n");
}

void print_tables() {
  std::vector<entry> measured(entries.begin(), entries.end());
  std::erase_if(measured, [](const entry& one) { return std::isinf(one.best); });
  for (const std::string& name : distinct(measured, &position::table)) {
    const std::vector<entry> table = having(measured, &position::table, name);
    const std::vector<std::string> columns = distinct(table, &position::column);
    std::string rule = "|---|";
    fmt::print("\n| {} |", name);
    for (const std::string& column : columns) {
      fmt::print(" {} |", column);
      rule += "---|";
    }
    fmt::print("\n{}\n", rule);
    for (const std::string& row : distinct(table, &position::row))
      print_row(having(table, &position::row, row), columns);
  }
}

}  // namespace

void add(const position& where, trial run) {
  entry& mine = entries.emplace_back(entry{where});
  const auto repeat = [&mine, run = std::move(run)](benchmark::State& state) {
    try {
      while (state.KeepRunning()) mine.best = std::min(mine.best, run());
      state.counters["best"] = mine.best;
    } catch (const std::exception& failure) {
      any_failed = true;
      state.SkipWithError(failure.what());
    }
  };
  benchmark::RegisterBenchmark(fmt::format("{}/{}/{}", where.table, where.row, where.column).c_str(), repeat)
      ->MinTime(0.05)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

const std::vector<float>& everyday_values() {
  static const std::vector<float> values = [] {
    std::vector<float> drawn(std::size_t{3} * tile);
    random_stream random(6);
    for (float& value : drawn) value = static_cast<float>(random.uniform(0.01, 10));
    return drawn;
  }();
  return values;
}

}  // namespace ulpgate::bench

int main(int argc, char** argv) {
  using namespace ulpgate::bench;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  ulpgate::select_default_isa_once();
  add_sweeps();
  add_models_of_2201();
  add_models_of_3510();
  add_peers();
  add_commands();
  benchmark::ConsoleReporter progress(benchmark::ConsoleReporter::OO_None);
  progress.SetOutputStream(&std::cerr);
  const std::size_t selected = benchmark::RunSpecifiedBenchmarks(&progress);
  print_tables();
  return selected == 0 || any_failed ? 1 : 0;
}
