// ulpgate.toml, bare kernels, and several directories in one run.
#include <fmt/format.h>

#include "validation/common/text.h"
#include "validation/operator/settings/settings.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

constexpr const char* bare_scale = R"toml(source = "kernels.cpp"
entry = "scale<half>"
blocks = 8
reference = "x * factor"
arguments = [
  { name = "x", input = "f16" },
  { name = "y", output = "f16" },
  { name = "n", value = "size(x)" },
  { name = "factor", value = 3 },
]
)toml";

struct operator_files : scratch_directory {
  operator_files() { shell("cp -r " + shell_word(ULPGATE_SOURCE_DIR) + "/docs/examples/operators/* ."); }

  command_result kernel(const std::string& words) const { return shell("ulpgate kernel " + words); }

  command_result scale_with(const std::string& right, const std::string& wrong, const std::string& options = "") const {
    std::string text = bare_scale;
    write("bare/ulpgate.toml", text.replace(text.find(right), right.size(), wrong));
    return kernel("bare " + options);
  }

  std::string settings_of(const std::string& text, std::size_t which = 0) const {
    write("ulpgate.toml", text);
    std::string all;
    const std::vector<operator_case> cases =
        read_cases(path(""), {"range", "shape", "attr", "max-ulp", "auto-sync", "define"});
    for (const setting& each : cases.at(which).settings) all += fmt::format("{} {};", each.option, each.value);
    return all;
  }

  std::vector<cell> cells() const { return read_results(path("ulpgate-report")).cells; }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(settings, operator_files)

BOOST_AUTO_TEST_CASE(values_are_read_as_people_write_them) {
  BOOST_TEST(settings_of("range = [-1, 2.5]\nshape = [[8, 64], '3x4', 7]") ==
             "range -1,2.5;shape 8,64;shape 3x4;shape 7;");
  BOOST_TEST(settings_of("\xef\xbb\xbfmax_ulp = 2\r\nauto-sync = false\r\n") == "auto-sync off;max-ulp 2;");
  BOOST_TEST(settings_of("attr = { axes = [0, 1], keep = true }") == "attr axes=0,1;attr keep=true;");
  const std::string cases =
      "attr = { a = 1, b = 2 }\ndefine = ['A', 'B=1']\n[case.z]\n[case.y]\nattr.b = 3\ndefine = 'B=2'";
  BOOST_TEST(settings_of(cases, 0) == "attr a=1;attr b=2;define A;define B=1;");
  BOOST_TEST(settings_of(cases, 1) == "attr a=1;define A;attr b=3;define B=2;");
}

BOOST_AUTO_TEST_CASE(a_mistake_in_the_file_names_its_line) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"\nmax_upl = 1", ":2: unknown key 'max_upl'; did you mean 'max-ulp'?"},
      {"[case.a]\nshpae = 1", ":2: unknown key 'shpae'; did you mean 'shape'?"},
      {"[cases.a]", "did you mean 'case'?"},
      {"shape = []", "'shape' is empty"},
      {"max_ulp = 1\nmax-ulp = 2", "is given twice"},
      {"entry = 'f'", "which also needs 'source'"},
      {"range = [", "ulpgate.toml:1:"}};
  for (const auto& mistake : mistakes)
    BOOST_TEST(mentions(failure_of([&] { settings_of(mistake.first); }), {mistake.second}));
}

BOOST_AUTO_TEST_CASE(the_command_line_overrides_the_file) {
  write("add_scaled/ulpgate.toml",
        "reference = 'x + alpha * y'\ndtype = 'f32'\nrange = [-9, 9]\nattr.alpha = 2\nflush = false\n");
  BOOST_TEST(ends_with(kernel("add_scaled"), 0));
  BOOST_TEST(cells().at(0).key.variant == "alpha=2");
  BOOST_TEST(ends_with(kernel("add_scaled --attr alpha=3 --dtype f16 --reference 'x + 2 * y'"), 1));
  BOOST_TEST((cells().size() == 1 && cells()[0].key.text() == "add_scaled f16 (alpha=3) on 2201"));
  BOOST_TEST(ends_with(shell(cells()[0].record.value().smallest_failure.value().command), 1, {"up to 1 element;"}));
  write("add_scaled/ulpgate.toml", "depth = 'deep'");
  BOOST_TEST(ends_with(kernel("add_scaled"), 2, {"add_scaled/ulpgate.toml: ", "deep"}));
}

BOOST_AUTO_TEST_CASE(many_directories_get_one_report_and_one_verdict) {
  write("silu/ulpgate.toml", "reference = 'x / (1 + exp(-x))'\ndtype = 'f16'\narch = 2201\ncontract = 'own.toml'\n");
  write("silu/own.toml", "[[limit]]\nop = 'silu'\nmax_ulp = 0.501\nreason = 'One cast.'\n");
  write("add_scaled/ulpgate.toml",
        "reference = 'x + alpha * y'\ndtype = 'f32'\nrange = [-9, 9]\n[case.wide]\nshape = 5000\n[case.short]\nshape = "
        "9\n");
  BOOST_TEST(
      ends_with(kernel("silu add_scaled"), 0, {"add_scaled, case short:", "within the contract", "PASS: 3 cells"}));
  BOOST_TEST((cells().size() == 3 && cells()[1].key.variant == "wide"));
  BOOST_TEST(ends_with(kernel("silu add_scaled --max-ulp 0.1"), 1, {"FAIL: "}));
  BOOST_TEST(ends_with(kernel("silu rms_norm"), 2,
                       {"rms_norm was not measured: give a --reference", "FAIL: 1 failure among 1 cell"}));
  BOOST_TEST(ends_with(kernel("add_scaled --case shrot"), 2, {"did you mean 'short'?"}));
  BOOST_TEST(ends_with(kernel("silu silu"), 2, {"both give the cell"}));
}

