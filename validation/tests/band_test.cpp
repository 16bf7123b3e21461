// The band of results that a conforming device may give, against devices that are simulated in host arithmetic.
#include "validation/check/band.h"

#include <cmath>
#include <numeric>

#include "impl/core/core.h"
#include "validation/check/agreement.h"
#include "validation/suite/suite.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

using place = device_band::place;

const cell_plan& plan_of(const cell_key& key) {
  return *plans_matching({{key.op}, {key.variant}, {key.dtype}, {key.arch}}).at(0);
}

float moved(float value, int steps) {
  for (int step = 0; step < std::abs(steps); ++step) value = std::nextafter(value, steps > 0 ? INFINITY : -INFINITY);
  return value;
}

// The vendor's steps, with an Exp and a Div that are so many values from the correctly rounded result.
struct simulated_device {
  int exp_steps = 0;
  int div_steps = 0;
  bool exp_takes_other_neighbour = false;

  float exp(float x) const {
    const double exact = std::exp(static_cast<double>(x));
    const auto nearest = static_cast<float>(exact);
    return moved(nearest, !exp_takes_other_neighbour ? exp_steps : nearest < exact ? 1 : -1);
  }
  float div(float a, float b) const { return a == 0 ? a / b : moved(a / b, div_steps); }

  float compute(const std::string& op, float x) const {
    if (op == "tanh") return div(exp(2 * x) - 1, exp(2 * x) + 1);
    return div(op == "silu" ? x : 1, exp(-x) + 1);
  }
};

agreement agreement_of(const std::string& op, const std::string& arch, const std::function<float(float)>& device) {
  std::vector<float> x;
  for (int at = 0; at < 3000; ++at)
    x.push_back(std::ldexp(at % 2 == 0 ? 1.0F : -1.0F, -at % 13) * static_cast<float>(at + 1) / 400);
  const cell_plan& plan = plan_of({op, "default", "f32", arch});
  const std::array<const void*, 1> inputs{x.data()};
  std::vector<float> model(x.size());
  std::vector<float> results(x.size());
  plan.kernel(plan.launch, x.size(), inputs, model.data());
  std::ranges::transform(x, results.begin(), device);
  std::vector<place> places(x.size());
  device_band(plan).locate(x.size(), inputs, model.data(), results.data(), places.data());
  agreement total;
  for (std::size_t at = 0; at < x.size(); ++at) total.add(at, places[at]);
  return total;
}

place place_of(const cell_plan& plan, const std::vector<double>& operands, std::uint64_t device) {
  std::vector<std::uint64_t> bits;
  for (const double operand : operands) bits.push_back(encode(plan.input, operand));
  std::vector<const void*> inputs;
  for (const std::uint64_t& each : bits) inputs.push_back(&each);
  std::uint64_t model = 0;
  plan.kernel(plan.launch, 1, inputs, &model);
  place found = place::beyond;
  device_band(plan).locate(1, inputs, &model, &device, &found);
  return found;
}

// The halves that a device may return, other than the model's.
using halves = std::vector<std::uint64_t>;
halves others_within(const cell_key& key, const std::vector<double>& operands) {
  const cell_plan& plan = plan_of(key);
  const device_band band(plan);
  constexpr std::size_t count = 0x10000;
  std::vector<std::vector<std::uint16_t>> columns;
  std::vector<const void*> inputs;
  for (const double operand : operands)
    inputs.push_back(columns.emplace_back(count, encode(dtype::f16, operand)).data());
  const std::vector<std::uint16_t> model(count, model_bits(key, operands));
  std::vector<std::uint16_t> device(count);
  std::iota(device.begin(), device.end(), 0);
  std::vector<place> places(count);
  band.locate(count, inputs, model.data(), device.data(), places.data());
  halves found;
  for (std::size_t bits = 0; bits < count; ++bits) {
    if (places[bits] == place::within) found.push_back(bits);
  }
  return found;
}

BOOST_AUTO_TEST_SUITE(bands)

