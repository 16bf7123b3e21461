// kernel.
#include <fmt/format.h>

#include <algorithm>

#include "validation/cli/kernel_advice.h"
#include "validation/cli/verdicts.h"
#include "validation/common/text.h"
#include "validation/gate/findings.h"
#include "validation/operator/measure_operator.h"
#include "validation/report/report.h"
#include "validation/usage_error.h"

namespace ulpgate::cli {
namespace fs = std::filesystem;
namespace {

bool is_within(const fs::path& path, const fs::path& directory) {
  return *fs::relative(fs::absolute(path), directory).begin() != "..";
}

exit_status status_of(const results& run, const verdict& judged) {
  const auto any = [&](std::string operator_record::*cause) {
    return std::ranges::any_of(run.cells, [&](const cell& one) { return !(one.record.value().*cause).empty(); });
  };
  if (any(&operator_record::fault) || judged.has_failing_finding()) return kernel_faulted;
  if (any(&operator_record::unsupported)) return unsupported;
  return judged.passed() ? success : inaccurate;
}

// With --save alone, there is nothing to be accurate against.
exit_status after_saving(const results& run, const contract& limits) {
  const operator_record& record = run.cells[0].record.value();
  std::vector<std::string> causes = record.unwritten;
  if (run.cells[0].was_stopped()) causes = {record.fault + record.unsupported};
  verdict judged;
  check_findings(run, limits, judged);
  for (const std::string& cause : causes) judged.failures.push_back({.key = run.cells[0].key, .cause = cause});
  judged.headline = judged.passed()
                        ? fmt::format("Saved the results of {}. Nothing was scored.", run.cells[0].key.text())
                        : fmt::format("FAIL: {}. Nothing was scored.", counted(judged.failures.size(), "failure"));
  fmt::print("{}{}", terminal_summary(run), terminal_verdict(judged));
  return status_of(run, judged);
}

}  // namespace

exit_status kernel(const arguments& given) {
  operator_options options = given.kernel;
  options.filter = given.filter;
  options.full_depth = given.full_depth;
  options.threads = given.threads;
  options.limits = criterion_options_of(given);
  if (given.baseline != shipped_file("baseline.json")) options.baseline = given.baseline;
  if (!options.has_reference() && !options.saves.empty()) {
    // Its waivers hold even where nothing is scored.
    if (options.limits.by_contract && !options.limits.by_contract->waivers.empty()) options.limits.by_contract.reset();
    if (!options.limits.text().empty() || !options.baseline.empty())
      throw usage_error("a limit or a baseline needs a --reference or a --golden file; --save alone scores nothing");
  }
  configured_gate judge(given, gated_code::users_operator);

  arguments writing = given;
  if (given.out.empty() && fs::is_directory(options.directory) && !is_within(default_report, options.directory))
    writing.out = default_report;
  if (!writing.out.empty()) options.failures = writing.out / "failures";
  const results measured = measure_operator(options);
  if (!options.has_reference()) return after_saving(measured, judge.limits());

  verdict judged = judge.allowing_a_part().with_own_criteria()(measured);
  if (!writing.out.empty()) write_report(writing, measured, judged);
  if (given.json) {
    fmt::print("{}", to_json(measured));
  } else {
    fmt::print("{}", terminal_summary(measured));
    if (!writing.out.empty()) print_report_line(writing);
    if (!judged.has_failing_finding()) judged.advice = advice_on(measured, options);
    fmt::print("\n{}", terminal_verdict(judged));
  }
  return status_of(measured, judged);
}

}  // namespace ulpgate::cli
