// What a launch is seen to do, and which cells may share a sweep because they do the same.
#define __NPU_ARCH__ 2201
#include <boost/test/unit_test.hpp>

#include "impl/core/core.h"
#include "validation/suite/op_builder.h"
#include "validation/suite/suite.h"
#include "validation/tests/support.h"

// A kernel may define a constant that the vendor has too, and one that the vendor has only for later chips.
namespace AscendC {
constexpr int PAD_SIZE = 7;
}
constexpr int ONE_BLOCK_SIZE = 64;

namespace ulpgate::test {
namespace {

using namespace AscendC;

static_assert(AscendC::PAD_SIZE == 7 && ONE_BLOCK_SIZE == 64 && TMP_UB_OFFSET == 184 * 1024);

template <class T>
LocalTensor<T> tensor_of(T value) {
  const LocalTensor<T> values(reserve_buffer({"InitBuffer", call_site::here()}, TPosition::VECCALC, 512));
  for (std::uint32_t at = 0; at < values.GetSize(); ++at) values.SetValue(at, value);
  return values;
}

instruction_trace trace_of(const std::function<void()>& kernel, launch_options options = {}) {
  instruction_trace trace;
  options.trace = &trace;
  launch(2, kernel, options);
  return trace;
}

bool computes_in(dtype type, const std::function<void()>& kernel) {
  return std::ranges::any_of(trace_of(kernel).steps,
                             [&](const instruction& step) { return is_arithmetic(step.code) && step.type == type; });
}

template <class Call>
plan_identity identity_of(Call call) {
  plan_list plans;
  add_cells<api::Mul, [](dtype type) { return type == dtype::f32; }>(plans, {"f", {"x"}, "x"}, {}, call);
  return describe(plans.at(0), true).identity;
}

BOOST_AUTO_TEST_SUITE(traces)

BOOST_AUTO_TEST_CASE(biased_narrowing_casts_are_listed_and_can_be_undone) {
  constexpr call_site site{"kernel.cpp", 10};
  constexpr call_site elsewhere{"other.h", 10};
  std::array<float, 3> results{};
  const auto kernel = [&] {
    const auto x = tensor_of(1.0001F);
    const auto y = tensor_of<half>(0);
    const auto whole = tensor_of(0.0F);
    Cast(y, x, RoundMode::CAST_CEIL, 16, site);
    Cast(y[16], x, RoundMode::CAST_CEIL, 16, elsewhere);
    Cast(whole, x, RoundMode::CAST_CEIL, 16, site);
    results = {y.GetValue(0), y.GetValue(16), whole.GetValue(0)};
    Cast(y, x, RoundMode::CAST_RINT, 16);
    Cast(y, x, RoundMode::CAST_ODD, 16);
    Cast(tensor_of(0), x, RoundMode::CAST_FLOOR, 16);
    Cast(whole, tensor_of(3), RoundMode::CAST_TRUNC, 16, site);
    Erf(y, tensor_of<half>(1), 16);  // It narrows with CAST_ROUND.
  };
  const std::vector<narrowing_cast> expected{
      {site, rounding::up}, {elsewhere, rounding::up}, {site, rounding::toward_zero}};
  BOOST_TEST((trace_of(kernel, {.threads = 1}).narrowing_casts == expected));
  BOOST_TEST((results == std::array{1 + 0x1p-10F, 1 + 0x1p-10F, 2.0F}));
  const std::string copy = site.file;
  trace_of(kernel, {.threads = 1, .nearest_cast_at = call_site{copy.c_str(), site.line}});
  BOOST_TEST((results == std::array{1.0F, 1 + 0x1p-10F, 2.0F}));
}

BOOST_AUTO_TEST_CASE(arithmetic_shows_with_its_type) {
  const auto halves = [] { return tensor_of<half>(1); };
  const global_buffer<half> sum(16);
  BOOST_TEST(computes_in(dtype::f16, [&] {
    GlobalTensor<half> to;
    to.SetGlobalBuffer(sum.data());
    SetAtomicAdd<half>();
    DataCopy(to, halves(), 16);
  }));
  BOOST_TEST(computes_in(dtype::f16, [&] { ReduceSum(halves(), halves(), halves(), 16); }));
  BOOST_TEST(computes_in(dtype::f16, [&] { CreateVecIndex(halves(), half(1), 4); }));
  BOOST_TEST(computes_in(dtype::f16, [&] { Sigmoid(halves(), halves(), 16); }));
  BOOST_TEST(computes_in(dtype::f32, [&] { Tanh(halves(), halves(), 16); }));
  BOOST_TEST(!computes_in(dtype::f16, [&] {
    Tanh(halves(), halves(), 16);
    ReduceMax(halves(), halves(), halves(), 16);
    Abs(halves(), halves(), 16);
  }));
}

BOOST_AUTO_TEST_CASE(a_chip_has_its_own_padding_and_each_file_its_overruns) {
  const global_buffer<float> y(16);
  const auto overrun = [&](int offset, call_site site) {
    GlobalTensor<float> to;
    to.SetGlobalBuffer(y.data());
    DataCopy(to[offset], tensor_of(1.0F), 8, site);
  };
  const auto in_two_files = [&] {
    overrun(16, {"a.h", 5});
    overrun(9, {"b.h", 5});
  };
  BOOST_TEST(trace_of(in_two_files, {.threads = 1}).overruns.size() == 2);
  BOOST_TEST(mentions(failure_of([&] { launch(1, [&] { overrun(17, {"a.h", 5}); }); }), {"4 bytes past"}));
  BOOST_TEST(mentions(failure_of([&] { launch_on(3510, 1, [&] { overrun(9, {"a.h", 5}); }, {}); }), {"4 bytes past"}));
}

BOOST_AUTO_TEST_CASE(a_fault_names_a_multiply_add_and_its_operand_as_they_were_written) {
  const auto fault =
      failure_of([] { launch(1, [] { FusedMulAddRelu(tensor_of(1.0F), tensor_of(1.0F), tensor_of(1.0F)[1], 8); }); });
  BOOST_TEST(mentions(fault, {": FusedMulAddRelu: src1 must be aligned"}));
}

BOOST_AUTO_TEST_CASE(a_sweep_is_shared_only_by_equal_sequences) {
  const auto scaled = []<int Factor, int Times, bool Swapped>() {
    return identity_of([](const auto& t) {
      for (int time = 0; time < Times; ++time) Muls(t.dst, time == 0 ? t.x : t.dst, Factor, t.count);
      Sub(t.dst, Swapped ? t.x : t.dst, Swapped ? t.dst : t.x, t.count);
    });
  };
  const plan_identity first = scaled.operator()<3, 1, false>();
  BOOST_TEST((first == identity_of([](const auto& t) {
                Muls(t.dst, t.x, 3, t.count);
                Sub(t.dst, t.dst, t.x, t.count);
              })));
  BOOST_TEST((first != scaled.operator()<5, 1, false>()));
  BOOST_TEST((first != scaled.operator()<3, 2, false>()));
  BOOST_TEST((first != scaled.operator()<3, 1, true>()));

  const auto of_cell = [](const char* op, const char* variant, const char* arch) {
    return describe(*plans_matching({{op}, {variant}, {"f32"}, {arch}}).at(0), true).identity;
  };
  BOOST_TEST((of_cell("tanh", "default", "2002") == of_cell("tanh", "default", "2201")));
  BOOST_TEST((of_cell("ln", "log", "2201") == of_cell("ln", "default", "1001")));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace ulpgate::test