BOOST_AUTO_TEST_CASE(a_conforming_device_stays_within) {
  const simulated_device devices[] = {{.exp_takes_other_neighbour = true},
                                      {.exp_steps = 1, .div_steps = -1},
                                      {.exp_steps = -1, .div_steps = 1},
                                      {.exp_steps = 1, .div_steps = 1},
                                      {.div_steps = -1}};
  for (const std::string op : {"tanh", "sigmoid", "silu"}) {
    for (const char* arch : {"2201", "3510"}) {
      for (const simulated_device& device : devices) {
        const agreement found = agreement_of(op, arch, [&](float x) { return device.compute(op, x); });
        BOOST_TEST((found.beyond == 0 && found.within > 300), op << " on " << arch << ": " << found.text());
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(one_value_past_either_extreme_is_beyond) {
  for (const std::string op : {"tanh", "sigmoid", "silu"}) {
    for (const int side : {-1, 1}) {
      const agreement found = agreement_of(op, "2201", [&](float x) {
        std::vector<float> results;
        for (int way = 0; way < 9; ++way)
          results.push_back(simulated_device{.exp_steps = way / 3 - 1, .div_steps = way % 3 - 1}.compute(op, x));
        return moved(side < 0 ? std::ranges::min(results) : std::ranges::max(results), side);
      });
      BOOST_TEST(found.text() == "0 equal the model, 0 lie within its uncertainty, 3,000 lie beyond it");
    }
  }
}

BOOST_AUTO_TEST_CASE(the_ends_of_the_range) {
  const cell_key div{"div", "default", "f16", "2201"};
  BOOST_TEST(others_within(div, {1, 1}) == (halves{0x3bff, 0x3c01}));
  BOOST_TEST(others_within(div, {65504, 1}) == (halves{0x7bfe, 0x7c00}));
  BOOST_TEST(others_within(div, {32768, 0.5}) == halves{0x7bff});
  BOOST_TEST(others_within(div, {32800, 0.5}).empty());
  BOOST_TEST(others_within(div, {1, 0}).empty());
  BOOST_TEST(others_within(div, {0, 0}).empty());
  BOOST_TEST(others_within(div, {0, 3}).empty());
  BOOST_TEST(others_within(div, {-0x1p-20, 1000}) == halves{0x8001});

  const cell_key saturating{"div", "saturate", "f16", "2201"};
  BOOST_TEST(others_within(saturating, {65504, 1}) == halves{0x7bfe});
  BOOST_TEST(others_within(saturating, {65504, 0.25}).empty());
  BOOST_TEST(others_within({"ln", "saturate", "f16", "2201"}, {-1}).empty());

  const cell_plan& flushing = plan_of({"div", "default", "f16", "3510"});
  BOOST_TEST((place_of(flushing, {0x1p-14, 1}, 0) == place::within));
  BOOST_TEST((place_of(flushing, {0x1.ff8p-13, 4}, 0x0400) == place::within));
  BOOST_TEST(others_within(flushing.key, {0x1p-14, 2}).empty());
}

BOOST_AUTO_TEST_CASE(what_is_known_has_no_band) {
  BOOST_TEST(others_within({"add", "default", "f16", "2201"}, {1, 2}).empty());
  BOOST_TEST((place_of(plan_of({"sqrt", "default", "f16", "2201"}), {-1}, 0xfe00) == place::equal));
  BOOST_TEST((place_of(plan_of({"neg", "default", "i32", "3510"}), {1}, 0xfffffffe) == place::beyond));

  cell_plan plan = plan_of({"exp", "default", "f16", "2201"});
  BOOST_TEST((place_of(plan, {0}, 0x3c01) == place::within));
  const device_tables captured{
      {{describe(plan, false).identity.steps.at(0).step, std::vector<std::uint16_t>(0x10000, 0x3c00)}}};
  plan.launch.captured = &captured;
  BOOST_TEST((place_of(plan, {0}, 0x3c01) == place::beyond));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace ulpgate::test
