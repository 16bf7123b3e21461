#include "validation/score/measurement.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "validation/score/encoding.h"

namespace ulpgate {

double bin_edge(int bin) { return bin == histogram_bins - 1 ? HUGE_VAL : static_cast<double>(1U << bin) / 8; }

int bin_of(double error) {
  int bin = 0;
  while (error > bin_edge(bin)) ++bin;
  return bin;
}

int binade_of(dtype type, std::uint64_t bits) {
  if (is_integer(type) || type == dtype::f64) return -1;
  const auto field = static_cast<int>((bits & (top_bit(type) - 1)) >> (format_of(type).precision - 1));
  return (bits & top_bit(type)) != 0 ? binade_count / 2 + field : field;
}

std::uint64_t measurement::scored() const { return std::reduce(histogram.begin(), histogram.end()); }

bool measurement::correctly_rounded() const {
  return counts[outcome::misrounded] == 0 && counts[outcome::special_mismatch] == 0 && counts[outcome::undecided] == 0;
}

void measurement::add_error(double error, int binade, std::uint64_t times) {
  error_sum += error * static_cast<double>(times);
  histogram[bin_of(error)] += times;
  if (binade >= 0) binade_maxima[binade] = std::max(binade_maxima[binade], static_cast<float>(std::min(error, 1e38)));
}

void keep_worse(std::optional<element>& worst, const std::optional<element>& candidate) {
  if (!candidate || !candidate->error) return;
  const bool replaces = !worst || !worst->error || candidate->error->exceeds(*worst->error) ||
                        (candidate->index < worst->index && !worst->error->exceeds(*candidate->error));
  if (replaces) worst = candidate;
}

void measurement::merge(const measurement& other) {
  count += other.count;
  digest += other.digest;
  error_sum += other.error_sum;
  for (const outcome kind : counted_outcomes) {
    counts[kind] += other.counts[kind];
    const std::optional<element>& theirs = other.first[kind];
    if (theirs && (!first[kind] || theirs->index < first[kind]->index)) first[kind] = theirs;
  }
  keep_worse(worst, other.worst);
  keep_worse(worst_scaled, other.worst_scaled);
  std::ranges::transform(histogram, other.histogram, histogram.begin(), std::plus<>());
  std::ranges::transform(binade_maxima, other.binade_maxima, binade_maxima.begin(),
                         [](float a, float b) { return std::max(a, b); });
}

}  // namespace ulpgate
