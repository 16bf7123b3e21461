// References that are Python functions, and references that have been rounded.
#include "validation/common/text.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

struct python_references : scratch_directory {
  python_references() { shell("cp -r " + shell_word(ULPGATE_SOURCE_DIR) + "/docs/examples/operators/* ."); }

  command_result add_scaled(const std::string& code, const std::string& options = "") const {
    write("golden.py", "import numpy as np\n" + code + "\n");
    return shell("ulpgate kernel add_scaled --reference golden.py --attr alpha=2 --dtype f32 --shape 3x100 " + options);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(python, python_references)

BOOST_AUTO_TEST_CASE(inputs_come_by_position_and_attributes_by_keyword) {
  BOOST_TEST(ends_with(add_scaled("def f(a, b, alpha):\n  assert a.dtype == np.float64 and a.shape == (3, 100)\n  "
                                  "print('noise')\n  return a + alpha * b"),
                       0));
  BOOST_TEST(ends_with(add_scaled("def f(a, b, **more): return {'z': a + more['alpha'] * b}"), 0));
  BOOST_TEST(ends_with(add_scaled("def f(a, b): return a + 2.001 * b"), 1, {"beyond the stepwise rule"}));
  BOOST_TEST(shell("ls").output.find("pycache") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(all_cells_share_one_process) {
  write("golden.py",
        "import numpy as np\nopen('starts', 'a').write('.')\ndef silu(x): return x / (1 + np.exp(-x))\ndef other(x): "
        "return x\n");
  BOOST_TEST(
      ends_with(shell("ulpgate kernel silu --reference golden.py --shape 100 --dtype f16,f32"), 0, {"PASS: 4 cells"}));
  BOOST_TEST(read("starts") == ".");
}

BOOST_AUTO_TEST_CASE(a_reference_of_lower_precision_is_not_taken_as_exact) {
  const std::string in_half = "def f(a, b): return a.astype(np.float16) + np.float16(%) * b.astype(np.float16)";
  const auto with_factor = [&](const char* factor) {
    return add_scaled(std::string(in_half).replace(in_half.find('%'), 1, factor), "--range -9,9");
  };
  BOOST_TEST(ends_with(with_factor("2"), 0, {"allows for the rounding of a reference in f16"}));
  BOOST_TEST(ends_with(with_factor("2.05"), 1));
}

BOOST_AUTO_TEST_CASE(a_golden_file_gets_half_a_ulp_of_its_own_type) {
  write_values("golden_f16.bin", dtype::f16, {1, 1});
  const auto check = [&](double result, const char* limit) {
    write_values("y_f32.bin", dtype::f32, {1, result});
    return shell(std::string("ulpgate check --actual y_f32.bin --golden golden_f16.bin ") + limit);
  };
  BOOST_TEST(ends_with(check(1 + 0x1p-11, ""), 0, {"reference in f16"}));
  BOOST_TEST(ends_with(check(1 + 0x1p-11 + 0x1p-22, ""), 1));
  BOOST_TEST(ends_with(check(1 + 0x1p-23, "--max-ulp 0"), 1));
}

BOOST_AUTO_TEST_CASE(a_failure_gives_its_cause_and_the_traceback) {
  BOOST_TEST(
      ends_with(add_scaled("def f(a, b):\n  return 1 // 0"), 2, {"ZeroDivisionError", "golden.py\", line 3, in f"}));
  BOOST_TEST(ends_with(add_scaled("import not_installed"), 2, {"No module named 'not_installed'", "line 2"}));
  BOOST_TEST(ends_with(add_scaled("def f(a, b): return a.T"), 2, {"returns the shape (100, 3)"}));
  BOOST_TEST(ends_with(add_scaled("def f(a, b): return a, b"), 2, {"returns 2 arrays"}));
  BOOST_TEST(ends_with(add_scaled("def f(a): pass\ndef g(a): pass"), 2, {"golden.py:FUNCTION; it defines: f, g"}));
  BOOST_TEST(ends_with(add_scaled("import os\ndef f(a, b): os._exit(0)"), 2, {"Python ended"}));
  BOOST_TEST(ends_with(add_scaled("def f(a, b):\n  while True: pass", "--timeout 0.2"), 2, {"no answer within"}));
  BOOST_TEST(ends_with(add_scaled("", "--python no_such_python"), 2, {"cannot start no_such_python"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
