// The options of `ulpgate kernel`, without an operator.
#include "validation/operator/options/options.h"

#include "validation/tests/support.h"

namespace ulpgate::test {

BOOST_FIXTURE_TEST_SUITE(kernel_options, operator_options)

BOOST_AUTO_TEST_CASE(a_name_ends_at_an_equals_sign_that_is_not_the_formulas) {
  for (const char* typed : {"x == y", "x <= y", "where(x >= 0, x, 0)"}) {
    BOOST_TEST(split_entry(typed).name.empty());
    BOOST_TEST(split_entry(typed).value == typed);
  }
  const option_entry entry = split_entry("y_1 = x == 2");
  BOOST_TEST(entry.name == "y_1");
  BOOST_TEST(entry.value == "x == 2");
}

BOOST_AUTO_TEST_CASE(values_are_parsed_as_they_are_added) {
  shapes.add("x=8x1024");
  values.add("n=[1, -2.5, 0x10]");
  add_cores("7");
  BOOST_TEST((shapes.one_for("x") == shape_type{8, 1024}));
  BOOST_TEST((values.one_for("n") == std::vector{1.0, -2.5, 16.0}));
  BOOST_TEST(cores == std::vector{7});

  BOOST_TEST(mentions(failure_of([&] { shapes.add("8x"); }), {"--shape must be sizes"}));
  BOOST_TEST(mentions(failure_of([&] { shapes.add("8x4294967296"); }), {"the limit is 17,179,869,184"}));
  BOOST_TEST(mentions(failure_of([&] { values.add("n=one"); }), {"--value n: 'one' is not a number"}));
  BOOST_TEST(mentions(failure_of([&] { ranges.add("2,1"); }), {"LOW at most HIGH"}));
  BOOST_TEST(mentions(failure_of([&] { add_cores("1.5"); }), {"not a whole number from 1 to 1024"}));
}

BOOST_AUTO_TEST_CASE(names_are_checked_against_the_operators) {
  attributes.add("alpha=2");
  BOOST_TEST(failure_of([&] { attributes.check_names({"alpha"}, entry_names::required); }).empty());
  BOOST_TEST(mentions(failure_of([&] {
                        attributes.check_names({"a", "b"}, entry_names::optional);
                      }),
                      {"--attr alpha=2", "names: a, b"}));
  attributes.add("3");
  BOOST_TEST(mentions(failure_of([&] { attributes.check_names({"alpha"}, entry_names::required); }),
                      {"--attr 3: write NAME=VALUE"}));
  attributes.add("alpha=4");
  BOOST_TEST(mentions(failure_of([&] { attributes.one_for("alpha"); }), {"given twice for alpha"}));
}

BOOST_AUTO_TEST_CASE(ranges_intersect_and_a_named_one_replaces_the_others) {
  for (const char* typed : {"-4..4", "1:9", "y=10,20", "z=0,1", "z=2,3"}) ranges.add(typed);
  BOOST_TEST((range_for("x").value().low == 1 && range_for("x").value().high == 4));
  BOOST_TEST((range_for("y").value().low == 10 && range_for("y").value().high == 20));
  BOOST_TEST(mentions(failure_of([&] { range_for("z"); }), {"nothing in common"}));
}

BOOST_AUTO_TEST_CASE(unnamed_files_go_to_the_inputs_that_have_no_values) {
  for (const char* typed : {"first.bin", "c=named.bin", "second.bin"}) inputs.add(typed);
  values.add("a=1");
  const std::vector<std::optional<std::string>> expected{std::nullopt, "first.bin", "named.bin", "second.bin"};
  BOOST_TEST((input_files({"a", "b", "c", "d"}) == expected));
  BOOST_TEST(mentions(failure_of([&] { input_files({"a", "b", "c"}); }), {"second.bin is one too many"}));
}

BOOST_AUTO_TEST_CASE(the_command_repeats_what_was_typed_and_the_setup_leaves_out_files) {
  directory = "my op";
  add_reference("exact.cpp");
  add_reference("z=x + 1");
  ranges.add("-1..1");
  inputs.add("x.npy");
  BOOST_TEST(command_for({.dtype = "f16", .arch = "2201"}) ==
             "ulpgate kernel 'my op' --reference exact.cpp --reference 'z=x + 1' --range -1..1 --input x.npy --dtype "
             "f16 --arch 2201");
  BOOST_TEST((deciding() == std::vector<std::string>{"--reference 'z=x + 1'", "--range -1..1"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
