// The pages that read on GitHub: an index, one per architecture, and the summary of a pull request.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "validation/report/finding_text.h"
#include "validation/report/matrix.h"
#include "validation/report/report.h"
#include "validation/report/text.h"

namespace ulpgate {
namespace {

constexpr std::size_t most_listed = 50;

// An underscore inside a word starts no emphasis, so the usual names stay readable in the source.
std::string escaped(std::string_view text) {
  const auto in_word = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string safe;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    const bool starts_link =
        text.substr(at).starts_with("://") || (letter == '.' && text.substr(0, at).ends_with("www"));
    if (letter == '<' || letter == '>' || letter == '&') {
      safe += letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : "&amp;";
      continue;
    }
    if (starts_link || std::string_view("\\`*[]|~$#@").find(letter) != std::string_view::npos ||
        (letter == '_' && !(in_word(at - 1) && in_word(at + 1))))
      safe += '\\';
    safe += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  }
  return safe;
}

// Any other letter is spelled in hexadecimal, so that a name cannot leave the directory or take another's file.
std::string file_stem(const std::string& arch) {
  std::string stem = !arch.empty() && std::isdigit(static_cast<unsigned char>(arch[0])) != 0 ? "" : "arch-";
  for (const unsigned char letter : arch.substr(0, 64))
    stem += std::isalnum(letter) != 0 ? std::string(1, static_cast<char>(letter)) : fmt::format("-{:02x}", letter);
  return stem;
}

std::string table_of(const text_table& table) {
  std::string text;
  for (const auto& row : table) {
    for (const std::string& entry : row) text += "| " + escaped(entry) + " ";
    text += "|\n";
    if (&row != &table.front()) continue;
    for (std::size_t column = 0; column < row.size(); ++column) text += "|---";
    text += "|\n";
  }
  return text + "\n";
}

std::string folded_away(const std::string& title, const std::string& body) {
  return fmt::format("<details><summary>{}</summary>\n\n{}</details>\n\n", title, body);
}

std::string bullets(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : std::span(lines).first(std::min(lines.size(), most_listed)))
    text += "- " + escaped(line) + "\n";
  if (lines.size() > most_listed) text += fmt::format("- and {} more\n", grouped(lines.size() - most_listed));
  return text + "\n";
}

std::string failure_line(const failure& each) {
  return fmt::format("{}: {}{}", each.key ? each.key->text() : "the run", each.cause,
                     each.input.empty() ? "" : ". " + each.input);
}

// No run of backticks in the text can end the block.
std::string code_block(const std::string& text) {
  std::string fence = "```";
  while (text.find(fence) != std::string::npos) fence += fence;
  return text.empty() ? "" : fmt::format("{0}text\n{1}\n{0}\n\n", fence, text);
}

std::string finding_section(std::string_view heading, const std::vector<judged_finding>& findings) {
  if (findings.empty()) return "";
  std::string text = fmt::format("{} Findings ({})\n\n", heading, findings.size());
  for (const judged_finding& each : std::span(findings).first(std::min(findings.size(), most_listed))) {
    const finding_text words = words_for(each);
    std::vector<std::string> lines{"what: " + words.description};
    for (const auto& [label, value] : words.facts) lines.push_back(label + ": " + value);
    text += fmt::format("{}# {}\n\n{}{}", heading, escaped(words.title), bullets(lines), code_block(words.advice));
    if (!words.waiver_table.empty()) text += fmt::format("{}\n\n{}", waiver_invitation, code_block(words.waiver_table));
  }
  if (findings.size() > most_listed) text += fmt::format("And {} more.\n\n", grouped(findings.size() - most_listed));
  return text;
}