BOOST_AUTO_TEST_CASE(nested_sources_and_the_repositorys_headers_are_found) {
  shell(
      "mkdir -p repo/common/inc repo/math/twice/op_host/silu repo/math/twice/op_kernel/silu && cp "
      "silu/op_kernel/silu.cpp repo/math/twice/op_kernel/silu && "
      "sed 's|../op_kernel/||' silu/op_host/silu.cpp > repo/math/twice/op_host/silu/silu.cpp && cp "
      "silu/op_kernel/silu_tiling.h repo/common/inc");
  BOOST_TEST(
      ends_with(kernel("repo/math/twice --reference 'x / (1 + exp(-x))' --dtype f16 --arch 2201 --shape 64"), 0));
}

BOOST_AUTO_TEST_CASE(a_bare_kernel_gets_the_same_inputs_and_checks) {
  BOOST_TEST(ends_with(scale_with("", ""), 0, {"exhaustive  65,536", "Covered: ranks 1 to 5"}));
  BOOST_TEST(ends_with(kernel("bare --attr factor=0.5 --max-ulp 0.5"), 0));
  BOOST_TEST(ends_with(scale_with("size(x)", "size(x) / 16 * 16"), 1, {"never written"}));
  BOOST_TEST(ends_with(scale_with("size(x)\" },", "size(x) / 16384 * 16384\" },", "--shape 16384"), 0));
  BOOST_TEST(
      ends_with(scale_with("blocks = 8", "blocks = 'cores'\nrequires = 'size(x) % 16384 == 0'"), 0, {"exhaustive"}));
  BOOST_TEST(ends_with(scale_with("size(x)", "size(x) + 64"), 3, {"kernels.cpp:", "out of bounds"}));
}

BOOST_AUTO_TEST_CASE(a_struct_of_values_a_workspace_and_an_input_that_is_overwritten) {
  write("bare/own.cpp", R"(#include "kernels.cpp"
struct Plan { uint16_t count; half factor; };
__global__ __aicore__ void through(GM_ADDR x, GM_ADDR work, GM_ADDR plan) {
  GET_TILING_DATA_WITH_STRUCT(Plan, own, plan);
  scale<half>(x, work, own.count, static_cast<float>(own.factor));
  scale<half>(work, x, own.count, 1);
})");
  const auto with_workspace = [&](const std::string& bytes) {
    write("bare/ulpgate.toml",
          "source = 'own.cpp'\nentry = 'through'\nblocks = 1\nreference = '-2 * x'\nshape = 1000\narguments = [{ name "
          "= 'x', input = 'f16', output = true },\n{ name = 'work', workspace = '" +
              bytes + "' },\n{ name = 'plan', tiling = 'Plan', fields = { count = 'size(x)', factor = -2.0 } }]");
    return kernel("bare");
  };
  BOOST_TEST(ends_with(with_workspace("bytes(x)"), 0));
  BOOST_TEST(ends_with(with_workspace("size(x)"), 3, {"which is the workspace"}));
}

BOOST_AUTO_TEST_CASE(an_input_gets_the_shape_that_is_stated_for_it) {
  write("bare/own.cpp",
        "#include \"kernels.cpp\"\n__global__ __aicore__ void second(GM_ADDR, GM_ADDR w, GM_ADDR y, int n) { "
        "scale<float>(w, y, n, 2); }");
  write("bare/twice.py", "def f(x, w):\n  assert w.shape == (3, (x.size + 1) // 2)\n  return 2 * w\n");
  write("bare/ulpgate.toml", R"toml(source = 'own.cpp'
entry = 'second'
blocks = 2
reference = 'twice.py'
arguments = [{ name = 'x', input = 'f32' }, { name = 'w', input = 'f32', shape = [3, 'ceil_div(size(x), 2)'] },
             { name = 'y', output = 'f32', shape = 'w' }, { name = 'n', value = 'size(y)' }])toml");
  const command_result found = kernel("bare");
  BOOST_TEST((ends_with(found, 0) && !mentions(found.output, {"refuse"})), found.output);
}

BOOST_AUTO_TEST_CASE(a_description_that_does_not_fit_its_kernel) {
  const std::array<const char*, 3> mistakes[] = {
      {"size(x)", "sise(x)", "ulpgate.toml:8: unknown name 'sise'; did you mean 'size'?"},
      {"size(x)", "n + 1", "'n' depends on itself"},
      {"scale<half>", "scael<half>", "has no __global__ function scael"},
      {"scale<half>", "scale", "the entry needs arguments for <typename T>"},
      {"  { name = \"n\", value = \"size(x)\" },\n", "", "it lists 3 arguments, and scale takes 4"},
      {"output", "ouput", "did you mean 'output'?"},
      {"\"f16\"", "\"f17\"", "'f17' is not a type"},
      {"kernels.cpp", "lost.cpp", "there is no file"}};
  for (const auto& [right, wrong, message] : mistakes) BOOST_TEST(ends_with(scale_with(right, wrong), 2, {message}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
