// What `ulpgate kernel` finds of races and stray use of memory, and whether its advice helps.
#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include "validation/common/text.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

struct hazardous_operators : scratch_directory {
  hazardous_operators() {
    shell(fmt::format("cp -r {0}/docs/examples/operators/* {0}/validation/tests/operators/hazards .",
                      shell_word(ULPGATE_SOURCE_DIR)));
  }

  command_result form(const std::string& name, const std::string& options = "--dtype f32") const {
    return shell(
        fmt::format("ulpgate kernel hazards --reference x --range -1000,1000 --attr form={} {}", name, options));
  }

  std::vector<std::string> lines_of(const std::string& file) const {
    std::vector<std::string> lines;
    return boost::split(lines, read(file), boost::is_any_of("\n"));
  }

  // As "hazards.cpp:12:", for the first line with this text.
  std::string place_of(const std::string& text) const {
    const std::vector<std::string> lines = lines_of("hazards/op_kernel/hazards.cpp");
    const auto found =
        std::ranges::find_if(lines, [&](const std::string& line) { return boost::contains(line, text); });
    return fmt::format("hazards.cpp:{}", found - lines.begin() + 1);
  }

  cell first_cell() const { return read_results(path("ulpgate-report")).cells.at(0); }

  std::vector<finding> errors() const {
    std::vector<finding> found = first_cell().record.value().findings;
    std::erase_if(found, [](const finding& each) { return each.level != severity::error; });
    return found;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(hazards, hazardous_operators)

BOOST_AUTO_TEST_CASE(padding_pointers_and_a_full_workspace_are_legal) {
  for (const char* name : {"sound", "written_by_pointer", "fills_workspace"})
    BOOST_TEST(ends_with(form(name), 0, {"PASS"}), name);
}

BOOST_AUTO_TEST_CASE(a_race_is_a_fault_and_the_results_are_still_scored) {
  BOOST_TEST(ends_with(form("no_barrier"), 3,
                       {place_of("On padding too"), place_of("DataCopyPad(values_"), "MTE2_V", "FAIL"}));
  BOOST_TEST((errors().size() == 1 && errors()[0].count > 100));
  BOOST_TEST((first_cell().measured.count > 10000 && first_cell().measured.max_ulp() == 0));
  BOOST_TEST(ends_with(form("reads_output"), 3, {place_of("DataCopyPad(spare_"), "element 0 of y", "in block 0"}));
}

BOOST_AUTO_TEST_CASE(the_operators_own_setting_of_automatic_synchronisation_holds) {
  BOOST_TEST(ends_with(form("sound", "--dtype f32 --auto-sync off"), 3, {"PipeBarrier<PIPE_V>", "--auto-sync off"}));
  write("hazards/CMakeLists.txt", "add_ops_compile_options(ALL OPTIONS --cce-auto-sync=off)\n");
  BOOST_TEST(ends_with(form("sound"), 3, {"PipeBarrier<PIPE_V>", "CMakeLists.txt"}));
  BOOST_TEST(ends_with(form("sound", "--dtype f32 --auto-sync on"), 0));
}

BOOST_AUTO_TEST_CASE(stray_writes) {
  BOOST_TEST(ends_with(form("overruns_workspace"), 3,
                       {place_of("workspace_[16]"), "32 bytes past", "which is the workspace"}));
  BOOST_TEST(ends_with(form("writes_input"), 3, {place_of("DataCopyPad(x_"), "of x, which is an input"}));
  BOOST_TEST(ends_with(form("writes_input_by_pointer"), 3, {"element 0 of x", "bare pointer"}));
}

BOOST_AUTO_TEST_CASE(an_output_that_depends_on_unwritten_memory_names_the_line_that_read_it) {
  const std::array<const char*, 3> forms[] = {{"unwritten_min", "i32", "Is(\"unwritten_min\")"},
                                              {"unwritten_workspace", "i32", "DataCopy(spare_, workspace_"},
                                              {"unwritten_scalar", "f32", "spare_(5)"},
                                              {"unwritten_select", "f32", "Compare(bits"}};
  for (const auto& [name, type, line] : forms) {
    BOOST_TEST(ends_with(form(name, std::string("--dtype ") + type), 3, {place_of(line), "which nothing has written"}));
    BOOST_TEST((errors().size() == 1 && first_cell().measured.max_ulp() == 0), name);
  }
}

// Both barriers of Load and the one of Store, in turn.
BOOST_AUTO_TEST_CASE(the_advice_repairs_a_deleted_barrier) {
  const std::string file = "rms_norm/op_kernel/rms_norm.cpp";
  const std::vector<std::string> original = lines_of(file);
  const auto run = [&](const std::vector<std::string>& lines) {
    write(file, boost::join(lines, "\n"));
    return shell("ulpgate kernel rms_norm --reference rms_norm/reference.cpp --shape 30001 --cores 2");
  };
  int deleted = 0;
  for (std::size_t at = 0; at < original.size(); ++at) {
    if (!boost::contains(original[at], "PipeBarrier")) continue;
    ++deleted;
    std::vector<std::string> lines = original;
    lines[at].clear();
    BOOST_TEST(ends_with(run(lines), 3, {"pipe_race"}));
    for (const finding& each : errors())
      lines.at(each.at.line - 1).insert(0, each.advice.substr(each.advice.find(": ") + 2));
    BOOST_TEST(ends_with(run(lines), 0));
  }
  BOOST_TEST(deleted == 3);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
