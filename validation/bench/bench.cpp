// Each feature beside its yardstick, on one thread. A benchmark named A/yardstick is the one for every A/....
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <map>

#include "validation/bench/bench.h"
#include "validation/sweep/host.h"

namespace {

// Anything shorter runs once untimed, to set up its data and tables.
constexpr std::uint64_t warm_up_limit = std::uint64_t{1} << 30;

// Ends with each time per element, and its ratio to the yardstick's of the same run.
class ratio_reporter : public benchmark::ConsoleReporter {
 public:
  void ReportRuns(const std::vector<Run>& runs) override {
    ConsoleReporter::ReportRuns(runs);
    for (const Run& run : runs) {
      const double time = 1e9 / run.counters.at("items_per_second");
      if (run.run_type != Run::RT_Iteration) continue;
      const auto [best, added] = nanoseconds_.emplace(run.run_name.function_name, time);
      best->second = std::min(best->second, time);
    }
  }

  void Finalize() override {
    fmt::print("\n{:<44}{:>12}{:>14}{:>10}\n", "", "ns/element", "yardstick's", "speed-up");
    for (const auto& [name, time] : nanoseconds_) {
      const auto yardstick = nanoseconds_.find(name.substr(0, name.rfind('/')) + "/yardstick");
      if (yardstick == nanoseconds_.end() || yardstick->first == name) continue;
      fmt::print("{:<44}{:>12.3f}{:>14.3f}{:>9.2f}x\n", name, time, yardstick->second, yardstick->second / time);
    }
  }

 private:
  std::map<std::string, double> nanoseconds_;
};

}  // namespace

void ulpgate::bench::add(const std::string& name, std::uint64_t elements, std::function<void()> work) {
  benchmark::RegisterBenchmark(name.c_str(),
                               [elements, work = std::move(work)](benchmark::State& state) {
                                 if (elements < warm_up_limit) work();
                                 while (state.KeepRunning()) work();
                                 state.SetItemsProcessed(static_cast<std::int64_t>(state.iterations() * elements));
                               })
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  ulpgate::select_default_isa_once();
  ulpgate::bench::add_sweeps();
  ulpgate::bench::add_models();
  ratio_reporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
}
