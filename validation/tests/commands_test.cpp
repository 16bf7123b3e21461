// run, report, explain and list, as a user types them.
#include <nlohmann/json.hpp>

#include "validation/tests/support.h"

namespace ulpgate::test {

using nlohmann::json;

BOOST_FIXTURE_TEST_SUITE(commands, scratch_directory)

BOOST_AUTO_TEST_CASE(run_writes_the_documented_fields_and_pages) {
  BOOST_TEST(
      ends_with(shell("ulpgate run --op Exp,rsqrt --dtype half --arch Ascend910B3,3101 --variant default --out r"), 0,
                {"5.624176", "24,716"}));
  const json results = json::parse(read("r/results.json"));
  BOOST_TEST(results["format"] == 1);
  BOOST_TEST_REQUIRE(results["cells"].size() == 4U);
  const json& exp = results["cells"][0];
  const json expected{{"op", "exp"},     {"variant", "default"},    {"dtype", "f16"},
                      {"arch", "2201"},  {"evidence", "bounded"},   {"coverage", "exhaustive"},
                      {"count", 65536},  {"worst_index", 0x1f79},   {"worst_inputs", {"0x1f79"}},
                      {"misrounded", 0}, {"special_mismatches", 0}, {"flushed", 0},
                      {"saturated", 0},  {"out_of_domain", 0},      {"zero_sign", 0},
                      {"undecided", 0}};
  for (const auto& [name, value] : expected.items()) BOOST_TEST(exp.at(name) == value, name);
  BOOST_TEST(results["cells"][2]["evidence"] == "matched");
  BOOST_TEST(ends_with(shell("ls r r/plots"), 0,
                       {"2201.md", "3510.md", "index.md", "index.html", "junit.xml", "summary.md", "2201.svg"}));
}

BOOST_AUTO_TEST_CASE(bad_usage_is_status_2_with_the_choices) {
  const std::pair<const char*, std::vector<std::string>> cases[] = {
      {"run --op exq", {"unknown op 'exq'", "rsqrt"}},
      {"run --dtype f17", {"unknown dtype 'f17'", "bf16"}},
      {"run --arch 2200", {"unknown architecture '2200'", "3510"}},
      {"run --op exp --variant fast", {"unknown variant", "precision_1ulp_ftz_false"}},
      {"run --op exp --dtype i32", {"no cell matches", "--dtype may be", "bf16"}},
      {"run --op ''", {"--op"}},
      {"run --depth deep", {"quick", "full"}},
      {"run --shard 4/4", {"I/N"}},
      {"run --threads -1", {"--threads"}},
      {"run --isa mmx", {"scalar"}},
      {"run --op abs --out /proc/none", {"/proc/none"}},
      {"frobnicate", {"run", "gate"}},
      {"explain --op lerp --dtype f32 1 2", {"start, end, weight"}},
      {"explain --op exp --dtype f16 0x10000", {"16 bits"}},
      {"explain --op exp --dtype f16 1,5", {"'1,5' is not a decimal"}}};
  for (const auto& [arguments, phrases] : cases)
    BOOST_TEST(ends_with(shell(std::string("ulpgate ") + arguments), 2, phrases), arguments);
  BOOST_TEST(shell("ls").output == "");
}

BOOST_AUTO_TEST_CASE(the_thread_count_changes_no_byte) {
  BOOST_TEST(ends_with(shell("for n in 1 5; do ulpgate run --arch 2002 --threads $n --out $n; done; diff -r 1 5"), 0));
}

BOOST_AUTO_TEST_CASE(shards_merge_into_the_single_run) {
  const std::string options = " --op abs,lerp --dtype f32 --arch 2201,3510 --depth full";
  BOOST_TEST(ends_with(
      shell("ulpgate run --out whole" + options + " && for i in 0 1 2; do ulpgate run --shard $i/3 --out s$i" +
            options + "; done && ulpgate report s2 s0/results.json s1 --out merged && diff -r whole merged"),
      0));
  for (const char* shard : {"s0", "s1", "s2"}) {
    const double count = json::parse(read(std::string(shard) + "/results.json"))["cells"][0]["count"];
    BOOST_TEST(std::abs(3 * count / 0x1p32 - 1) < 0.001);
  }
  BOOST_TEST(ends_with(shell("ulpgate report s0 s2 --out bad"), 2, {"missing: 1"}));
  BOOST_TEST(ends_with(shell("ulpgate gate s0"), 2, {"missing: 1, 2"}));
  BOOST_TEST(ends_with(shell("ulpgate report s0 s1 s1 s2 --out bad"), 2, {"shard 1/3 is repeated"}));
  BOOST_TEST(ends_with(shell("ulpgate report s0 s1 s2 whole --out bad"), 2, {"number of shards"}));
  BOOST_TEST(ends_with(shell("ulpgate run --op abs --shard 2/3 --out other >log; ulpgate report s0 s1 other --out bad"),
                       2, {"differ in depth"}));
  BOOST_TEST(ends_with(
      shell("sed -i 's/^\"source\": \"./\"source\": \"z/' s2/results.json; ulpgate report s0 s1 s2 --out bad"), 2,
      {"the build of ulpgate"}));
  BOOST_TEST(!std::filesystem::exists(path("bad")));
}

BOOST_AUTO_TEST_CASE(a_killed_run_keeps_the_old_results_and_resumes) {
  const std::string run = "ulpgate run --op lerp --arch 2201,3510 --depth full --threads 1 --out ";
  BOOST_TEST(
      ends_with(shell("ulpgate run --op neg --out r >log && cp -r r before\n" + run +
                      "r & \n"
                      "while ! ls r/.resume/*/*.json >log 2>&1 && kill -0 $!; do sleep 0.01; done; kill -9 $!; wait\n"
                      "diff -r -x .resume before r"),
                0));
  BOOST_TEST(ends_with(
      shell(run + "r && " + run + "fresh >log && cmp r/results.json fresh/results.json && test ! -e r/.resume"), 0,
      {"Resumed"}));
}

// A limit on file size fails a write just as a full disk does.
BOOST_AUTO_TEST_CASE(a_failed_write_keeps_the_old_results_and_baseline) {
  BOOST_TEST(ends_with(shell("ulpgate run --op neg --out r && ulpgate accept r --baseline r/baseline.json && ulpgate "
                             "run --op abs --out more && cp -r r before"),
                       0));
  BOOST_TEST(ends_with(shell("ulimit -f 40; ulpgate run --op abs --out r"), 2, {"cannot write"}));
  BOOST_TEST(ends_with(shell("ulimit -f 4; ulpgate accept more --baseline r/baseline.json"), 2,
                       {"cannot write", "baseline.json"}));
  BOOST_TEST(ends_with(shell("diff -r before r"), 0));
}

BOOST_AUTO_TEST_CASE(explain_takes_decimals_hex_floats_and_bit_patterns) {
  const command_result decimal = shell("ulpgate explain --op rsqrt --dtype f32 3");
  BOOST_TEST(ends_with(decimal, 0, {"0x3f13cd3a", "0x3f138000", "0.5773502691896257", "matched", "2201"}));
  BOOST_TEST(shell("ulpgate explain --op rsqrt --dtype f32 0x1.8p1").output == decimal.output);
  BOOST_TEST(shell("ulpgate explain --op rsqrt --dtype f32 0x40400000").output == decimal.output);
  BOOST_TEST(ends_with(shell("ulpgate explain --op exp --dtype f16 -inf -.5 -2"), 0, {"0xfc00", "0xb800", "0xc000"}));
  // Just above a tie, by less than a double can hold.
  BOOST_TEST(ends_with(shell("ulpgate explain --op abs --dtype f16 1.000488281250000000000000001"), 0,
                       {"x = 1.001 (0x3c01)"}));
}

BOOST_AUTO_TEST_CASE(explain_reproduces_the_worst_series) {
  const std::string cell = " --op welford_finalize --dtype f32 --arch 2201 --variant tail+mean";
  const json measured = json::parse(shell("ulpgate run --json" + cell).output)["cells"][0];
  BOOST_TEST(
      ends_with(shell("ulpgate explain --sample " + measured["worst_index"].dump() + cell), 0,
                {measured["worst"]["result"], measured["worst"]["exact"], measured["worst_inputs"][0], "counts:"}));
}

BOOST_AUTO_TEST_CASE(list_and_help) {
  BOOST_TEST(ends_with(shell("ulpgate list"), 0, {"Kirin 9030", "welford_finalize", "bf16*", "scalar"}));
  BOOST_TEST(ends_with(shell("ulpgate list --op sqrt --arch 3510"), 0, {"fast_inverse"}));
  for (const std::string name : {"run", "gate", "accept", "report", "check", "eval", "probe", "explain", "list"}) {
    BOOST_TEST(ends_with(shell("ulpgate " + name + " --help"), 0, {"Example:\n  ulpgate " + name}));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
