// An operator's findings in stored results: the gate, the waivers and the reports.
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

constexpr const char* long_advice =
    "add before line 58: { constexpr auto e = AscendC::HardEvent::MTE3_V; auto id = GetTPipePtr()->FetchEventID(e); "
    "AscendC::SetFlag<e>(id); AscendC::WaitFlag<e>(id); }";
constexpr const char* race_waiver =
    "[[waiver]]\nop = 'Silu'\nkind = 'pipe_race'\nat = 'scale.h:58'\nreason = 'The values are equal.'\n";

finding race(const std::string& description = "Duplicate writes bytes 0..4095") {
  return {.kind = finding_kind::pipe_race,
          .level = severity::error,
          .at = {"Duplicate", "op_kernel/scale.h", 58},
          .other = source_call{"DataCopyPad", "op_kernel/copy.h", 66},
          .description = description,
          .advice = long_advice,
          .block = 7,
          .count = 31};
}

std::size_t occurrences(const std::string& text, const std::string& phrase) {
  std::size_t count = 0;
  for (std::size_t at = text.find(phrase); at != std::string::npos; at = text.find(phrase, at + 1)) ++count;
  return count;
}

// A whole run of silu on 2201, with two accurate cells.
struct stored_findings : scratch_directory {
  stored_findings() {
    run.filter.dtypes = run.filter.archs = {};
    in_f16().auto_sync = "on, by default";
    run.cells.push_back(run.cells[0]);
    run.cells[1].key.dtype = "f32";
  }

  operator_record& in_f16() { return run.cells[0].record.value(); }
  operator_record& in_f32() { return run.cells[1].record.value(); }

  command_result judge(const std::string& command) const {
    return shell("ulpgate " + command + " " + write("results.json", to_json(run)));
  }

  command_result under(const std::string& contract, const std::string& command = "gate --partial") const {
    write("contract.toml", contract);
    return judge(command + " --contract contract.toml");
  }

