// How `ulpgate kernel` builds, loads and chooses: one small operator, which macros turn into each case.
#include <fmt/format.h>

#include "validation/operator/process/error_kind.h"
#include "validation/report/text.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

// The operator doubles eight floats. ACT names a place, and what the code does there comes from the environment, so
// that one build serves many cases.
constexpr const char* actions = R"(#include <unistd.h>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
inline bool asked(const std::string& place, const char* action) { return getenv("ACT") && getenv("ACT") == place + action; }
#define ACT(place)                                                     \
  if (asked(place, ":exit")) std::exit(0);                             \
  if (asked(place, ":throw")) throw std::invalid_argument("bad \xff"); \
  if (asked(place, ":throw7")) throw 7;                                \
  if (asked(place, ":crash")) *static_cast<volatile int*>(nullptr) = 1; \
  while (asked(place, ":sleep")) usleep(1000);                         \
  if (asked(place, ":nap")) usleep(60000);                             \
  if (asked("", "print")) std::puts("noise"), std::fflush(stdout)
)";

constexpr const char* host = R"(#include "actions.h"
struct Noisy { Noisy() { ACT("static"); } ~Noisy() { ACT("end"); } } noisy;
struct Info {};
static ge::graphStatus Parse(gert::TilingParseContext*) { ACT("parse"); return ge::GRAPH_SUCCESS; }
static ge::graphStatus Tile(gert::TilingContext* context) { ACT("tiling"); return context->SetBlockDim(1); }
IMPL_OP_OPTILING(Twice).Tiling(Tile).TilingParse<Info>(Parse);
struct Twice : ops::OpDef {
  explicit Twice(const char* name) : OpDef(name) {
    ACT("definition");
    Input("n").DataType({ge::DT_INT32});
    Input("x").DataType({ge::DT_FLOAT});
    Output("y").DataType({ge::DT_FLOAT});
    AICore().AddConfig("ascend910b");
    if (!asked("", "more")) return;
    Input("n").DataType({ge::DT_INT32, ge::DT_INT4, ge::DT_INT32}).Format({ge::FORMAT_ND, ge::FORMAT_ND, ge::FORMAT_NCHW});
    AICore().AddConfig("ascend777").AddConfig("ascend910_93", ops::OpAICoreConfig().ExtendCfgInfo("opFile.value", "other"));
  }
};
OP_ADD(Twice);
static ge::graphStatus Infer(gert::InferShapeContext*) { return unlikely(false); }
static ge::graphStatus Infer(gert::InferDataTypeContext*) { return ge::GRAPH_SUCCESS; }
IMPL_OP_INFERSHAPE(Twice).InferShape(Infer).InferDataType(Infer);
)";

constexpr const char* device = R"(#include "kernel_operator.h"
#include "actions.h"
#include <cmath>
#include "step.h"
extern "C" __global__ __aicore__ void twice(GM_ADDR n, GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  ACT("kernel");
  AscendC::TPipe pipe;
  AscendC::TBuf<> buffer;
  pipe.InitBuffer(buffer, AscendC::ONE_BLK_SIZE);
  auto values = buffer.Get<float>();
  for (int at = 0; at < 8; ++at) values.SetValue(at, reinterpret_cast<float*>(x)[at]);
  STEP;
  for (int at = 0; at < 8; ++at) reinterpret_cast<float*>(y)[at] = values.GetValue(at);
}
)";

std::string step_by(int factor) { return fmt::format("#define STEP AscendC::Muls(values, values, {}, 8)\n", factor); }

struct twice : scratch_directory {
  twice() {
    write("op/op_host/actions.h", actions);
    write("op/op_host/twice.cpp", host);
    write("op/op_kernel/twice.cpp", device);
    write("second/step.h", step_by(2));
    shell("mkdir first");
  }

  command_result run(const std::string& environment, const std::string& options = "") const {
    return shell(
        environment +
        " ulpgate kernel op --reference '2 * x' --value n=1 --range -1,1 --shape 8 --shape y=8 -I first -I second " +
        options);
  }

  void replace(const std::string& file, const std::string& from, const std::string& to) const {
    std::string text = read(file);
    write(file, text.replace(text.find(from), from.size(), to));
  }
};

BOOST_FIXTURE_TEST_SUITE(toolchain, twice)

