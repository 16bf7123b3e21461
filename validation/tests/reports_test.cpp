// The rendered reports.
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "validation/files/disk.h"
#include "validation/report/text.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

constexpr const char* hostile = "</script><img src=x onerror=alert(1)>|*a*_b_ [x](y) `z` & '\"\x01\n# t";

struct rendered : scratch_directory {
  rendered() {
    BOOST_TEST_REQUIRE(ends_with(shell("ulpgate report '" ULPGATE_SOURCE_DIR "/reports/baseline.json' --out full"), 0));
  }

  void render_with_hostile_names() const {
    nlohmann::ordered_json run = nlohmann::ordered_json::parse(
        shell("ulpgate run --op rsqrt --dtype f16 --arch 2201 --variant default --json").output);
    for (const char* name : {"op", "variant", "reference"}) run["cells"][0][name] = hostile;
    run["cells"][0]["arch"] = run["architectures"][0]["arch"] = "../../escape";
    run["architectures"][0]["product"] = hostile;
    BOOST_TEST_REQUIRE(ends_with(shell("ulpgate report --out a/hostile " + write("hostile.json", run.dump())), 0));
  }

  // Opens the page with browser_steps.js after it, and returns the console's messages.
  std::string browse(const std::string& page, const std::string& steps) const {
    write("driven.html", read(page) + "<script>" + read_text(ULPGATE_SOURCE_DIR "/validation/tests/browser_steps.js") +
                             steps + "();</script>");
    return shell(std::string("timeout 120 chromium --headless --disable-gpu --disable-quic --no-first-run "
                             "--disable-background-networking "
                             "--disable-component-update --disable-sync --user-data-dir=profile "
                             "--enable-logging=stderr --virtual-time-budget=20000 ") +
                 (geteuid() == 0 ? "--no-sandbox" : "") +
                 " --dump-dom \"file://$PWD/driven.html\" 2>&1 >dom | sed -n 's/.*CONSOLE[^\"]*\"\\([^\"]*\\).*/\\1/p'")
        .output;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(reports, rendered)

BOOST_AUTO_TEST_CASE(rendering_is_deterministic_and_small) {
  BOOST_TEST(ends_with(shell("LC_ALL=C TZ=Asia/Tokyo ulpgate report full --out again >log && diff -r full again"), 0));
  BOOST_TEST(std::stoul(shell("cat full/*.html full/*.md full/*.xml full/plots/* | wc -c").output) < 5'000'000U);
}

BOOST_AUTO_TEST_CASE(pages_open_with_what_matters_and_mark_what_is_missing) {
  BOOST_TEST(mentions(read("full/2201.md"), {"rsqrt is off by up to 46,073 ULP in f32", "via float",
                                             "| neg | f16 bf16 f32", "the chip lacks this op", "promises no bound"}));
  BOOST_TEST(
      mentions(read("full/3510.md"),
               {"Subnormals are flushed to zero in div, exp, ln, reciprocal, rsqrt, sigmoid, silu, sqrt and tanh"}));
  BOOST_TEST(
      mentions(read("full/2002.md"), {"2201 stands in", "saturate by default", "beyond the vendor's stated range"}));
}

// The results are those of a NumPy emulation of the vendor's sequences.
BOOST_AUTO_TEST_CASE(pages_show_each_known_hazard) {
  BOOST_TEST(
      mentions(read("full/2201.md"),
               {"the buffer's size decides | as described | 0 (0x00000000)",
                "the buffer's size decides | as described | 0.013888889", "gets a variance | as described | 999.9999 (",
                "gets a variance | as described | 1.490", "mean times count overflows | as described | inf",
                "a square overflows early | as described | inf", "the count is rounded | as described | 1 (",
                "the mean stalls | as described | 1.953125", "| -inf (0xff800000) | 0 |", "| nan (0x7fffffff) | inf |",
                "absorbs the end", "the result cancels", "end - start overflows"}));
  BOOST_TEST(
      mentions(read("full/3510.md"),
               {"gets a variance | as described | 999.99994", "still count in abRec | as described | 0.5 (",
                "still count in abRec | as described | 0.25 (", "the count is rounded | as described | 1.0000001"}));
  BOOST_TEST(mentions(read("full/2002.md"), {"x = 3000000000 (0x4f32d05e) | 2147483648 (0x4f000000)",
                                             "bound = 1 (0x3c00) | 0 (0x0000) | nan"}));
}

BOOST_AUTO_TEST_CASE(junit_has_a_case_per_cell) {
  pugi::xml_document document;
  BOOST_TEST_REQUIRE(static_cast<bool>(document.load_file(path("full/junit.xml").c_str())));
  BOOST_TEST(document.select_nodes("//testcase").size() == read_results(path("full")).cells.size() + 1);
  BOOST_TEST(document.select_nodes("//failure").empty());
}

BOOST_AUTO_TEST_CASE(users_text_stays_text) {
  render_with_hostile_names();
  BOOST_TEST(shell("find . -name '*escape*' -not -path './a/hostile/*'").output == "");
  BOOST_TEST(shell("cat a/hostile/*.md a/hostile/*.html a/hostile/*.xml | grep -c '<img'").output == "0\n");
  BOOST_TEST(mentions(read("a/hostile/summary.md"),
                      {R"(&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;\|\*a\*\_b\_ \[x\](y) \`z\` &amp;)"}));
  pugi::xml_document document;
  BOOST_TEST_REQUIRE(static_cast<bool>(document.load_file(path("a/hostile/junit.xml").c_str())));
  BOOST_TEST(mentions(document.select_node("//failure/..").node().attribute("name").value(),
                      {"</script><img src=x onerror=alert(1)>"}));
  BOOST_TEST(shell("printf %s " + shell_word(hostile)).output == hostile);
}

BOOST_AUTO_TEST_CASE(a_reader_filters_opens_a_cell_and_follows_its_link, *boost::unit_test::disabled()) {
  BOOST_TEST(browse("full/index.html", "readTheReport") == "done\n");
  render_with_hostile_names();
  BOOST_TEST(browse("a/hostile/index.html", "readHostileNames") == "done\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
