// The scan for a kernel's entry point, on text as the preprocessor leaves it.
#include "validation/operator/layouts/entry_point.h"

#include "validation/tests/support.h"

namespace ulpgate::test {

BOOST_AUTO_TEST_SUITE(entry_points)

BOOST_AUTO_TEST_CASE(the_wanted_one_is_chosen_and_otherwise_the_first) {
  const std::string text = R"(
      inline void helper(int a) { return; }
      extern "C" ulpgate_entry_marker void warm_up(uint8_t* x) {}
      template <typename T, int Mode>
      ulpgate_entry_marker void add_custom(uint8_t* x, uint8_t* y,
                                           uint8_t* z) {})";
  const entry_point wanted = entry_in(text, "AddCustom").value();
  BOOST_TEST(wanted.name == "add_custom");
  BOOST_TEST(wanted.template_parameters == "typename T, int Mode");
  BOOST_TEST(wanted.parameter_count() == 3U);
  BOOST_TEST(entry_in(text, "absent").value().name == "warm_up");
  BOOST_TEST(!entry_in("void add_custom(uint8_t* x) {}", "add_custom"));
}

BOOST_AUTO_TEST_CASE(template_arguments_come_from_the_tiling_key) {
  BOOST_TEST(mentions(
      call_of_entry({.template_parameters = "class T, bool Fast", .name = "f", .parameters = "A x, A y"}),
      {"f<ulpgate::data_type_numbered<", "(TILING_KEY_VAR, 0)>::type, ", "(TILING_KEY_VAR, 1)>(", "addresses[1]})"}));
}

BOOST_AUTO_TEST_CASE(only_a_name_that_the_c_library_has_is_changed) {
  std::string text = "__global__ void div(A x) { div(1, 2); } __global__ void my_div(A x) {}";
  entry_point taken{.name = "div"};
  entry_point own{.name = "my_div"};
  rename_if_taken(taken, text);
  rename_if_taken(own, text);
  BOOST_TEST(text == "__global__ void ulpgate_entry_div(A x) { div(1, 2); } __global__ void my_div(A x) {}");
  BOOST_TEST((taken.name == "ulpgate_entry_div" && own.name == "my_div"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
