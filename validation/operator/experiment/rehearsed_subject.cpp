#include "validation/operator/experiment/rehearsed_subject.h"

#include "validation/operator/process/isolation.h"

namespace ulpgate {

// The verdict is a fault already, so a short time limit can cost only some figures.
void rehearsed_subject::rehearse(const std::function<void()>& action) const {
  constexpr double timeout = 0.5;
  constexpr int most_hangs = 4;
  if (hangs_ == most_hangs) throw kernel_fault(first_.report);
  const isolated_result tried = run_isolated(1, {.timeout = timeout}, [&](std::size_t) {
                                  try {
                                    action();
                                  } catch (const std::exception&) {  // The real call throws it again.
                                  }
                                  return std::string();
                                }).front();
  hangs_ += tried.has_hung ? 1 : 0;
  if (tried.failure) throw kernel_fault(first_.report);
}

void rehearsed_subject::run(tensor_call& call, const launch_variation& variation) {
  rehearse([&] { fragile_.run(call, variation); });
  fragile_.run(call, variation);
}

launch_plan rehearsed_subject::plan(tensor_call& call) const {
  if (first_.may_be_in_host_code) rehearse([&] { fragile_.plan(call); });
  return fragile_.plan(call);
}

}  // namespace ulpgate