std::string cell_table(const std::vector<const cell*>& cells, const verdict& judged) {
  text_table table{{"op", "dtype", "variant", "max ULP", "of scale", "device estimate", "mean", "misrounded",
                    "other outcomes", "worst input", "limit", "evidence", "inputs", "notes"}};
  for (const cell* one : cells) {
    if (one->was_stopped() && one->measured.count == 0) continue;
    const measurement& measured = one->measured;
    std::vector<std::string_view> notes;
    std::ranges::transform(one->traits.names(), std::back_inserter(notes), trait_title);
    table.push_back(
        {one->key.op, one->key.dtype, one->key.variant, measured.scored() == 0 ? "none" : ulps(measured.max_ulp()),
         measured.worst_scaled ? ulps(measured.max_scaled_ulp()) : "", spread_text(*one),
         measured.scored() == 0    ? ""
         : measured.mean_ulp() < 1 ? fmt::format("{:.2f}", measured.mean_ulp())
                                   : ulps(measured.mean_ulp()),
         grouped(measured.counts[outcome::misrounded]), counts_text(measured),
         measured.max_ulp() != 0 ? inputs_text(*one, *measured.worst) : "", judged.limits.at(one->key).text(),
         one->grade ? std::string(name_of(*one->grade)) : "",
         one->exhaustive ? "all" : grouped(measured.count) + " sampled", fmt::to_string(fmt::join(notes, ", "))});
  }
  return table.size() == 1 ? "" : table_of(without_dull_columns(table));
}

std::string hazard_section(const std::vector<const cell*>& cells) {
  text_table table{{"op", "dtype", "variant", "case", "input", "result", "exact"}};
  for (const cell* one : cells) {
    for (const element& hazard : one->hazards) {
      const std::string inputs = inputs_text(*one, hazard);
      table.push_back({one->key.op, one->key.dtype, one->key.variant, hazard.note,
                       inputs == hazard.note ? "as described" : inputs, value_text(one->result, hazard.result),
                       hazard.exact});
    }
  }
  if (table.size() == 1) return "";
  return "## Hazards\n\nInputs that are known to go wrong on some chip or variant, with what this one returns.\n\n" +
         table_of(table);
}

std::string evidence_section(const std::vector<const cell*>& cells) {
  std::set<evidence> grades;
  for (const cell* one : cells) {
    if (one->grade) grades.insert(*one->grade);
  }
  text_table table{{"evidence", "what it means for a real device"}};
  for (const evidence grade : grades) table.push_back({std::string(name_of(grade)), std::string(meaning_of(grade))});
  return "## Evidence\n\nThese figures come from a model on an ordinary processor, not from a device.\n\n" +
         (grades.empty() ? "" : table_of(table));
}

std::string arch_page(const results& run, const verdict& judged, const arch_entry& arch, bool has_plot) {
  std::vector<const cell*> all;
  std::vector<const cell*> sections[4];
  for (const cell& one : run.cells) {
    if (one.key.arch != arch.id) continue;
    all.push_back(&one);
    const bool is_main = one.key.variant == "default" || one.key.op.starts_with("welford");
    sections[one.record ? 0 : one.key.op == "cast" ? 3 : is_integer(one.result) ? 2 : is_main ? 0 : 1].push_back(&one);
  }
  std::string page = fmt::format("# {}: {}\n\n{} at {} depth. [All architectures](index.md)\n\n", escaped(arch.id),
                                 escaped(arch.product), counted(all.size(), "cell"), run.depth);
  if (!arch.stand_in.empty())
    page += fmt::format("No numerics are published for this chip. Where its own source is silent, {} stands in.\n\n",
                        escaped(arch.stand_in));

  std::vector<std::string> failures;
  for (const failure& each : judged.failures) {
    if (each.key && each.key->arch == arch.id) failures.push_back(failure_line(each));
  }
  if (!failures.empty()) page += "## Failures\n\n" + bullets(failures);
  std::vector<judged_finding> findings;
  std::ranges::copy_if(judged.findings, std::back_inserter(findings), [&](const judged_finding& each) {
    return std::ranges::count(each.cells, arch.id, &cell_key::arch) != 0;
  });
  page += finding_section("##", findings);
  if (const auto sentences = highlights(run, arch.id); !sentences.empty())
    page += "## What matters on this chip\n\n" + bullets(sentences);
  if (has_plot) page += fmt::format("![Largest error by the input's magnitude](plots/{}.svg)\n\n", file_stem(arch.id));

  if (std::ranges::any_of(all, [](const cell* one) { return one->measured.count != 0; })) page += "## Cells\n\n";
  if (!sections[0].empty()) page += cell_table(sections[0], judged);
  const char* titles[] = {"", "Config algorithms, saturation and other variants", "Integer and bitwise ops", "Casts"};
  for (std::size_t at = 1; at < std::size(sections); ++at) {
    if (!sections[at].empty())
      page += folded_away(fmt::format("{} ({})", titles[at], sections[at].size()), cell_table(sections[at], judged));
  }
  page += hazard_section(all);

  text_table missing{{"op", "dtypes", "why"}};
  for (const unavailable_entry& entry : run.unavailable) {
    if (entry.arch == arch.id)
      missing.push_back({entry.op, fmt::to_string(fmt::join(entry.dtypes, " ")), entry.reason});
  }
  if (missing.size() > 1) page += "## Not available\n\n" + table_of(missing);
  return page + evidence_section(all);
}

