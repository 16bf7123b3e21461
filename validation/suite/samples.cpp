#include "validation/suite/samples.h"

#include <cmath>

#include "validation/sweep/inputs.h"

namespace ulpgate {
namespace {

series lanes_of(std::string note, std::size_t length, double mean, double count) {
  return {{std::vector(length, mean), std::vector(length, count), std::vector(length, 0.0)}, 0, std::move(note)};
}

}  // namespace

void add_lerp_samples(input_table& table, std::size_t rows) {
  const dtype type = table.types()[0];
  const double last_place = std::ldexp(1, -format_of(type).precision);
  random_stream random(5);
  for (std::size_t row = 0; row < rows; ++row) {
    const double size = random.bell();
    const double start = nearest_in(type, std::ldexp(size, row % 3 == 0 ? random.between(-8, 12) : 0));
    const double end =
        nearest_in(type, row % 7 == 0 ? start * (1 + last_place * random.between(-8, 8)) : random.bell());
    const double weights[] = {random.uniform(), random.uniform(-2, 3),
                              0.5 * random.between(0, 2) + last_place * random.between(-2, 2),
                              start == end ? 1 : start / (start - end)};
    table.add_values(std::array{start, end, weights[row % std::size(weights)]});
  }
}

void give_counts(welford_path path, series& sample, random_stream& random) {
  const std::size_t length = sample.data.means.size();
  const int rows = random.between(2, 9);
  const std::size_t head = 1 + random.below(length - 1);
  for (std::size_t lane = 0; lane < length; ++lane) {
    const int count = path == welford_path::counts                 ? random.between(1, 40)
                      : path == welford_path::tail && lane >= head ? rows - 1
                                                                   : rows;
    const double spread = (sample.data.means[lane] - sample.data.means[(lane + 1) % length]) * random.uniform();
    sample.data.counts.push_back(count);
    sample.data.deviations.push_back(nearest_in(dtype::f32, (count - 1) * spread * spread));
  }
}

void give_lanes(bool one_lane, series& sample, random_stream& random) {
  constexpr std::size_t widths[] = {16, 64, 80, 208};
  sample.lanes = one_lane ? 1 : widths[random.below(std::size(widths))];
  if (!one_lane && sample.lanes > sample.data.means.size()) sample.lanes = widths[0];
}

std::vector<series> finalize_hazards(welford_path path, workplace library) {
  const double large = nearest_in(dtype::f32, 2e38);
  if (path == welford_path::plain) {
    series buffer =
        lanes_of("72 means, 0 but for [0] = 1e8, [64] = -1e8 and [65] = 1: the buffer's size decides", 72, 0, 1);
    buffer.data.means[0] = 1e8;
    buffer.data.means[64] = -1e8;
    buffer.data.means[65] = 1;
    series square = lanes_of("64 means, 0 but for [0] = 1e20: a square overflows early", 64, 0, 1);
    square.data.means[0] = nearest_in(dtype::f32, 1e20);
    return {buffer, square, lanes_of("8 means of 2e38, 2 rows: this path does not overflow", 8, large, 2)};
  }
  if (path == welford_path::counts) {
    series odd = lanes_of("8 lanes, empty but for 16777217 ones in the first: the count is rounded", 8, 0, 0);
    odd.data.means[0] = 1;
    odd.data.counts[0] = 16777217;
    return {lanes_of("8 means of 2e38 with counts of 2: mean times count overflows", 8, large, 2), odd};
  }
  series constant =
      lanes_of("200 means of 1000, 75 of count 3 and the rest of 2: constant data gets a variance", 200, 1000, 2);
  std::fill_n(constant.data.counts.begin(), 75, 3);
  if (library == workplace::memory) return {constant};
  series dropped =
      lanes_of("16 means of 1, 8 of count 1 and a tailCount of 0: the tail lanes still count in abRec", 16, 1, 0);
  std::fill_n(dropped.data.counts.begin(), 8, 1);
  return {constant, dropped};
}

std::vector<series> update_hazards() {
  series stall{.lanes = 1, .note = "1000 samples alternating 1e6 and 1e6 + 0.0625: the mean stalls"};
  for (int at = 0; at < 1000; ++at) stall.data.means.push_back(at % 2 == 0 ? 1e6 : 1e6 + 0.0625);
  const double large = nearest_in(dtype::f32, 3e38);
  return {stall,
          {{{large, -large}}, 1, "the difference of two samples overflows"},
          {{{HUGE_VAL, 1}}, 1, "an infinite sample turns the mean into NaN"}};
}

}  // namespace ulpgate