BOOST_AUTO_TEST_CASE(whatever_ends_the_operators_code_is_a_fault) {
  const std::pair<const char*, std::vector<std::string>> cases[] = {
      {"static:exit", {"twice.cpp:2: ", "static constructor in op_host/ called exit(0)"}},
      {"static:throw", {"static constructor in op_host/ threw an exception: bad"}},
      {"static:sleep", {"twice.cpp:2: ", "hangs: it was still waiting after 0.2 s"}},
      {"definition:crash", {"twice.cpp:9: the definition", "crashed"}},
      {"parse:exit", {"TilingParse called exit(0)", "--shape"}},
      {"tiling:throw", {"the tiling function threw an exception: bad", "--shape"}},
      {"kernel:throw", {"the kernel threw an exception: bad", "(block 0)", "tiling key 0"}},
      {"kernel:throw7", {"the kernel threw an exception that is not"}},
      {"kernel:sleep", {"twice.cpp:6: the kernel hangs", "tiling key 0"}}};
  for (const auto& [action, phrases] : cases)
    BOOST_TEST(ends_with(run(std::string("ACT=") + action, "--timeout 0.2"), 3, phrases), action);
  // Each call has the whole time.
  BOOST_TEST(ends_with(run("ACT=definition:nap", "--timeout 0.2"), 0));
  BOOST_TEST(ends_with(run("ACT=definition:exit", "--debug"), 3, {"called exit(0)"}));
  // Nor does a static destructor replace the status.
  BOOST_TEST(ends_with(run("ACT=end:exit", "--debug --dtype f16"), 2));
  for (const std::string mode : {"", "--debug"}) {
    BOOST_TEST(ends_with(run("ACT=print", mode + " --json >out.json"), 0));
    BOOST_TEST(read_results(path("out.json")).cells.size() == 1);
  }
}

BOOST_AUTO_TEST_CASE(errors_keep_their_kind) {
  for (const error_kind kind :
       {error_kind::usage, error_kind::kernel_fault, error_kind::unsupported, error_kind::internal})
    BOOST_CHECK_EXCEPTION(throw_error(kind, "cause"), std::exception,
                          [&](const std::exception& error) { return kind_of(error) == kind; });
  BOOST_TEST(
      (kind_of(std::bad_alloc()) == error_kind::internal && kind_of(std::out_of_range("")) == error_kind::internal));
  BOOST_TEST((kind_of(std::filesystem::filesystem_error("", {})) == error_kind::usage));
}

BOOST_AUTO_TEST_CASE(a_build_is_kept_until_another_header_would_be_found) {
  write("cxx",
        fmt::format("case \"$*\" in *-MF*) echo built >>log; esac; exec {} \"$@\"\n", shell_word(ULPGATE_COMPILER)));
  const std::string logged = "CXX='sh cxx' CPLUS_INCLUDE_PATH=system";
  BOOST_TEST(ends_with(run(logged), 0));
  const std::string builds = read("log");
  write("op/op_kernel/unused.h", "");
  BOOST_TEST(ends_with(run(logged), 0));
  BOOST_TEST(read("log") == builds);

  write("first/step.h", "#if __has_include(<later.h>)\n#include <later.h>\n#else\n" + step_by(3) + "#endif\n");
  BOOST_TEST(ends_with(run(logged), 1));
  write("system/later.h", step_by(2));
  BOOST_TEST(ends_with(run(logged), 0));
  write("system/later.h", step_by(3));
  BOOST_TEST(ends_with(run(logged), 1));
}

BOOST_AUTO_TEST_CASE(a_macro_may_name_the_header) {
  write("second/step.h", "#define NAME <named.h>\n#include NAME\n");
  write("second/named.h", step_by(3));
  BOOST_TEST(ends_with(run(""), 1));
  write("first/named.h", "#define HAS(name) __has_include(name)\n#if HAS(<third.h>)\n" + step_by(3) + "#else\n" +
                             step_by(2) + "#endif\n");
  BOOST_TEST(ends_with(run(""), 0));
  write("first/third.h", "");
  BOOST_TEST(ends_with(run(""), 1));
}

BOOST_AUTO_TEST_CASE(names_that_the_host_has_too_and_lookup_by_arguments) {
  replace("op/op_kernel/twice.cpp", "void twice", "void tanh");
  write("second/step.h",
        "#define STEP Muls<float>(values, values, getpagesize(), 8)\n"
        "[[gnu::noinline]] int getpagesize() noexcept { volatile int two = 2; return two; }\n");
  replace("op/op_kernel/twice.cpp", "#include \"actions.h\"",
          "#pragma GCC visibility push(default)\n#include \"actions.h\"");
  BOOST_TEST(ends_with(run(""), 0));
}

BOOST_AUTO_TEST_CASE(a_missing_constant_is_the_vendors_or_the_authors) {
  write("op/op_kernel/impl/builds-1/own.h", "\nconstexpr int size = TOTAL_L0C_SIZE;\n");
  write("second/step.h", "#include \"impl/builds-1/own.h\"\n" + step_by(2));
  BOOST_TEST(ends_with(run(""), 4, {"TOTAL_L0C_SIZE (own.h:2)"}));
  replace("op/op_kernel/impl/builds-1/own.h", "TOTAL_L0C_SIZE", "TILE_SIZE");
  BOOST_TEST(ends_with(run(""), 2, {"own.h:2", "TILE_SIZE"}));
}