std::string index_page(const results& run, const verdict& judged, bool has_plot) {
  std::string page = fmt::format("# Accuracy by architecture\n\n**{}**\n\n", escaped(judged.headline));
  page += finding_section("##", judged.findings);
  if (has_plot) page += "![Largest f32 error by op and architecture](plots/overview.svg)\n\n";
  page += "| architecture | product | numerics |\n|---|---|---|\n";
  for (const auto& [id, product, stand_in] : run.archs) {
    page += fmt::format("| [{}]({}.md) | {} | {} |\n", escaped(id), file_stem(id), escaped(product),
                        stand_in.empty() ? "published" : "assumed from " + escaped(stand_in));
  }
  page += fmt::format("\n{}\n\n", escaped(matrix_legend));
  std::string others;
  for (const std::string& type : distinct(run, &cell_key::dtype)) {
    (type.find('f') != std::string::npos ? page : others) +=
        fmt::format("## {}\n\n{}", escaped(type), table_of(error_matrix(run, type)));
  }
  std::vector<const cell*> all;
  for (const cell& one : run.cells) all.push_back(&one);
  return page + (others.empty() ? "" : folded_away("Integer and complex types", others)) + evidence_section(all);
}

std::string without_last_blank_line(std::string page) {
  while (page.ends_with("\n\n")) page.pop_back();
  return page;
}

}  // namespace

std::vector<output_file> markdown_pages(const results& run, const verdict& judged) {
  std::vector<output_file> files;
  const auto add_plot = [&](const std::string& stem, std::string plot) {
    if (plot.empty()) return false;
    files.push_back({"plots/" + stem + ".svg", std::move(plot)});
    return true;
  };
  for (const arch_entry& arch : run.archs) {
    const bool has_plot = add_plot(file_stem(arch.id), magnitude_plot(run, arch.id));
    files.push_back({file_stem(arch.id) + ".md", without_last_blank_line(arch_page(run, judged, arch, has_plot))});
  }
  const bool has_plot = add_plot("overview", overview_plot(run));
  files.push_back({"index.md", without_last_blank_line(index_page(run, judged, has_plot))});
  return files;
}

std::string pull_request_summary(const verdict& judged) {
  std::string text = fmt::format("### ulpgate\n\n**{}**\n\n", escaped(judged.headline));
  const auto section = [&](std::string_view title, const std::vector<std::string>& lines) {
    if (!lines.empty()) text += fmt::format("#### {} ({})\n\n{}", title, lines.size(), bullets(lines));
  };
  std::vector<std::string> broken;
  for (const failure& each : judged.failures) {
    if (!each.against_baseline && !each.is_finding) broken.push_back(failure_line(each));
  }
  text += finding_section("####", judged.findings);
  section("Breaks the contract", broken);
  constexpr std::string_view titles[] = {"Worse than the baseline",
                                         "Better than the baseline",
                                         "Other bits, with the same maxima and counts",
                                         "Measured with other inputs or options",
                                         "New cells",
                                         "Missing cells"};
  for (std::size_t kind = 0; kind < std::size(titles); ++kind) {
    std::vector<std::string> lines;
    for (const change& each : judged.changes) {
      if (each.kind == static_cast<change_kind>(kind)) lines.push_back(each.key.text() + ": " + each.text);
    }
    section(titles[kind], lines);
  }
  return without_last_blank_line(text);
}

}  // namespace ulpgate
