#include "validation/operator/search/lowest_rank.h"

#include <algorithm>

#include "impl/framework/missing_axes.h"
#include "validation/operator/experiment/further_launches.h"
#include "validation/operator/experiment/planner.h"

namespace ulpgate {
namespace {

bool gives_right_results(experiment& trial, const call_shapes& shapes) {
  bool is_wrong = false;
  further_launches launches(trial,
                            [&](const tensor_call&, const expected_output&, const row_origin&) { is_wrong = true; });
  return launches.run_everyday(shapes) && !is_wrong;
}

bool is_meant(experiment& trial, const call_shapes& shapes) {
  const auto verdict_of = [&](const std::function<bool()>& test) {
    return tried_apart(trial, [&] { return std::string(test() ? "yes" : ""); });
  };
  const auto takes_axis_for_granted = [&] { return reads_missing_axis([&] { plan_call(trial, shapes); }); };
  if (verdict_of(takes_axis_for_granted) == "yes")
    return verdict_of([&] { return gives_right_results(trial, shapes); }) == "yes";
  // A crash is no refusal.
  return verdict_of([&] { return plan_and_refer(trial, shapes).answer != host_answer::refuses; }) != "";
}

}  // namespace

std::size_t lowest_meant_rank(experiment& trial) {
  if (!trial.options.ranks.empty()) return *trial.options.ranks.begin();
  for (std::size_t rank = 1; trial.space.has_open_shapes() && rank <= highest_generated_rank; ++rank) {
    for (const std::uint64_t length : {64, 4096}) {
      shape_type shape(rank, 1);
      shape.back() = length;
      if (is_meant(trial, trial.space.same_shapes(0, trial.space.core_counts()[0], shape))) return rank;
    }
  }
  return 1;
}

}  // namespace ulpgate