BOOST_AUTO_TEST_CASE(a_host_source_is_left_out_for_what_it_holds_and_never_unsaid) {
  const std::string inference =
      "ge::graphStatus Infer(gert::InferShapeContext* context) { return context->Unheard(); }\n";
  write("op/op_host/shapes.cpp", "// It has no OP_ADD.\n" + inference);
  write("op/op_host/aclnn_twice.cpp", "#error\n");
  write("op/op_host/extra/helper.cpp", "#error\n");
  shell("echo '// opdev/' >>op/op_host/twice.cpp; mv op/op_host/twice.cpp op/op_host/aclnn_infer_def.cpp");
  BOOST_TEST(ends_with(run(""), 0, {"shapes.cpp was left out", "Unheard", "aclnn_twice.cpp, extra/helper.cpp"}));
  write("op/op_host/twice_infershape.cpp",
        "int Infer(gert::InferShapeContext* context) { return contxet != nullptr; }\n");
  BOOST_TEST(ends_with(run(""), 2, {"twice_infershape.cpp:1", "contxet"}));
  write("op/op_host/twice_infershape.cpp", inference + "int Tile(gert::TilingContext*);\n");
  BOOST_TEST(ends_with(run(""), 4, {"twice_infershape.cpp", "Unheard"}));
}

BOOST_AUTO_TEST_CASE(every_request_is_met_or_refused) {
  BOOST_TEST(ends_with(run("", "--dtype i32,f16"), 2, {"nothing matches --dtype f16"}));
  BOOST_TEST(ends_with(run("", "--variant default,fast"), 2, {"nothing matches --variant fast"}));
  BOOST_TEST(ends_with(run("", "--op twice,thrice"), 2, {"--op takes one"}));
  BOOST_TEST(ends_with(run("", "--arch ascend910b1,ascend910b3"), 2, {"both architecture 2201"}));
  std::string shape = "--shape x=";
  for (int axis = 0; axis < 25; ++axis) shape += "1x";
  BOOST_TEST(ends_with(run("", shape + "8"), 2, {"26 axes"}));
  BOOST_TEST(ends_with(run("ACT=more", "--dtype i32,int4"), 4, {"--dtype int4", "DT_INT4"}));
  BOOST_TEST(ends_with(run("ACT=more"), 0,
                       {"int4 on 2201", "on ascend777", "--arch ascend910_93", "i32 in its other formats"}));

  // The file is x's, since n has its value.
  write_values("x_f32.bin", dtype::f32, {1, 2, 3, 4, 5, 6, 7, 8});
  BOOST_TEST(ends_with(
      shell("ulpgate kernel op -I first -I second --reference '2 * x' --value n=1 --input x_f32.bin --shape y=8"), 0));
}

BOOST_AUTO_TEST_CASE(each_chip_runs_its_own_folder_with_the_given_values) {
  write("op/op_kernel/arch35/twice.cpp", std::string("#define FACTOR *reinterpret_cast<int*>(n)\n") + device);
  write("second/step.h",
        "#ifndef FACTOR\n#define FACTOR 2\n#endif\n#define STEP AscendC::Muls(values, values, FACTOR, 8)\n");
  BOOST_TEST(ends_with(run("", "--arch 2201"), 0));
  BOOST_TEST(ends_with(run("", "--arch 3510"), 1));
  BOOST_TEST(ends_with(shell("ulpgate kernel op --reference '5 * x' --value n=5 --range -1,1 --shape 8 --shape y=8 "
                             "-I second --arch 3510"),
                       0));
}

BOOST_AUTO_TEST_CASE(tiling_sees_what_tiling_parse_found) {
  replace("op/op_host/twice.cpp", "struct Info {};", "struct Info { int blocks = 0; };");
  replace("op/op_host/twice.cpp", "TilingParseContext*) {",
          "TilingParseContext* context) { context->GetCompiledInfo<Info>()->blocks = 3;");
  replace("op/op_host/twice.cpp", "SetBlockDim(1)", "SetBlockDim(context->GetCompileInfo<Info>()->blocks)");
  BOOST_TEST(ends_with(run(""), 0));
  BOOST_TEST(read_results(path("ulpgate-report")).cells.at(0).record.value().most_blocks == 3);
}

BOOST_AUTO_TEST_CASE(a_short_dump_is_not_taken_for_padded_inputs) {
  write_values("long.bin", dtype::f16, std::vector<double>(64));
  write_values("short.bin", dtype::f16, std::vector<double>(49));
  write_values("stated__shape_49.bin", dtype::f16, std::vector<double>(49));
  const auto check = [&](const std::string& files) { return shell("ulpgate check --op abs --dtype f16 " + files); };
  for (const char* files : {"--input long.bin --actual short.bin", "--input long.bin --actual stated__shape_49.bin",
                            "--input short.bin --actual long.bin"}) {
    BOOST_TEST(ends_with(check(files), 2, {"long.bin has 64 values", "--shape 49"}));
    BOOST_TEST(ends_with(check(files + std::string(" --shape 49")), 0));
  }
  BOOST_TEST(ends_with(check("--input stated__shape_49.bin --actual long.bin"), 0));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace ulpgate::test
