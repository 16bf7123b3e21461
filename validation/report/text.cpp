#include "validation/report/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace ulpgate {

double headline_error(const cell& one) {
  return one.measured.worst_scaled ? one.measured.max_scaled_ulp() : one.measured.max_ulp();
}

std::string headline_text(const cell& one) {
  if (one.was_stopped()) return one.record.value().fault.empty() ? "not run" : "fault";
  return one.measured.scored() == 0 ? "none" : ulps(headline_error(one));
}

std::string max_ulp_text(const measurement& measured) {
  return measured.scored() == 0 ? "none" : fmt::format("{:.7g}", measured.max_ulp());
}

std::string spread_text(const cell& one) {
  if (!one.record || !one.record->spread) return "";
  const auto [least, most] = std::ranges::minmax(*one.record->spread);
  return ulps(least) == ulps(most) ? ulps(most) : fmt::format("{} to {}", ulps(least), ulps(most));
}

const cell* representative(const results& run, std::string_view op, std::string_view type, std::string_view arch) {
  const cell* chosen = nullptr;
  for (const cell& one : run.cells) {
    if (one.key.arch != arch || one.key.op != op || one.key.dtype != type) continue;
    if (one.key.variant == "default") return &one;
    if (chosen == nullptr || headline_error(one) > headline_error(*chosen)) chosen = &one;
  }
  return chosen;
}

std::string_view meaning_of(evidence grade) {
  constexpr std::string_view meanings[] = {
      "The bits follow from the vendor's documentation or source and IEEE 754. They were not checked on a device.",
      "The bits come from a capture of your own device.",
      "An inferred algorithm reproduces every published device sample. These are few, so other inputs may differ.",
      ("The vendor does not publish its Exp, Ln, Sqrt and Div. The model rounds each correctly, and a device may be "
       "one step away in each. 3510 documents 1 ULP. 2201 promises no bound: one step is what its few published "
       "samples show."),
      ("What decides these bits is not published for this chip. A neighbour's behaviour stands in, and a device may "
       "differ.")};
  return meanings[static_cast<int>(grade)];
}

}  // namespace ulpgate
