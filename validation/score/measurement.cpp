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

double element::exact_value() const { return exact.ends_with("huge") ? HUGE_VAL : std::strtod(exact.c_str(), nullptr); }

int binade_of(dtype type, std::uint64_t bits) {
  if (is_integer(type) || type == dtype::f64) return -1;
  const auto field = static_cast<int>((bits & (top_bit(type) - 1)) >> (format_of(type).precision - 1));
  return (bits & top_bit(type)) != 0 ? binade_count / 2 + field : field;
}

void error_region::merge(const error_region& other) {
  inputs.merge(other.inputs);
  max_ulp = std::max(max_ulp, other.max_ulp);
  max_abs_error = std::max(max_abs_error, other.max_abs_error);
}

void breach::merge(const breach& other) {
  if (other.excess > excess || (other.excess == excess && other.witness.index < witness.index)) witness = other.witness;
  count += other.count;
  inputs.merge(other.inputs);
  for (const auto largest : {&breach::max_ulp, &breach::max_scaled_ulp, &breach::max_abs_error,
                             &breach::max_relative_error, &breach::excess})
    this->*largest = std::max(this->*largest, other.*largest);
}

void assessment::add(const breach& found) {
  const auto order = [](const breach& each) { return std::pair(each.kind, each.clause); };
  const auto place = std::ranges::lower_bound(breaches, order(found), {}, order);
  if (place != breaches.end() && order(*place) == order(found)) return place->merge(found);
  breaches.insert(place, found);
}

const assessment* measurement::assessment_of(const std::string& limit) const {
  const auto found = std::ranges::find(assessments, limit, &assessment::limit);
  return found == assessments.end() ? nullptr : &*found;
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
  for (const assessment& theirs : other.assessments) {
    const auto own = std::ranges::find(assessments, theirs.limit, &assessment::limit);
    if (own == assessments.end()) {
      assessments.push_back(theirs);
    } else {
      for (const breach& found : theirs.breaches) own->add(found);
    }
  }
  regions.ordinary_ulp = std::max(regions.ordinary_ulp, other.regions.ordinary_ulp);
  regions.underflowing.merge(other.regions.underflowing);
  regions.far_off.merge(other.regions.far_off);
  keep_worse(worst, other.worst);
  keep_worse(worst_scaled, other.worst_scaled);
  std::ranges::transform(histogram, other.histogram, histogram.begin(), std::plus<>());
  std::ranges::transform(binade_maxima, other.binade_maxima, binade_maxima.begin(),
                         [](float a, float b) { return std::max(a, b); });
}

}  // namespace ulpgate
