// What each vector function computes, against plain loops that follow the vendor's pages. Compiled for 2201 and 3510.
// The values are small whole numbers, so that the expected results are exact.
#include <cmath>

#include "validation/tests/kernel_support.h"

namespace ulpgate::test {
namespace {

double a_at(int at) { return at * 7 % 23 - 11; }
double b_at(int at) { return at * 5 % 13 - 6; }
double c_at(int at) { return at % 9 - 4; }

// The three forms of `call` give `expected` in their lanes, and leave the others as they were.
template <class T, class Strides, class Call>
void check_forms(const char* name, Call call, const std::function<double(double a, double b, double c)>& expected) {
  static constexpr int lanes = 256 / sizeof(T);
  on_core([&](TPipe& pipe) {
    const auto a = tabulated<T>(pipe, 2 * lanes, a_at);
    const auto b = tabulated<T>(pipe, 2 * lanes, b_at);
    const auto check = [&](const auto& is_active, const auto&... form) {
      const auto dst = tabulated<T>(pipe, 2 * lanes, c_at);
      call(dst, a, b, form...);
      BOOST_TEST(holds(dst, 2 * lanes,
                       [&](int at) { return is_active(at) ? expected(a_at(at), b_at(at), c_at(at)) : c_at(at); }),
                 name);
    };
    const std::uint64_t odd_lanes[] = {0xaaaaaaaaaaaaaaaa, 0};
    check([](int at) { return at < lanes + 3; }, lanes + 3);
    check([](int at) { return at % lanes < 19; }, std::uint64_t{19}, 2, Strides{});
    check([](int at) { return at % lanes < 64 && at % 2 == 1; }, odd_lanes, 2, Strides{});
  });
}

#define ULPGATE_UNWRAP(...) __VA_ARGS__
#define ULPGATE_CHECK_FORMS(T, Strides, name, operands, expected)                                     \
  check_forms<T, Strides>(                                                                            \
      #name,                                                                                          \
      [](const auto& dst, const auto& x, [[maybe_unused]] const auto& y, const auto&... form) {       \
        name(dst, ULPGATE_UNWRAP operands, form...);                                                  \
      },                                                                                              \
      []([[maybe_unused]] double a, [[maybe_unused]] double b, [[maybe_unused]] double c) -> double { \
        return expected;                                                                              \
      })
#define ULPGATE_CHECK_BINARY(T, name, expected) ULPGATE_CHECK_FORMS(T, BinaryRepeatParams, name, (x, y), expected)
#define ULPGATE_CHECK_SCALAR(T, name, scalar, expected) \
  ULPGATE_CHECK_FORMS(T, UnaryRepeatParams, name, (x, T(scalar)), expected)

bool bit_at(const LocalTensor<std::uint8_t>& bits, int at) { return (bits.GetValue(at / 8) >> at % 8 & 1) != 0; }

// Of `count` lanes from `first`, the one that std::max_element or std::min_element finds.
int extreme_at(int first, int count, bool largest) {
  int found = first;
  for (int at = first; at < first + count; ++at)
    found = (largest ? a_at(at) > a_at(found) : a_at(at) < a_at(found)) ? at : found;
  return found;
}

}  // namespace

ULPGATE_ARCH_SUITE(vector_api)

BOOST_AUTO_TEST_CASE(arithmetic_in_every_form) {
  ULPGATE_CHECK_BINARY(float, Add, a + b);
  ULPGATE_CHECK_BINARY(std::int32_t, Sub, a - b);
  ULPGATE_CHECK_BINARY(std::int16_t, Mul, a * b);
  ULPGATE_CHECK_BINARY(half, Max, std::max(a, b));
  ULPGATE_CHECK_BINARY(std::int32_t, Min, std::min(a, b));
  ULPGATE_CHECK_BINARY(std::int16_t, And, int(a) & int(b));
  ULPGATE_CHECK_BINARY(std::int16_t, Or, int(a) | int(b));
  ULPGATE_CHECK_BINARY(half, AddRelu, std::max(a + b, 0.0));
  ULPGATE_CHECK_BINARY(std::int16_t, SubRelu, std::max(a - b, 0.0));
  ULPGATE_CHECK_BINARY(float, MulAddDst, a* b + c);
  ULPGATE_CHECK_BINARY(half, FusedMulAdd, a * c + b);
  ULPGATE_CHECK_BINARY(float, MulAddRelu, std::max(a * c + b, 0.0));
  ULPGATE_CHECK_BINARY(half, FusedMulAddRelu, std::max(a * c + b, 0.0));
  ULPGATE_CHECK_SCALAR(float, Axpy, 3, 3 * a + c);
  ULPGATE_CHECK_SCALAR(half, Adds, 3, a + 3);
  ULPGATE_CHECK_SCALAR(std::int32_t, Muls, -3, -3 * a);
  ULPGATE_CHECK_SCALAR(float, Maxs, 2, std::max(a, 2.0));
  ULPGATE_CHECK_SCALAR(std::int16_t, Mins, 2, std::min(a, 2.0));
  ULPGATE_CHECK_SCALAR(half, LeakyRelu, 0.25, a < 0 ? a / 4 : a);
  ULPGATE_CHECK_SCALAR(std::int32_t, ShiftLeft, 3, 8 * a);
  ULPGATE_CHECK_SCALAR(std::int16_t, ShiftRight, 2, std::floor(a / 4));
}

BOOST_AUTO_TEST_CASE(mixed_widths_rounded_shifts_scaled_casts_and_operators) {
  on_core([](TPipe& pipe) {
    const auto a = tabulated<half>(pipe, 128, a_at);
    const auto b = tabulated<half>(pipe, 128, b_at);
    const auto wide = tabulated<float>(pipe, 128, c_at);
    MulAddDst(wide, a, b, 100);
    Axpy(wide, a, half(0.5), 100);
    BOOST_TEST(holds(wide, 100, [](int at) { return c_at(at) + a_at(at) * b_at(at) + a_at(at) / 2; }));

    const auto whole = tabulated<std::int32_t>(pipe, 64, a_at);
    auto narrow = fresh<half>(pipe, 128);
    SetDeqScale(half(0.25));
    Cast(narrow, whole, RoundMode::CAST_NONE, 64);
    BOOST_TEST(holds(narrow, 64, [](int at) { return a_at(at) / 4; }));
    ShiftRight(whole, whole, 2, std::uint64_t{64}, 1, {}, true);
    BOOST_TEST(holds(whole, 64, [](int at) { return std::floor(a_at(at) / 4 + (target.id == 2201 ? 0.5 : 0)); }));
    narrow = a * b;
    BOOST_TEST(holds(narrow, 128, [](int at) { return a_at(at) * b_at(at); }));
  });
}

// (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24, which a rounded product loses.
BOOST_AUTO_TEST_CASE(the_multiply_adds_are_fused_only_from_3510_on) {
  on_core([](TPipe& pipe) {
    const auto factor = filled<float>(pipe, 8, 1 + 0x1p-12);
    const auto term = [&] { return filled<float>(pipe, 8, -1 - 0x1p-11); };
    const LocalTensor<float> results[] = {term(), term(), filled<float>(pipe, 8, 1 + 0x1p-12),
                                          filled<float>(pipe, 8, 1 + 0x1p-12)};
    MulAddDst(results[0], factor, factor, 8);
    Axpy(results[1], factor, factor.GetValue(0), 8);
    FusedMulAdd(results[2], factor, term(), 8);
    MulAddRelu(results[3], factor, term(), 8);
    for (const auto& result : results) BOOST_TEST(result.GetValue(0) == (__NPU_ARCH__ == 3510 ? 0x1p-24 : 0));
  });
}

BOOST_AUTO_TEST_CASE(comparisons_and_selections) {
  on_core([](TPipe& pipe) {
    const auto a = tabulated<float>(pipe, 128, a_at);
    const auto b = tabulated<float>(pipe, 128, b_at);
    const auto bits = fresh<std::uint8_t>(pipe, 32);
    const auto chosen = fresh<float>(pipe, 128);
    const std::pair<CMPMODE, std::function<bool(double, double)>> modes[] = {
        {CMPMODE::LT, std::less()},       {CMPMODE::GT, std::greater()},       {CMPMODE::EQ, std::equal_to()},
        {CMPMODE::LE, std::less_equal()}, {CMPMODE::GE, std::greater_equal()}, {CMPMODE::NE, std::not_equal_to()}};
    for (const auto& [mode, test] : modes) {
      Compare(bits, a, b, mode, std::uint64_t{64}, 2, {});
      for (int at = 0; at < 128; ++at) BOOST_TEST(bit_at(bits, at) == test(a_at(at), b_at(at)));
      CompareScalar(bits, a, 3.0F, mode, 128);
      for (int at = 0; at < 128; ++at) BOOST_TEST(bit_at(bits, at) == test(a_at(at), 3));
    }
    Compares(bits, a, 0.0F, CMPMODE::GT, std::uint64_t{64}, 2, {});
    Select(chosen, bits, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, std::uint64_t{64}, 2, {});
    BOOST_TEST(holds(chosen, 128, [](int at) { return a_at(at) > 0 ? a_at(at) : b_at(at); }));
    Select(chosen, bits, a, 9.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 128);
    BOOST_TEST(holds(chosen, 128, [](int at) { return a_at(at) > 0 ? a_at(at) : 9; }));
    Select(chosen, bits, a, b, SELMODE::VSEL_CMPMASK_SPR, 128);  // Every repeat takes the first one's bits.
    BOOST_TEST(holds(chosen, 128, [](int at) { return a_at(at % 64) > 0 ? a_at(at) : b_at(at); }));

    Compare(a, b, CMPMODE::LT, std::uint64_t{64}, {});
    GetCmpMask(bits);
    for (int at = 0; at < 64; ++at) BOOST_TEST(bit_at(bits, at) == (a_at(at) < b_at(at)));
    SetCmpMask(filled<std::uint8_t>(pipe, 32, 0x0f));
    SetVectorMask<float>(64);
    Select<float, SELMODE::VSEL_CMPMASK_SPR>(chosen, a, b, 1, {});
    BOOST_TEST(holds(chosen, 64, [](int at) { return at % 8 < 4 ? a_at(at) : b_at(at); }));
  });
}

BOOST_AUTO_TEST_CASE(a_tensor_without_memory_is_not_the_compare_register) {
  const LocalTensor<std::uint8_t> none;
  BOOST_TEST(mentions(fault_of([&](TPipe& pipe) { Compares(none, fresh<float>(pipe, 256), 0.0F, CMPMODE::EQ, 256); }),
                      {"dst is not a tensor"}));
  BOOST_TEST(mentions(fault_of([&](TPipe& pipe) {
                        const auto x = fresh<float>(pipe, 256);
                        Select(x, none, x, x, SELMODE::VSEL_TENSOR_TENSOR_MODE, 256);
                      }),
                      {"selMask is not a tensor"}));
}

BOOST_AUTO_TEST_CASE(maxima_and_minima_of_blocks_repeats_and_tensors) {
  on_core([](TPipe& pipe) {
    const auto a = tabulated<float>(pipe, 256, a_at);
    const auto out = fresh<float>(pipe, 64);
    const auto index = out.ReinterpretCast<std::int32_t>();
    const auto work = fresh<float>(pipe, 64);
    BlockReduceMax(out, a, 2, 64, 1, 1, 8);
    BOOST_TEST(holds(out, 16, [](int at) { return a_at(extreme_at(8 * at, 8, true)); }));
    BlockReduceMin(out, a, 1, 64, 1, 2, 8);
    BOOST_TEST(holds(out, 8, [](int at) { return a_at(extreme_at(16 * at, 8, false)); }));
    ReduceDataBlock<ReduceType::MAX, float>(out, a, 64, 1, 1, 1, 8);
    BOOST_TEST(holds(out, 8, [](int at) { return a_at(extreme_at(8 * at, 8, true)); }));
    ReducePairElem<ReduceType::SUM, float>(out, a, 64, 1, 1, 1, 8);
    BOOST_TEST(holds(out, 32, [](int at) { return a_at(2 * at) + a_at(2 * at + 1); }));

    WholeReduceMax(out, a, 5, 3, 1, 1, 8);
    for (int repeat = 0; repeat < 3; ++repeat) {
      BOOST_TEST(out.GetValue(2 * repeat) == a_at(extreme_at(64 * repeat, 5, true)));
      BOOST_TEST(index.GetValue(2 * repeat + 1) == extreme_at(64 * repeat, 5, true) % 64);
    }
    WholeReduceMin(out, a, 7, 3, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
    BOOST_TEST(holds(out, 3, [](int at) { return a_at(extreme_at(64 * at, 7, false)); }));
    ReduceRepeat<ReduceType::MIN, float>(out, a, 64, 2, 1, 1, 8, ReduceOrder::ORDER_ONLY_INDEX);
    BOOST_TEST(holds(index, 2, [](int at) { return extreme_at(64 * at, 64, false) % 64; }));

    a.SetValue(150, 99);
    a.SetValue(201, -99);
    ReduceMax(out, a, work, 200, true);
    BOOST_TEST((out.GetValue(0) == 99 && index.GetValue(1) == 150));
    ReduceMin(out, a, work, 200);
    BOOST_TEST(out.GetValue(0) == -11);
    ReduceMin(out, a, work, 64, 4, 8, true);
    BOOST_TEST((out.GetValue(0) == -99 && index.GetValue(1) == 201));
  });
}

BOOST_AUTO_TEST_CASE(rearrangements) {
  on_core([](TPipe& pipe) {
    const auto counting = tabulated<float>(pipe, 256, std::identity());
    const auto out = fresh<float>(pipe, 256);
    Copy(out, counting, std::uint64_t{64}, 2, {1, 2, 8, 16});
    BOOST_TEST(holds(out, 128, [](int at) { return at / 8 * 16 + at % 8; }));
    SetMaskCount();
    SetVectorMask<float, MaskMode::COUNTER>(72);
    Copy<float, false>(out, counting, MASK_PLACEHOLDER, 3, {1, 1, 9, 1});  // The count is each repeat's.
    SetMaskNorm();
    ResetMask();
    BOOST_TEST(holds(out, 216, [](int at) { return at / 72 * 8 + at % 72; }));
    Brcb(out, counting, 2, {1, 8});
    BOOST_TEST(holds(out, 128, [](int at) { return at / 8; }));
    Gather(out, counting, tabulated<std::uint32_t>(pipe, 128, [](int at) { return 4 * (99 - at % 100); }), 8, 100);
    BOOST_TEST(holds(out, 100, [](int at) { return 101 - at; }));

    std::uint64_t kept = 0;
    GatherMask(out, counting, 2, false, 0, {1, 2, 8, 0}, kept);
    BOOST_TEST((kept == 64 && holds(out, 64, [](int at) { return 2 * at + 1; })));
    GatherMask(out, counting, filled<std::uint32_t>(pipe, 8, 0x00010001), true, 70, {1, 1, 8, 0}, kept);
    BOOST_TEST((kept == 5 && holds(out, 5, [](int at) { return 16 * at; })));

    const std::uint32_t full[] = {4, 8};
    const std::uint32_t column[] = {4, 1};
    const std::uint32_t row[] = {1, 8};
    Broadcast<float, 2, 1>(out, counting, full, column);
    BOOST_TEST(holds(out, 32, [](int at) { return at / 8; }));
    BroadCast<float, 2, 0>(out, counting, full, row);
    BOOST_TEST(holds(out, 32, [](int at) { return at % 8; }));
    CreateVecIndex(out, 5.0F, 200);
    BOOST_TEST(holds(out, 200, [](int at) { return 5 + at; }));
    ArithProgression(out, 1.0F, 0.5F, 200);
    BOOST_TEST(holds(out, 200, [](int at) { return 1 + 0.5 * at; }));
  });
}

BOOST_AUTO_TEST_CASE(transpositions) {
  on_core([](TPipe& pipe) {
    const auto square = tabulated<half>(pipe, 256, std::identity());
    Transpose(square, square);
    BOOST_TEST(holds(square, 256, [](int at) { return at % 16 * 16 + at / 16; }));

    const auto tall = tabulated<float>(pipe, 128, std::identity());
    const auto wide = fresh<float>(pipe, 128);
    LocalTensor<float> from[16];
    LocalTensor<float> to[16];
    for (int block = 0; block < 16; ++block) {
      from[block] = tall[8 * block];
      to[block] = wide[8 * block];
    }
    TransDataTo5HD(to, from, {});
    BOOST_TEST(holds(wide, 128, [](int at) { return at % 16 * 8 + at / 16; }));
  });
}

// A float exp that is computed in double is correctly rounded on these inputs.
BOOST_AUTO_TEST_CASE(the_activations_take_the_vendors_steps) {
  const auto x_at = [](int at) { return static_cast<float>(std::ldexp(a_at(at) + 0.37, -(at % 20))); };
  const auto exp = [](float x) { return static_cast<float>(std::exp(double{x})); };
  on_core([&](TPipe& pipe) {
    const auto x = tabulated<float>(pipe, 512, x_at);
    const auto y = fresh<float>(pipe, 512);
    Sigmoid(y, x);
    BOOST_TEST(holds(y, 512, [&](int at) { return 1 / (exp(-x_at(at)) + 1); }));
    Silu(y, x, 512);
    BOOST_TEST(holds(y, 512, [&](int at) { return x_at(at) / (exp(-x_at(at)) + 1); }));
    Tanh(y, x, 512);
    BOOST_TEST(holds(y, 512, [&](int at) {
      const float power = exp(2 * std::clamp(x_at(at), -8.8F, 8.8F));
      return (power - 1) / (power + 1);
    }));
    x.SetValue(0, 1e-5F);
    Tanh(y, x, 8);
    const double ulps = (y.GetValue(0) - std::tanh(double{1e-5F})) / 0x1p-40;
    BOOST_TEST((std::abs(ulps) > 14000 && std::abs(ulps) < 16000), ulps);
  });
}

BOOST_AUTO_TEST_CASE(the_other_high_level_functions) {
  on_core([](TPipe& pipe) {
    const auto x_at = [](int at) { return a_at(at) / 4; };
    const auto x = tabulated<float>(pipe, 64, x_at);
    const auto y = fresh<float>(pipe, 64);
    const auto near = [&](double (*exact)(double)) {
      return holds(y, 64, [&](int at) {
        return std::abs(y.GetValue(at) - exact(x_at(at))) < 1e-6 ? y.GetValue(at) : exact(x_at(at));
      });
    };
    BOOST_TEST((Floor(y, x), near(std::floor)));
    BOOST_TEST((Ceil(y, x, 64), near(std::ceil)));
    BOOST_TEST((Round(y, x, 64), near(std::nearbyint)));
    BOOST_TEST((Sign(y, x), near([](double v) { return v == 0 ? 0 : std::copysign(1, v); })));
    BOOST_TEST((Sin(y, x), near(std::sin)));
    BOOST_TEST((Cos(y, x), near(std::cos)));
    BOOST_TEST((Exp(y, x, 64), Log(y, y, 64), near([](double v) { return v; })));
#if __NPU_ARCH__ == 2201
    BOOST_TEST((Erf(y, x), near(std::erf)));
    BOOST_TEST((Gelu(y, x, 64), near([](double v) {
                  return v / 2 * (1 + std::tanh(std::sqrt(2 / M_PI) * (v + 0.044715 * v * v * v)));
                })));
#endif
  });
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