  results run = read_results(data_file("format-1/operator-results.json"));
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(findings, stored_findings)

BOOST_AUTO_TEST_CASE(they_are_stored_by_name_and_read_back) {
  BOOST_TEST(in_f16().findings.empty());
  in_f16().findings = {race(), {.kind = finding_kind::write_to_input, .level = severity::note}};
  const std::string text = to_json(run);
  BOOST_TEST(mentions(text, {R"("auto_sync":"on, by default")", R"("kind":"pipe_race","level":"error")",
                             R"("other":{"function":"DataCopyPad","file":"op_kernel/copy.h","line":66})",
                             R"("block":7,"count":31)", R"("kind":"write_to_input","level":"note")"}));
  BOOST_TEST(to_json(read_results(write("again.json", text))) == text);
  BOOST_TEST(ends_with(shell("sed s/pipe_race/race/ again.json >bad.json; ulpgate gate bad.json"), 2,
                       {"'race' is no kind of finding"}));
  BOOST_TEST(ends_with(shell("sed s/:.error./:2/ again.json >bad.json; ulpgate gate bad.json"), 2, {"'level'"}));
}

BOOST_AUTO_TEST_CASE(an_error_fails_whatever_the_limit_and_is_printed_once) {
  const std::string loose_limit = "[[limit]]\nmax_ulp = 100\nreason = 'loose'\n";
  BOOST_TEST(ends_with(under(loose_limit), 0));
  in_f16().findings = {race()};
  in_f32().findings = {race("Duplicate writes bytes 0..8191")};
  const command_result gated = judge("gate");
  BOOST_TEST(ends_with(gated, 1,
                       {"error: pipe_race in silu f16 on 2201", "Duplicate writes bytes 0..4095",
                        "op_kernel/scale.h:58", "op_kernel/copy.h:66", "31 times", "block 7", "architecture 2201",
                        "on, by default", "also in:   silu f32 on 2201", long_advice, "FAIL"}));
  BOOST_TEST(occurrences(gated.output, "error: ") == 1U);
  BOOST_TEST(ends_with(under(loose_limit), 1, {"error: pipe_race"}));
  BOOST_TEST(ends_with(judge("accept --baseline accepted.json"), 1, {"error: pipe_race", "is unchanged"}));
  BOOST_TEST(!std::filesystem::exists(path("accepted.json")));

  in_f32().findings[0].at.line = 59;
  BOOST_TEST(occurrences(judge("gate").output, "error: ") == 2U);
}

BOOST_AUTO_TEST_CASE(warnings_and_notes_are_shown_and_pass) {
  in_f16().findings = {
      {.kind = finding_kind::core_race, .level = severity::note, .description = "equal values"},
      {.kind = finding_kind::flag_left_set, .level = severity::warning, .description = "a flag stays"}};
  const command_result gated = judge("gate");
  BOOST_TEST(ends_with(gated, 0, {"warning: flag_left_set", "note: core_race", "PASS", "; 1 warning"}));
  BOOST_TEST(occurrences(gated.output, "auto-sync") + occurrences(gated.output, "[[waiver]]") == 0U);
  BOOST_TEST(ends_with(judge("accept --baseline accepted.json"), 0, {"a flag stays", "Accepted"}));
  BOOST_TEST(ends_with(judge("report --out r"), 0, {"a flag stays"}));
  BOOST_TEST(mentions(read("r/junit.xml"), {"failures=\"0\"", "<system-out>warning: flag_left_set"}));
  in_f32().findings = {race()};
  BOOST_TEST(ends_with(judge("gate"), 1));
}

BOOST_AUTO_TEST_CASE(every_report_shows_it_and_its_text_stays_text) {
  in_f16().findings = in_f32().findings = {race("</script><img src=x> *a*")};
  in_f16().findings.push_back({.kind = finding_kind::stale_cache, .level = severity::note, .advice = "a\n```\n# b"});
  BOOST_TEST_REQUIRE(ends_with(judge("report --out r"), 0));
  for (const char* page : {"r/index.md", "r/2201.md", "r/summary.md"}) {
    BOOST_TEST(mentions(read(page), {"op_kernel/copy.h:66", R"(&lt;/script&gt;&lt;img src=x&gt; \*a\*)",
                                     std::string("```text\n") + long_advice + "\n```\n", "on, by default",
                                     "``````text\na\n```\n# b\n``````\n"}));
    BOOST_TEST(occurrences(read(page), long_advice) == 1U);
  }
  BOOST_TEST(mentions(read("r/index.html"), {"op_kernel/copy.h:66", R"(\u003c/script>\u003cimg src=x>)"}));

  pugi::xml_document document;
  BOOST_TEST_REQUIRE(static_cast<bool>(document.load_file(path("r/junit.xml").c_str())));
  BOOST_TEST(document.select_nodes("//failure[@message='pipe_race at scale.h:58']").size() == 2U);
  BOOST_TEST(mentions(document.select_node("//failure").node().text().get(), {"<img src=x>", long_advice}));

  const auto verdict = nlohmann::json::parse(judge("gate --json").output);
  BOOST_TEST(verdict["failures"].size() == 2U);
  BOOST_TEST(verdict["findings"][0]["advice"] == long_advice);
  BOOST_TEST(verdict["findings"][0]["cells"][1]["dtype"] == "f32");
}

BOOST_AUTO_TEST_CASE(the_printed_waiver_accepts_its_finding_and_no_other) {
  const finding without_line{.kind = finding_kind::write_to_input, .level = severity::error};
  run.cells[1].key.variant = "axes=[1,2]+y";
  in_f16().findings = {race()};
  in_f32().findings = {race(), without_line};
  BOOST_TEST(ends_with(judge("gate"), 1));
  const std::string printed = shell("ulpgate gate results.json | grep '^    '").output;
  BOOST_TEST(occurrences(printed, "[[waiver]]") == 2U);
  BOOST_TEST(ends_with(under(printed), 0, {"waived: pipe_race", "Say why", "PASS", "; 2 waived findings"}));
  BOOST_TEST(ends_with(under(printed, "accept --baseline accepted.json"), 0));

  in_f32().findings.push_back(race());
  in_f32().findings.back().at.line = 580;
  BOOST_TEST(ends_with(under(printed), 1, {"error: pipe_race in silu f32", "--contract contract.toml"}));
  in_f32().findings.back() = race();
  in_f32().findings.back().kind = finding_kind::core_race;
  BOOST_TEST(ends_with(under(printed), 1, {"error: core_race"}));
}

BOOST_AUTO_TEST_CASE(a_waiver_holds_only_for_its_cells) {
  in_f16().findings = in_f32().findings = {race()};
  BOOST_TEST(ends_with(under(race_waiver), 0, {"The values are equal."}));
  BOOST_TEST(ends_with(under(race_waiver + std::string("dtype = 'half'\n")), 1,
                       {"waived: pipe_race in silu f16", "error: pipe_race in silu f32"}));
}

BOOST_AUTO_TEST_CASE(an_unused_waiver_fails_where_the_run_could_have_met_its_finding) {
  const auto with_keys = [&](const std::string& keys) { return under(race_waiver + keys); };
  BOOST_TEST(ends_with(with_keys(""), 1, {"the waiver at contract.toml:1 is unused", "pipe_race at scale.h:58"}));
  BOOST_TEST(ends_with(with_keys("arch = 3510"), 1, {"is unused"}));
  BOOST_TEST(ends_with(with_keys("variant = 'alpha=2'"), 0, {"1 waiver met no finding"}));
  BOOST_TEST(ends_with(under("[[waiver]]\nop = 'gelu'\nkind = 'core_race'\nreason = 'x'"), 0, {"met no finding"}));
  in_f32().findings = {race()};
  BOOST_TEST(ends_with(with_keys(""), 0));

  run.cells.pop_back();
  run.filter.dtypes = {"f16"};
  BOOST_TEST(ends_with(with_keys(""), 0, {"met no finding"}));
  BOOST_TEST(ends_with(with_keys("dtype = ['f16', 'f32']"), 0));
  BOOST_TEST(ends_with(with_keys("dtype = 'half'"), 1, {"is unused"}));
  in_f16().fault = "it crashed";
  BOOST_TEST(ends_with(with_keys("dtype = 'half'"), 1, {"it crashed", "met no finding"}));
}

BOOST_AUTO_TEST_CASE(waivers_alone_leave_the_default_limit_in_force) {
  in_f16().findings = {race()};
  in_f32().objections = {{"it is far off"}};
  BOOST_TEST(ends_with(under(race_waiver), 1, {"waived: pipe_race", "it is far off"}));

  write_values("x.bin", dtype::f32, {1, 2});
  const auto check = [&](double second) {
    write_values("y.bin", dtype::f32, {2, second});
    return shell("ulpgate check --reference 'x + 1' --input x.bin --actual y.bin --dtype f32 --contract contract.toml");
  };
  BOOST_TEST(ends_with(check(3), 0));
  BOOST_TEST(ends_with(check(3.001), 1));
}

BOOST_AUTO_TEST_CASE(mistakes_in_a_waiver_are_named) {
  const auto is_refused = [&](const std::string& keys, const std::vector<std::string>& phrases) {
    return ends_with(under("[[waiver]]\n" + keys), 2, phrases);
  };
  BOOST_TEST(is_refused("line = 3", {"contract.toml:2", "unknown key 'line'", "kind, at and reason"}));
  BOOST_TEST(is_refused("kind = 'race'", {"contract.toml:2", "'race' is no kind", "pipe_race", "unwritten_memory"}));
  BOOST_TEST(is_refused("op = 'a'\nkind = 'pipe_race'", {"has no 'reason'"}));
  BOOST_TEST(is_refused("op = 'a'\nreason = 'b'", {"has no 'kind'"}));
  BOOST_TEST(is_refused("kind = 'pipe_race'\nreason = 'b'", {"has no 'op'"}));
  BOOST_TEST(is_refused("reason = ' '", {"expected a reason"}));
  for (const std::string place : {"58", "''", "'a.h'", "'a.h:'", "':5'", "'a.h:0'", "'a.h:5x'", "'op_kernel/a.h:5'"})
    BOOST_TEST(is_refused("at = " + place, {"without its directory"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
