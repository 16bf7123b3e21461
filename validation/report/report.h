// Renders results. Equal results and verdicts give equal bytes.
#pragma once

#include "validation/files/disk.h"
#include "validation/gate/gate.h"

namespace ulpgate {

// Paths are relative to the report's directory.
std::vector<output_file> markdown_pages(const results& run, const verdict& judged);
std::string html_page(const results& run, const verdict& judged);
std::string junit_xml(const results& run, const verdict& judged);
std::string pull_request_summary(const verdict& judged);

std::string terminal_summary(const results& run);
std::string terminal_findings(const verdict& judged);
std::string terminal_verdict(const verdict& judged);  // It begins with the findings.
std::string verdict_json(const verdict& judged);
std::string_view name_of(change_kind kind);

// The few facts that matter most on one architecture, as plain sentences.
std::vector<std::string> highlights(const results& run, const std::string& arch);

// For an operator's results, what the launches showed beyond their errors.
std::vector<std::string> launch_notes(const results& run, const std::string& arch);
// What the launches of all of an operator's cells have covered, and what any has left out. `arch` narrows the cells.
std::vector<std::string> coverage_lines(const results& run, const std::optional<std::string>& arch);

// Empty if there is nothing to draw.
std::string magnitude_plot(const results& run, const std::string& arch);
std::string overview_plot(const results& run);

}  // namespace ulpgate
