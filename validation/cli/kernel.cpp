// kernel.
#include <fmt/format.h>

#include <algorithm>

#include "validation/cli/joining.h"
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

operator_options options_of(const arguments& given) {
  operator_options options = given.kernel;
  options.filter = given.filter;
  options.full_depth = given.full_depth;
  options.threads = given.threads;
  options.limits = criterion_options_of(given);
  if (given.baseline != shipped_file("baseline.json")) options.baseline = given.baseline;
  return options;
}

exit_status save_only(const arguments& given) {
  operator_options options = options_of(given);
  // Its waivers hold even where nothing is scored.
  if (options.limits.by_contract && !options.limits.by_contract->waivers.empty()) options.limits.by_contract.reset();
  if (!options.limits.text().empty() || !options.baseline.empty())
    throw usage_error("a limit or a baseline needs a --reference or a --golden file; --save alone scores nothing");
  const configured_gate judge(given, gated_code::users_operator);
  return after_saving(measure_operator(options), judge.limits());
}

// The options of the report, which all cases share.
arguments report_options(const std::vector<arguments>& cases) {
  arguments writing = cases[0];
  bool is_inside_an_operator = false;
  for (const arguments& each : cases) {
    if (each.out != writing.out || each.full_depth != writing.full_depth || each.json != writing.json)
      throw usage_error(
          "the cases have different values of out, depth or json, and there is one report; give the option on the "
          "command line");
    const fs::path& directory = each.kernel.directory;
    is_inside_an_operator =
        is_inside_an_operator || !fs::is_directory(directory) || is_within(default_report, directory);
  }
  if (writing.out.empty() && !is_inside_an_operator) writing.out = default_report;
  return writing;
}

class kernel_run {
 public:
  explicit kernel_run(const std::vector<arguments>& cases) : cases_(cases), writing_(report_options(cases)) {
    // A contract or a baseline that cannot be read is refused before anything is built.
    for (const arguments& each : cases) {
      if (!groups_.contains(files_of(each)))
        groups_.emplace(files_of(each), judged_group{configured_gate(each, gated_code::users_operator)});
    }
  }

  exit_status run() {
    for (const arguments& each : cases_) cases_.size() == 1 ? measure(each) : measure_among_others(each);
    std::vector<verdict> parts;
    for (auto& [files, group] : groups_) {
      if (!group.cells.cells.empty()) parts.push_back(group.judge.allowing_a_part().with_own_criteria()(group.cells));
    }
    if (!unmeasured_.passed()) parts.push_back(unmeasured_);
    verdict judged = joined(parts, all_);
    const bool writes = !writing_.out.empty() && !all_.cells.empty();
    if (writes) write_report(writing_, all_, judged);
    if (writing_.json) {
      fmt::print("{}", to_json(all_));
    } else {
      if (writes) print_report_line(writing_);
      for (const auto& [options, measured] : measured_)
        judged.advice += judged.has_failing_finding() ? "" : advice_for_case(options, measured);
      fmt::print("\n{}", terminal_verdict(judged));
    }
    const exit_status status = status_of(all_, judged);
    return status == kernel_faulted ? status : first_error_.value_or(status);
  }

 private:
  // Cases with one contract and one baseline are judged together, so that a waiver need hold for only one of them.
  struct judged_group {
    configured_gate judge;
    results cells;
  };

  static std::pair<fs::path, fs::path> files_of(const arguments& given) {
    return {fs::weakly_canonical(given.contract), fs::weakly_canonical(given.baseline)};
  }

  static std::string title_of(const operator_options& options) {
    return options.directory.string() + (options.case_name.empty() ? "" : ", case " + options.case_name);
  }

  std::string advice_for_case(const operator_options& options, const results& measured) const {
    const std::string advice = advice_on(measured, options);
    return advice.empty() || cases_.size() == 1 ? advice : fmt::format("{}: {}", title_of(options), advice);
  }

  void measure(const arguments& given) {
    operator_options options = options_of(given);
    if (!writing_.out.empty()) options.failures = writing_.out / "failures";
    const results measured = measure_operator(options);
    join(all_, measured);
    join(groups_.at(files_of(given)).cells, measured);
    if (!writing_.json) fmt::print("{}", terminal_summary(measured));
    measured_.emplace_back(std::move(options), measured);
  }

  // One that cannot be measured fails the run, and the others still get their verdict.
  void measure_among_others(const arguments& given) {
    if (!writing_.json) fmt::print("{}{}:\n", &given == cases_.data() ? "" : "\n", title_of(given.kernel));
    try {
      measure(given);
    } catch (const std::exception& error) {
      first_error_ = first_error_.value_or(cli::status_of(error));
      unmeasured_.failures.push_back(
          {.cause = fmt::format("{} was not measured: {}", title_of(given.kernel), error.what())});
      fmt::print(stderr, "ulpgate: {}\n", unmeasured_.failures.back().cause);
    }
  }

  const std::vector<arguments>& cases_;
  arguments writing_;
  std::map<std::pair<fs::path, fs::path>, judged_group> groups_;
  std::vector<std::pair<operator_options, results>> measured_;
  results all_;
  verdict unmeasured_;
  std::optional<exit_status> first_error_;
};

}  // namespace

exit_status kernel(const arguments& given) {
  const std::vector<arguments>& cases = given.operator_cases;
  const auto saves = [](const arguments& each) { return !each.kernel.saves.empty(); };
  if (cases.size() > 1 && std::ranges::any_of(cases, saves))
    throw usage_error("--save takes one launch: give one directory and one --case");
  return saves(cases[0]) && !cases[0].kernel.has_reference() ? save_only(cases[0]) : kernel_run(cases).run();
}

}  // namespace ulpgate::cli
