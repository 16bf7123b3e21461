#include "validation/score/regions.h"

#include <algorithm>

#include "validation/score/error_kernels.h"
#include "validation/score/units.h"

namespace ulpgate {
namespace {

struct bounded_error {
  value_range inputs;
  double ulps;
  double absolute;
};

// A subnormal result can be off by half its size and yet by few ULPs. That counts as underflow.
bool is_ordinary(dtype type, const bounded_error& error, double least_size) {
  return error.ulps <= 1 || (error.ulps <= ordinary_ulps(type) && error.absolute < least_size / 2);
}

void add(const scoring_task& task, const bounded_error& error, double least_size, error_regions& regions) {
  if (is_ordinary(task.rules.result, error, least_size)) {
    regions.ordinary_ulp = std::max(regions.ordinary_ulp, error.ulps);
    return;
  }
  error_region& region = error.absolute <= underflow_error(task.rules.result) ? regions.underflowing : regions.far_off;
  region.inputs.near_zero = near_zero_in(task.inputs[0]);
  region.inputs.add(error.inputs);
  region.max_ulp = std::max(region.max_ulp, error.ulps);
  region.max_abs_error = std::max(region.max_abs_error, error.absolute);
}

}  // namespace

void find_regions(const scored_batch& batch, error_regions& regions) {
  if (!batch.may_exceed(std::min(regions.ordinary_ulp, 1.0))) return;
  const double smallest_normal = format_of(batch.task.rules.result).smallest_normal();
  for (std::size_t lane = 0; lane < batch.count; ++lane) {
    const float error = batch.errors[lane];
    const double size = std::abs(batch.exact[lane]);
    if (error == no_error || std::isinf(error) || (error < regions.ordinary_ulp * 0.999 && size >= smallest_normal))
      continue;
    add(batch.task,
        {value_range::point(batch.position(lane)), std::min(batch.ulp_error(lane).high, 0x1p1000),
         batch.abs_error(lane).high},
        size, regions);
  }
}

bool find_regions(const chunk_summary& summary, error_regions& regions) {
  const scoring_task& task = summary.task;
  if (summary.most_ulp <= 1) {
    regions.ordinary_ulp = std::max(regions.ordinary_ulp, summary.most_ulp);
    return true;
  }
  if (!summary.inputs) return false;
  const value_range size = exact_magnitude_over(*task.reference, *summary.inputs);
  const dtype type = task.rules.result;
  if (size.high > std::max(4 * size.low, format_of(type).smallest_normal())) {  // The bound would say little.
    if (summary.most_ulp > ordinary_ulps(type)) return false;
    regions.ordinary_ulp = std::max(regions.ordinary_ulp, summary.most_ulp);
    return true;
  }
  add(task, {*summary.inputs, summary.most_ulp, abs_error_bound(task.rules.result, summary.most_ulp, size)}, size.low,
      regions);
  return true;
}

}  // namespace ulpgate
