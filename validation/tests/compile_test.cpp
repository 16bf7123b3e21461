// What must not compile, and what must, with the compiler that built the tests.
#include <fmt/format.h>

#include "validation/report/text.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

struct compiler : scratch_directory {
  // `body` sees tensors of several types. It is compiled as C++17.
  command_result compile(int arch, const std::string& body, const std::string& before = "") const {
    write("kernel.cpp", fmt::format(R"(#include "kernel_operator.h"
using namespace AscendC;
{}
void kernel(LocalTensor<half> h, LocalTensor<float> f, LocalTensor<bfloat16_t> b, LocalTensor<int8_t> i8, LocalTensor<int64_t> i64,
            LocalTensor<complex32> c, WelfordFinalizePara& para, uint64_t bits[]) {{ {}; }})",
                                    before, body));
    return shell(fmt::format("{0} -std=c++17 -fsyntax-only -D__NPU_ARCH__={1} -I{2} -I{2}/impl/include kernel.cpp",
                             shell_word(ULPGATE_COMPILER), arch, shell_word(ULPGATE_SOURCE_DIR)));
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(compiling, compiler)

BOOST_AUTO_TEST_CASE(what_a_chip_lacks_is_an_error_that_names_op_type_and_architecture) {
  const std::string configs =
      "constexpr ExpConfig e{ExpAlgo::PRECISION_1ULP_FTZ_FALSE}; constexpr SqrtConfig s{SqrtAlgo::FAST_INVERSE};"
      "constexpr ReciprocalConfig r{ReciprocalAlgo::PRECISION_1ULP_FTZ_FALSE};";
  BOOST_TEST(ends_with(
      compile(2201, "Add(b, b, b, 8); Neg(f, f, 8); Clamp(f, f, 0.0F, 1.0F, 8); Exp<float, e>(f, f, 8); Abs(h, c, 8)",
              configs),
      1,
      {"Add of bfloat16_t is not available on architecture 2201", "Neg of float is not", "Clamp of float is not",
       "Exp of float with this Config is not", "Abs of complex32 is not"}));
  BOOST_TEST(ends_with(
      compile(3510,
              "Exp(b, b, 8); Abs(i8, i8, bits, 1, {}); Relu(i64, i64, 8, 1, {}); Sqrt<half, s>(h, h, "
              "8); Clamp(f, f, 0, 1, 8)",
              configs),
      1,
      {"Exp of bfloat16_t is not available on architecture 3510", "Abs of int8_t with this mask is not",
       "Relu of int64_t with this mask is not", "Sqrt of half with this Config is not", "exactly the element type"}));
  BOOST_TEST(ends_with(compile(5102, "Reciprocal<half, r>(h, h, 8)", configs), 1,
                       {"Reciprocal of half with this Config is not available on architecture 5102"}));
  // The vendor's headers compile the first two, and do nothing.
  BOOST_TEST(
      ends_with(compile(3102, "Trunc(f, f); WelfordFinalize(f, f, f, f, para); Cast(f, b, RoundMode::CAST_NONE, 8)"), 1,
                {"Trunc of float is not available on architecture 3102", "WelfordFinalize of float is not",
                 "Cast from bfloat16_t"}));
  BOOST_TEST(ends_with(compile(2002,
                               "SyncAll(); SetSaturationFlag<SaturationMode::FLOAT>(true); uint64_t n;"
                               "GatherMask(f, f, i8, false, 0, {}, n); TQue<TPosition::VECIN, 0>().DeQue<float>()"),
                       1,
                       {"SyncAll without workspaces is not", "SetSaturationFlag in this mode is not",
                        "the pattern of GatherMask", "a queue of depth 0"}));
  // Each chip's source asserts on these. Kirin's has GetCmpMask all the same, and that of 5102 sums a repeat of
  // int32_t.
  const std::string into_register = "Compare(f, f, CMPMODE::EQ, bits, {});";
  BOOST_TEST(ends_with(compile(3102, into_register + "GetCmpMask(i8); Compares(i8, f, 0.0F, CMPMODE::EQ, 64)"), 1,
                       {"Compare of float into the register is not", "GetCmpMask is not", "Compares of float is not"}));
  BOOST_TEST(ends_with(compile(3003, into_register), 1, {"Compare of float into the register is not"}));
  BOOST_TEST(ends_with(compile(3113, "GetCmpMask(i8); Compares(i8, f, 0.0F, CMPMODE::EQ, 64)"), 0));
  const std::string integers = "LocalTensor<int32_t> i;";
  BOOST_TEST(ends_with(compile(5102, "ReduceSum(i, i, i, 8)", integers), 1, {"ReduceSum of int32_t is not"}));
  BOOST_TEST(ends_with(compile(5102, "WholeReduceSum(i, i, 8, 1, 1, 1, 8)", integers), 0));
  BOOST_TEST(ends_with(compile(3510, "ReduceSum(i, i, i, 8)", integers), 0));
  BOOST_TEST(ends_with(compile(1234, ""), 1, {"__NPU_ARCH__ must be"}));
}

BOOST_AUTO_TEST_CASE(the_old_name_of_3510_and_the_names_that_kernels_use_themselves) {
  const std::string own_names = R"(constexpr int BLOCK_SIZE = 32; int AlignUp(int); int CeilDiv(int, int);
extern "C" __global__ __aicore__ void exp(GM_ADDR x) {}
extern "C" __global__ __aicore__ void div(GM_ADDR x) {}
constexpr RsqrtConfig q{RsqrtAlgo::FAST_INVERSE};)";
  BOOST_TEST(ends_with(compile(3101,
                               "Neg(i64, i64, 8); Abs(h, c, 8); Rsqrt<float, true, q>(f, f, bits, 1, {}); Trunc<half, "
                               "false>(h, h, BLOCK_SIZE)",
                               own_names),
                       0));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
