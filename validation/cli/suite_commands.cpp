// run, gate, accept and report.
#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <chrono>
#include <utility>

#include "validation/cli/verdicts.h"
#include "validation/report/report.h"
#include "validation/report/text.h"
#include "validation/suite/run.h"
#include "validation/suite/suite.h"
#include "validation/usage_error.h"

namespace ulpgate::cli {
namespace fs = std::filesystem;
namespace {

class progress_bar {
 public:
  progress_bar() = default;
  progress_bar(const progress_bar&) = delete;
  progress_bar& operator=(const progress_bar&) = delete;
  ~progress_bar() {
    if (shown_ >= 0) std::fputs("\r\033[K", stderr);
  }

  void show(double fraction) {
    constexpr int width = 40;
    const auto percent = static_cast<int>(100 * fraction);
    if (percent == std::exchange(shown_, percent)) return;
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    fmt::print(stderr, "\r[{:<{}}] {:3}%  {:.0f} s", std::string(percent * width / 100, '#'), width, percent,
               elapsed.count());
  }

 private:
  int shown_ = -1;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

shard parse_shard(const std::string& text) {
  shard part;
  const char* end = text.data() + text.size();
  const auto index = std::from_chars(text.data(), end, part.index);
  const bool valid = index.ec == std::errc{} && *index.ptr == '/' &&
                     std::from_chars(index.ptr + 1, end, part.count) == std::from_chars_result{end, {}};
  if (!valid || part.index >= part.count)
    throw usage_error("--shard must be I/N with I from 0 to N - 1, not '{}'", text);
  return part;
}

}  // namespace

exit_status run(const arguments& given) {
  run_options options{resolved(given.filter), given.full_depth, given.threads, parse_shard(given.shard),
                      given.capture_identity};
  configured_gate judge(given, gated_code::built_in_ops);
  options.limits = &judge.limits();
  prepare_directory(given.out);
  if (options.full_depth) options.journal = given.out / ".resume";
  options.takes_shortcuts = !given.no_shortcuts;

  run_outcome outcome;
  {
    progress_bar bar;
    if (isatty(STDERR_FILENO) != 0) options.progress = [&](double fraction) { bar.show(fraction); };
    outcome = run_suite(options);
  }
  const results& measured = outcome.measured;
  if (outcome.resumed_cells != 0)
    fmt::print(stderr, "Resumed {} from an interrupted run.\n", counted(outcome.resumed_cells, "cell"));
  const bool whole = options.part.count == 1;
  if (whole) {
    write_report(given, measured, judge.allowing_a_part()(measured));
  } else {
    replace_files({{given.out / "results.json", to_json(measured, true)}});
  }
  if (options.full_depth) {
    std::error_code ignored;  // Another run may be using the directory.
    fs::remove_all(outcome.journal, ignored);
    fs::remove(options.journal, ignored);
  }

  if (given.json) {
    fmt::print("{}", to_json(measured, !whole));
  } else if (whole) {
    fmt::print("{}", terminal_summary(measured));
    print_report_line(given);
  } else {
    fmt::print("Shard {} is in {}. `ulpgate report` joins the shards.\n", given.shard,
               (given.out / "results.json").string());
  }
  return success;
}

exit_status gate(const arguments& given) {
  const results measured = read_merged(given.results);
  return print_verdict(given, configured_gate(given, measured)(measured));
}

exit_status report(const arguments& given) {
  const results measured = read_merged(given.results);
  const verdict judged = configured_gate(given, measured).allowing_a_part()(measured);
  write_report(given, measured, judged);
  fmt::print("{}{}", terminal_summary(measured), terminal_findings(judged));
  print_report_line(given);
  return success;
}

exit_status accept(const arguments& given) {
  const results measured = read_merged(given.results);
  if (measured.is_of_operator() && given.baseline == shipped_file("baseline.json"))
    throw usage_error("these are an operator's results; name its baseline with --baseline");
  const baseline_entries before =
      fs::exists(given.baseline) ? read_baseline(given.baseline, measured.depth) : baseline_entries{};
  verdict judged = ulpgate::gate(measured, contract_for(given, code_in(measured)), &before,
                                 {.partial = true, .built_in_cells = all_keys()});
  for (const change& each : judged.changes) fmt::print("{}: {}: {}\n", name_of(each.kind), each.key.text(), each.text);

  std::erase_if(judged.failures, [](const failure& each) { return each.against_baseline; });
  if (!judged.passed()) {
    judged.headline =
        fmt::format("FAIL: {}, so {} is unchanged",
                    judged.has_failing_finding() ? "the kernel has errors" : "the results break the contract",
                    given.baseline.string());
    return print_verdict(given, judged);
  }
  replace_files({{given.baseline, updated_baseline(given.baseline, measured)}});
  fmt::print("{}Accepted {} at {} depth into {}\n", terminal_findings(judged), counted(judged.changes.size(), "change"),
             measured.depth, fs::weakly_canonical(given.baseline).string());
  return success;
}

}  // namespace ulpgate::cli
