#include "validation/score/regions.h"

#include <algorithm>

#include "validation/score/error_kernels.h"
#include "validation/score/units.h"

namespace ulpgate {
namespace {

struct large_error {
  value_range inputs;
  double ulps;
  double absolute;
};

void add(const scoring_task& task, const large_error& error, error_regions& regions) {
  error_region& region = error.absolute <= underflow_error(task.rules.result) ? regions.underflowing : regions.far_off;
  region.inputs.near_zero = near_zero_in(task.inputs[0]);
  region.inputs.add(error.inputs);
  region.max_ulp = std::max(region.max_ulp, error.ulps);
  region.max_abs_error = std::max(region.max_abs_error, error.absolute);
}

}  // namespace

void find_regions(const scored_block& block, error_regions& regions) {
  if (!block.may_exceed(regions.ordinary_ulp)) return;
  for (std::size_t lane = 0; lane < block.count; ++lane) {
    if (block.errors[lane] == no_error || std::isinf(block.errors[lane])) continue;
    const double error = std::min(block.ulp_error(lane).high, 0x1p1000);
    if (error <= regions.ordinary_ulp) continue;
    if (error <= ordinary_ulps(block.task.rules.result)) {
      regions.ordinary_ulp = error;
    } else {
      add(block.task, {value_range::point(block.position(lane)), error, block.abs_error(lane).high}, regions);
    }
  }
}

bool find_regions(const chunk_summary& summary, error_regions& regions) {
  const scoring_task& task = summary.task;
  if (summary.most_ulp <= ordinary_ulps(task.rules.result)) {
    regions.ordinary_ulp = std::max(regions.ordinary_ulp, summary.most_ulp);
    return true;
  }
  if (!summary.inputs) return false;
  const value_range size = exact_magnitude_over(*task.reference, *summary.inputs);
  if (size.high > std::max(4 * size.low, format_of(task.rules.result).smallest_normal())) return false;
  add(task, {*summary.inputs, summary.most_ulp, abs_error_bound(task.rules.result, summary.most_ulp, size)}, regions);
  return true;
}

}  // namespace ulpgate
