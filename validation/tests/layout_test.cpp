// Which folders may include which.
#include "validation/tests/support.h"

namespace ulpgate::test {

BOOST_AUTO_TEST_SUITE(layout)

constexpr const char* check_layout = "'" ULPGATE_SOURCE_DIR "/scripts/check-layout'";

BOOST_AUTO_TEST_CASE(no_folders_include_each_other) {
  BOOST_TEST(ends_with(scratch_directory().shell(check_layout), 0));
}

BOOST_AUTO_TEST_CASE(a_cycle_and_a_forbidden_include_are_found) {
  const scratch_directory tree;
  const auto check = [&] { return tree.shell(std::string(check_layout) + " ."); };
  tree.shell("mkdir -p impl reference validation/a validation/b validation/c && touch impl/i.h validation/c/c.h");
  tree.write("validation/a/a.h", "#include \"validation/b/b.h\"\n#include \"impl/i.h\"\n");
  tree.write("validation/b/b.h", "#include \"validation/c/c.h\"\n");
  BOOST_TEST(ends_with(check(), 0));
  tree.write("validation/c/c.cpp", "#include \"validation/a/a.h\"\n");
  BOOST_TEST(ends_with(check(), 1, {"validation/a", "validation/b", "validation/c"}));
  tree.write("validation/c/c.cpp", "");
  tree.write("reference/r.h", "#include \"impl/i.h\"\n");
  BOOST_TEST(ends_with(check(), 1, {"reference/r.h:1: reference/ must not include impl/"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
