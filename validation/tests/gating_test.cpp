// The gate and accept, on real results with one thing changed.
#include <nlohmann/json.hpp>

#include "validation/criteria/contract.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

using nlohmann::ordered_json;

// Exp, then Rsqrt, in f16 and f32 on 2201.
struct gated : scratch_directory {
  gated() {
    BOOST_TEST_REQUIRE(
        ends_with(shell("ulpgate run --op exp,rsqrt --dtype f16,f32 --arch 2201 --variant default --out r"), 0));
  }

  command_result with(const std::function<void(ordered_json&)>& change,
                      const std::string& command = "gate --partial") const {
    ordered_json document = ordered_json::parse(read("r/results.json"));
    change(document);
    write("changed.json", document.dump());
    return shell("ulpgate " + command + " changed.json");
  }

  command_result under(const std::string& contract) const {
    write("contract.toml", contract);
    return shell("ulpgate gate r --partial --no-baseline --contract contract.toml");
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(gating, gated)

BOOST_AUTO_TEST_CASE(the_whole_quick_suite_passes_and_is_not_full) {
  BOOST_TEST(ends_with(shell("ulpgate run --out all >log && ulpgate gate all/results.json"), 0,
                       {"PASS", "equal to the baseline"}));
  BOOST_TEST(
      ends_with(shell("ulpgate gate all --require full"), 1, {"abs f32 on 1001: it was sampled", "--depth full"}));
  BOOST_TEST(ends_with(shell("grep -v '^{\"op\":\"neg\",\"variant' all/results.json >cut.json; ulpgate gate cut.json"),
                       1, {"neg bf16 on 3510: missing", "also in:", "neg f16 on 3510"}));
}

BOOST_AUTO_TEST_CASE(the_committed_baseline_is_full_and_its_pages_are_current) {
  BOOST_TEST(ends_with(shell("R='" ULPGATE_SOURCE_DIR "/reports'; ulpgate gate \"$R/baseline.json\" --require full &&"
                             "ulpgate report \"$R/baseline.json\" --markdown-only --out pages >log && diff -r -x "
                             "baseline.json -x contract.toml \"$R\" pages"),
                       0));
}

BOOST_AUTO_TEST_CASE(a_filtered_run_passes_only_as_a_part) {
  BOOST_TEST(ends_with(shell("ulpgate gate r"), 1, {"filtered by --op exp,rsqrt"}));
  BOOST_TEST(ends_with(shell("ulpgate gate r --no-baseline"), 1, {"filtered"}));
  BOOST_TEST(ends_with(shell("ulpgate gate r --partial"), 0, {"PASS: 4 cells of a partial run"}));
  const auto hide_filter = [](ordered_json& run) {
    for (ordered_json& list : run["filter"]) list.clear();
  };
  BOOST_TEST(ends_with(with(hide_filter), 1, {"missing"}));
  BOOST_TEST(ends_with(with(hide_filter, "gate --no-baseline"), 1, {"no cell falls under the limit"}));
}

BOOST_AUTO_TEST_CASE(each_failure_names_cell_input_and_command) {
  const std::string command = "ulpgate explain --op exp --dtype f16 --arch 2201 --variant default 0x1f79";
  BOOST_TEST(ends_with(with([](ordered_json& run) { run["cells"][0]["max_ulp"] = 0.51; }), 1,
                       {"exp f16 on 2201: max_ulp 0.51 exceeds the limit of 0.5", "(0x1f79)", command}));
  BOOST_TEST(ends_with(shell(command), 0, {"0x3c07"}));
  BOOST_TEST(ends_with(with([](ordered_json& run) { run["cells"][0]["digest"] = "01"; }), 1,
                       {"exp f16 on 2201: changed against the baseline", command}));
  BOOST_TEST(
      ends_with(with([](ordered_json& run) { run["cells"][2]["max_ulp"] = 5; }), 1, {"rsqrt f16 on 2201: changed"}));
  BOOST_TEST(ends_with(with([](ordered_json& run) { run["cells"].erase(1); }), 1,
                       {"exp f32 on 2201: missing", "ulpgate run --op exp --dtype f32"}));
  BOOST_TEST(ends_with(with([](ordered_json& run) { run["cells"][0]["op"] = "gamma"; }), 1,
                       {"gamma f16 on 2201: contract.toml has no limit"}));
  BOOST_TEST(
      ends_with(with([](ordered_json& run) { run["cells"][0]["histogram"].clear(); }), 1, {"nothing was scored"}));
  for (const outcome kind : counted_outcomes) {
    const std::string name(name_of(kind));
    BOOST_TEST(ends_with(with([&](ordered_json& run) { run["cells"][0][name] = 1; }, "gate --partial --no-baseline"), 1,
                         {name + " is 1, and the limit is 0"}));
  }
}

BOOST_AUTO_TEST_CASE(a_damaged_file_is_status_2) {
  BOOST_TEST(ends_with(shell("head -c 900 r/results.json >cut.json; ulpgate gate cut.json"), 2,
                       {"cut.json", "not valid JSON"}));
  BOOST_TEST(ends_with(shell("ulpgate gate absent.json"), 2, {"absent.json", "No such file"}));
  BOOST_TEST(ends_with(shell("ulpgate gate r --baseline r/index.md"), 2, {"index.md", "baseline"}));
  BOOST_TEST(ends_with(shell("ulpgate gate " + write("deep.json", std::string(100000, '['))), 2, {"nested"}));
  BOOST_TEST(ends_with(with([](ordered_json& run) { run["format"] = 2; }), 2, {"format is 2"}));
  BOOST_TEST(ends_with(with([](ordered_json& run) { run["cells"].clear(); }), 2, {"no cells"}));
  BOOST_TEST(
      ends_with(with([](ordered_json& run) { run["cells"][1]["max_ulp"] = nullptr; }), 2, {"cell 2", "'max_ulp'"}));
  BOOST_TEST(ends_with(with([](ordered_json& run) { run["cells"][1]["misrounded"] = -1; }), 2, {"'misrounded'"}));
  BOOST_TEST(ends_with(with([](ordered_json& run) { run["cells"][1].erase("digest"); }), 2, {"'digest' is missing"}));
  BOOST_TEST(ends_with(with([](ordered_json& run) { run["cells"][1] = run["cells"][0]; }), 2, {"appears twice"}));
}

BOOST_AUTO_TEST_CASE(a_trait_from_another_version_is_kept_and_shown) {
  const auto add_trait = [](ordered_json& run) { run["cells"][0]["traits"] = {"flush", "not_yet_known"}; };
  BOOST_TEST(ends_with(with(add_trait), 0));
  BOOST_TEST(ends_with(with(add_trait, "report --out again"), 0));
  BOOST_TEST(mentions(read("again/results.json"), {"not_yet_known"}));
  BOOST_TEST(mentions(read("again/2201.md"), {"flush, not"}));
}

BOOST_AUTO_TEST_CASE(contracts_layer_and_reject_mistakes) {
  const std::string strict = "[[limit]]\nmax_ulp = 0.5\nmisrounded = 0\nreason = 'strict'\n";
  const std::string loose =
      "[[limit]]\nop = 'rs*'\narch = 'Ascend910B'\ndtype = ['half', 'float']\nmax_ulp = 50000\nreason = 'an "
      "estimate'\n";
  BOOST_TEST(ends_with(under(strict), 1, {"rsqrt f16 on 2201: max_ulp 5.6", "misrounded is 24716"}));
  BOOST_TEST(ends_with(under("\xef\xbb\xbf" + strict + loose), 0));
  BOOST_TEST((read_contract(path("contract.toml")).limit_of({"rsqrt", "default", "f16", "2201"}).reasons ==
              std::vector<std::string>{"an estimate"}));
  BOOST_TEST(ends_with(under(loose + strict), 1));
  const auto tightened = [&](const std::string& op) {
    return under(strict + loose + "[[limit]]\nop = '" + op + "'\nmax_ulp = 1\nreason = 'tighter'\n");
  };
  BOOST_TEST(ends_with(tightened("Rsqrt"), 1, {"exceeds the limit of 1"}));
  BOOST_TEST(ends_with(tightened("rsqr"), 1, {"no cell falls under 'rsqr' in the limit at contract.toml:11"}));
  BOOST_TEST(ends_with(tightened("ClampMax"), 0));
  BOOST_TEST(ends_with(under("[[limit]]\nflushed = 1\nreason = 'counts alone'\n"), 1, {"has no limit"}));
  BOOST_TEST(ends_with(under("[[limit]]\nmax_ulps = 1\n"), 2, {"contract.toml:2", "unknown key 'max_ulps'"}));
  BOOST_TEST(ends_with(under("[[limit]]\nmax_ulp = 1\n"), 2, {"no 'reason'"}));
  BOOST_TEST(ends_with(under("[[limit]]\nmax_ulp = nan\nreason = 'x'\n"), 2, {"finite"}));
  BOOST_TEST(ends_with(under("[[limit]]\nundecided = 1\n"), 2, {"unknown key"}));
  BOOST_TEST(ends_with(under("[[limit]\n"), 2, {"contract.toml:1"}));
  BOOST_TEST(ends_with(under(""), 2, {"no [[limit]]"}));
}

BOOST_AUTO_TEST_CASE(accept_prints_the_difference_and_keeps_the_contract) {
  const std::string accept = "accept --baseline b.json";
  BOOST_TEST(ends_with(
      shell("ulpgate accept r --baseline b.json && cp b.json first.json && ulpgate gate r --partial --baseline b.json"),
      0, {"added: exp f16 on 2201"}));
  BOOST_TEST(ends_with(with([](ordered_json& run) { run["cells"][0]["max_ulp"] = 0.6; }, accept), 1,
                       {"worse: exp f16", "exceeds the limit", "b.json is unchanged"}));
  BOOST_TEST(read("b.json") == read("first.json"));
  BOOST_TEST(ends_with(with([](ordered_json& run) { run["cells"][2]["max_ulp"] = 5.5; }, accept), 0,
                       {"better: rsqrt f16 on 2201: max_ulp 5.624", "-> 5.5"}));
  BOOST_TEST(ends_with(shell("ulpgate report r --baseline b.json --out pages >log; cat pages/summary.md"), 0,
                       {"FAIL", "Worse than the baseline (1)", "rsqrt f16 on 2201"}));

  // Another part, and the other depth, leave these cells in the baseline.
  BOOST_TEST(ends_with(shell("ulpgate run --op neg --out n && ulpgate run --op ln --dtype f16 --depth full --out f && "
                             "for r in n f; do ulpgate accept $r --baseline b.json; done &&"
                             "for r in changed.json n f; do ulpgate gate $r --partial --baseline b.json || exit; done"),
                       0));
}

BOOST_AUTO_TEST_CASE(files_of_format_1_still_open) {
  BOOST_TEST(ends_with(shell("F=$DATA/format-1; ulpgate gate $F/results.json --partial --contract $F/contract.toml "
                             "--baseline $F/baseline.json &&"
                             "ulpgate report $F/results.json --contract $F/contract.toml --baseline $F/baseline.json "
                             "--out old && cmp old/results.json $F/results.json &&"
                             "ulpgate explain --op rsqrt --dtype f16 --arch 2201 --capture $F/capture.json 1"),
                       0, {"PASS", "captured"}));
}

BOOST_AUTO_TEST_CASE(an_operators_files_of_format_1_still_open) {
  const std::string baseline = " --baseline $DATA/format-1/operator-baseline.json";
  BOOST_TEST(ends_with(shell("F=$DATA/format-1/operator-results.json; ulpgate report $F --out old && "
                             "cmp old/results.json $F && ulpgate gate $F --partial" +
                             baseline),
                       0, {"equal to the baseline"}));
  const std::string kernel = "cd '" ULPGATE_SOURCE_DIR "/docs/examples/operators' && ulpgate kernel --out $OLDPWD/new ";
  BOOST_TEST(ends_with(shell(kernel + "silu --reference 'x / (1 + exp(-x))' --arch 2201 --dtype f16" + baseline), 0,
                       {"equal to the baseline"}));
  // That baseline saw six kinds of data.
  BOOST_TEST(ends_with(shell(kernel + "rms_norm --reference rms_norm/reference.cpp --shape 64" + baseline), 1,
                       {"its inputs or options differ from the baseline's"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
