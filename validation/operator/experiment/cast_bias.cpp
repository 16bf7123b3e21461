#include "validation/operator/experiment/cast_bias.h"

#include <fmt/format.h>

#include <algorithm>

#include "validation/common/text.h"
#include "validation/tensors/stored_rows.h"

namespace ulpgate {
namespace {

const char* mode_name(rounding mode) {
  switch (mode) {
    case rounding::nearest_even: return "CAST_RINT";
    case rounding::nearest_away: return "CAST_ROUND";
    case rounding::down: return "CAST_FLOOR";
    case rounding::up: return "CAST_CEIL";
    case rounding::toward_zero: return "CAST_TRUNC";
    case rounding::odd: return "CAST_ODD";
  }
  return "";
}

// Counts the results that change when the Cast rounds to nearest. The last three are balances: the results that the
// directed Cast moves that way, less those that it moves the other way.
struct changes {
  std::int64_t count = 0;
  std::int64_t further = 0;  // From the exact value.
  std::int64_t upward = 0;
  std::int64_t outward = 0;

  void add(double directed, double nearest, double exact) {
    if (directed == nearest || !std::isfinite(directed)) return;
    const auto sign = [](double value) { return value > 0 ? 1 : value < 0 ? -1 : 0; };
    ++count;
    further += sign(std::abs(directed - exact) - std::abs(nearest - exact));
    upward += sign(directed - nearest);
    outward += sign(std::abs(directed) - std::abs(nearest));
  }

  // A Cast that only splits a value changes results as chance does, by a balance of about the root of their count.
  bool shows_bias() const {
    const auto is_clear = [&](std::int64_t balance) {
      return balance > 0 && 4 * balance >= count && balance * balance > 9 * count;
    };
    return is_clear(further) && is_clear(std::max(std::abs(upward), std::abs(outward)));
  }

  const char* direction() const {
    if (std::abs(upward) >= std::abs(outward)) return upward > 0 ? "upward" : "downward";
    return outward > 0 ? "away from zero" : "toward zero";
  }
};

}  // namespace

bool is_directed(const narrowing_cast& cast) { return cast.mode != rounding::nearest_away; }

std::string text_of(const narrowing_cast& cast) {
  return fmt::format("{}:{}: Cast with {}", std::filesystem::path(cast.site.file).filename().string(), cast.site.line,
                     mode_name(cast.mode));
}

std::vector<std::string> biased_casts(const instruction_trace& trace, const scoring_task& task,
                                      const output_samples& samples) {
  const dtype type = task.rules.result;
  std::vector<std::string> messages;
  for (const varied_results& varied : samples.variations) {
    if (!varied.variation.nearest_cast_at || is_integer(type)) continue;
    changes found;
    const auto compare = [&](const scored_batch& batch) {
      for (std::size_t lane = 0; lane < batch.count; ++lane) {
        if (batch.errors[lane] == no_error || std::isinf(batch.errors[lane])) continue;
        found.add(decode(type, bits_at(type, samples.results.data(), batch.first + lane)).high, batch.results[lane],
                  batch.exact[lane]);
      }
    };
    const stored_rows rows = rows_of(samples, varied.results, {});
    sweep(task, rows.inputs, rows.results, {.threads = 1, .observers = {{compare}}});
    if (!found.shows_bias()) continue;
    const auto cast = std::ranges::find_if(trace.narrowing_casts, [&](const narrowing_cast& each) {
      return is_directed(each) && each.site == varied.variation.nearest_cast_at;
    });
    messages.push_back(fmt::format("{} biases the output {}, in {}; CAST_RINT has no bias", text_of(*cast),
                                   found.direction(), counted(found.count, "result")));
  }
  return messages;
}

}  // namespace ulpgate
