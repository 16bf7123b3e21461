// Neither the processor nor the caller's floating-point state decides a bit. scripts/matrix runs these on Arm too.
#include <fmt/format.h>
#include <sys/auxv.h>

#include <bit>
#include <cfenv>
#include <cmath>

#define __NPU_ARCH__ 2201
#include "impl/numeric/float_environment.h"
#include "ulpgate/validation.h"
#include "validation/suite/suite.h"
#include "validation/sweep/inputs.h"
#include "validation/tests/kernel_support.h"

namespace ulpgate::test {
namespace {

// As a program linked with -ffast-math does at its start.
void flush_subnormals() {
  std::fenv_t state;
  std::fegetenv(&state);
#ifdef __aarch64__
  state.__fpcr |= 1U << 24;  // FZ
#else
  state.__mxcsr |= 0x8040;  // FTZ and DAZ
#endif
  std::fesetenv(&state);
}

// The flags, the traps, and sums that differ under each rounding mode and under flushing.
std::string state_of_this_thread() {
  std::fenv_t state;
  std::fegetenv(&state);
  std::string text = fmt::format("flags {:x}, traps {:x}, sums", std::fetestexcept(FE_ALL_EXCEPT), fegetexcept());
  for (const auto& [a, b] : {std::pair{1.0F, 0x1.8p-24F}, {-1.0F, -0x1.8p-24F}, {0x1p-140F, 0x1p-140F}}) {
    const volatile float unknown = a;
    const volatile float sum = unknown + b;
    text += fmt::format(" {:x}", std::bit_cast<std::uint32_t>(+sum));
  }
  std::fesetenv(&state);
  return text;
}

void check_under_every_state(const std::function<std::string()>& action) {
  const std::pair<const char*, void (*)()> changes[] = {
      {"flushing", flush_subnormals},
      {"rounding up", [] { std::fesetround(FE_UPWARD); }},
      {"rounding down", [] { std::fesetround(FE_DOWNWARD); }},
      {"rounding toward zero", [] { std::fesetround(FE_TOWARDZERO); }},
      {"a raised flag, and traps where the processor has them",
       [] {
         std::feraiseexcept(FE_UNDERFLOW);
         feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
       }},
  };
  std::string expected;
  for (const auto& [name, change] : changes) {
    BOOST_TEST_CONTEXT("with " << name) {
      const default_float_environment until_the_next_change;
      const std::string ordinary = state_of_this_thread();
      change();
      const std::string before = state_of_this_thread();
      const std::string result = action();
      BOOST_TEST(before != ordinary);
      BOOST_TEST(state_of_this_thread() == before);

      // Last, so that what the library computes on first use is computed in a changed state.
      const default_float_environment unchanged;
      if (expected.empty()) expected = action();
      BOOST_TEST(result == expected);
    }
  }
}

const cell_plan& default_plan(const char* op, dtype type) {
  return *plans_matching({{op}, {"default"}, {std::string(name_of(type))}, {"2201"}}).at(0);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(hosts)

BOOST_AUTO_TEST_CASE(every_block_of_a_launch_ignores_the_callers_state) {
  constexpr std::size_t blocks = 4;
  constexpr std::size_t lanes = 8;
  check_under_every_state([] {
    std::array<std::string, blocks> results;
    const auto kernel = [&] {
      TPipe pipe;
      const LocalTensor<float> values = fresh<float>(pipe, lanes);
      const float inputs[lanes] = {1, -1, 5, 0x1p-130F, 0x1p-126F, 0, INFINITY, 0x1p127F};
      for (std::size_t at = 0; at < lanes; ++at) values.SetValue(at, inputs[at]);
      SyncAll();  // Each block now has a thread of its own.
      std::string& text = results.at(GetBlockIdx());
      Muls(values, values, values.GetValue(0) / 3, lanes);
      for (std::size_t at = 0; at < lanes; ++at) text += fmt::format(" {:a}", values.GetValue(at));
      Ln(values, values, lanes);
      for (std::size_t at = 0; at < lanes; ++at) text += fmt::format(" {:a}", values.GetValue(at));
    };
    launch(blocks, kernel, {.threads = 2});
    return results[0] + results[1] + results[2] + results[3];
  });
}

BOOST_AUTO_TEST_CASE(a_measurement_and_its_messages_ignore_the_callers_state) {
  check_under_every_state([] {
    // The worst input is subnormal, and the constant is inexact.
    const auto tenth = [](float x) { return x == 0x1p-149F ? 0x1p-140F : x / 10; };
    const cell found = measure<float>(tenth, "0.1 * x", {.threads = 3});
    return fmt::format("{:x} {} {} {}", found.measured.digest, summary_of(found), objection_to(found, 0.7),
                       objection_to_rounding(found));
  });
}

BOOST_AUTO_TEST_CASE(the_threads_of_a_sweep_ignore_the_callers_state) {
  const cell_plan& plan = default_plan("exp", dtype::f32);
  const scoring_task task{
      {dtype::f32}, plan.rules, std::make_shared<reference::formula>("exp(x)", std::vector<std::string>{"x"})};
  // Two segments, one for each thread, whose results cross into the subnormals.
  const input_set inputs{segment_length + chunk_length,
                         [](std::uint64_t first, std::size_t count, std::span<void* const> columns) {
                           for (std::size_t at = 0; at < count; ++at)
                             set_bits_at(dtype::f32, columns[0], at, 0xc2a80000 + first + at);
                         }};
  check_under_every_state([&] {
    const measurement found = sweep(task, inputs, subject_of(plan), {.threads = 2});
    return fmt::format("{:x} {:x} {} {}", found.digest, std::bit_cast<std::uint64_t>(found.max_ulp()),
                       found.worst.value().index, found.counts[outcome::right]);
  });
}

BOOST_AUTO_TEST_CASE(the_callers_state_returns_after_a_failure) {
  check_under_every_state([] {
    const auto refuse = [](float) -> float { throw std::runtime_error("refused"); };
    std::string messages = fault_of([](TPipe& pipe) { fresh<float>(pipe, 8).GetValue(8); }) +
                           failure_of([&] { measure<float>(refuse, "x"); });
    BOOST_TEST(mentions(messages, {"out of bounds", "refused"}));
    return messages;
  });
}

#ifdef __aarch64__
namespace {

std::uint64_t processors_estimate(bool root, dtype type, std::uint64_t x) {
  std::uint64_t estimate = 0;
  if (type == dtype::f32 && root) asm("frsqrte %s0, %s1" : "=w"(estimate) : "w"(x));
  if (type == dtype::f32 && !root) asm("frecpe %s0, %s1" : "=w"(estimate) : "w"(x));
  if (type == dtype::f16 && root) asm(".arch_extension fp16\nfrsqrte %h0, %h1" : "=w"(estimate) : "w"(x));
  if (type == dtype::f16 && !root) asm(".arch_extension fp16\nfrecpe %h0, %h1" : "=w"(estimate) : "w"(x));
  return estimate;
}

}  // namespace

BOOST_AUTO_TEST_CASE(the_estimates_equal_the_processors_frecpe_and_frsqrte) {
  for (const dtype type : {dtype::f16, dtype::f32}) {
    if (type == dtype::f16 && (getauxval(AT_HWCAP) & HWCAP_FPHP) == 0) continue;
    input_table inputs({type});
    for (std::uint64_t bits = 0; bits < 1 << 16; ++bits) inputs.add_bits(std::array{bits});
    // Both ends of every table cell of every binade.
    for (std::uint64_t bits = 0; type == dtype::f32 && bits < 1ULL << 32; bits += 1 << 15) {
      inputs.add_bits(std::array{bits});
      inputs.add_bits(std::array{bits + 0x7fff});
    }
    for_each_isa([&] {
      for (const bool root : {false, true}) {
        const char* op = root ? "rsqrt" : "reciprocal";
        const std::vector<std::uint64_t> results = inputs.run(subject_of(default_plan(op, type)), type);
        std::size_t wrong = 0;
        for (std::size_t at = 0; at < results.size(); ++at) {
          // Encoding it again turns Arm's NaNs into the chip's.
          const double wanted = decode(type, processors_estimate(root, type, inputs.bits(at, 0))).high;
          wrong += results[at] != encode(type, wanted) ? 1 : 0;
        }
        BOOST_TEST(wrong == 0U, wrong << " of " << name_of(type) << ' ' << op);
      }
    });
  }
}
#endif

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
