#include "validation/cli/verdicts.h"

#include <fmt/format.h>

#include "validation/operator/process/error_kind.h"
#include "validation/report/report.h"
#include "validation/suite/suite.h"

namespace ulpgate::cli {

std::filesystem::path shipped_file(const char* name) { return shipped_path(ULPGATE_DATA_FROM_BIN) / name; }

contract contract_for(const arguments& given, gated_code code) {
  return code == gated_code::users_operator && given.contract == shipped_file("contract.toml")
             ? contract{}
             : read_contract(given.contract);
}

criterion_options criterion_options_of(const arguments& given) {
  criterion_options limits = given.limits;
  contract named = contract_for(given, gated_code::users_operator);
  if (!named.entries.empty()) limits.by_contract = std::make_shared<contract>(std::move(named));
  return limits;
}

configured_gate::configured_gate(const arguments& given, gated_code code, const std::string& depth)
    : contract_(contract_for(given, code)),
      options_{.require_full = given.require_full || given.full_depth, .partial = given.partial} {
  if (code == gated_code::built_in_ops) options_.built_in_cells = all_keys();
  if (given.no_baseline || (code == gated_code::users_operator && given.baseline == shipped_file("baseline.json")))
    return;
  baseline_ = read_baseline(given.baseline, depth);
  options_.baseline_file = given.baseline;
}

exit_status status_of(const std::exception& error) {
  switch (kind_of(error)) {
    case error_kind::usage: return bad_usage;
    case error_kind::kernel_fault: return kernel_faulted;
    case error_kind::unsupported: return unsupported;
    case error_kind::internal: break;
  }
  return internal_error;
}

// results.json comes last, so that it never describes pages that are not there.
void write_report(const arguments& given, const results& run, const verdict& judged) {
  std::vector<output_file> files = markdown_pages(run, judged);
  if (!given.markdown_only) {
    files.insert(files.end(), {{"index.html", html_page(run, judged)},
                               {"junit.xml", junit_xml(run, judged)},
                               {"summary.md", pull_request_summary(judged)},
                               {"results.json", to_json(run)}});
  }
  for (output_file& file : files) file.path = given.out / file.path;
  replace_files(files);
}

void print_report_line(const arguments& given) {
  fmt::print("\nReports: {}{}\n", (given.out / "index.md").string(), given.markdown_only ? "" : " and index.html");
}

exit_status print_verdict(const arguments& given, const verdict& judged) {
  fmt::print("{}", given.json ? verdict_json(judged) : terminal_verdict(judged));
  return judged.passed() ? success : inaccurate;
}

}  // namespace ulpgate::cli
