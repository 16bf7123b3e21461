#include "validation/suite/launch_search.h"

#include <fmt/format.h>

#include <array>

namespace ulpgate {
namespace {

constexpr std::size_t longest_climbed = 300;
constexpr std::size_t long_length = 1000;  // From here on, a length is drawn only in every sixth pass.

// The data with the largest error so far, in one unit.
struct leader {
  unit_of unit;
  double error = -1;
  std::vector<host_tensor> tensors;
  std::string origin;  // The note of the draw that it descends from.
};

// Nudges up to an eighth of the values.
void mutate(host_tensor& data, random_stream& random) {
  for (std::size_t changes = 1 + random.below(1 + data.values() / 8); changes > 0; --changes) {
    const std::size_t at = random.below(data.values());
    set_bits_at(data.type, data.bytes.data(), at, nudged(data.type, bits_at(data.type, data.bytes.data(), at), random));
  }
}

}  // namespace

void search_launches(const tensor_plan& plan, std::size_t passes, launch_record& record) {
  std::array leaders{leader{unit_of::result}, leader{unit_of::scale}};
  const auto add = [&](const launch_inputs& inputs, const std::string& origin) {
    const row_range rows = record.add(inputs);
    if (inputs.tensors[0].values() > longest_climbed) return;
    for (leader& best : leaders) {
      for (std::uint64_t row = rows.first; row < rows.end; ++row) {
        const std::optional<precise_error> error = record.score(row, best.unit).error;
        if (error && error->value() >= best.error) best = {best.unit, error->value(), inputs.tensors, origin};
      }
    }
  };

  random_stream random(4);
  for (std::size_t pass = 0; pass < passes; ++pass) {
    for (std::size_t at = 0; at < plan.lengths.size(); ++at) {
      if (plan.lengths[at] >= long_length && pass % 6 != 0) continue;
      const data_family family = family_of_draw(pass + pass / 6 + at);
      const std::string note = fmt::format("{} values: {}", plan.lengths[at], name_of(family));
      add({plan.draw(plan.lengths[at], family, random), note}, note);
    }
  }
  for (std::size_t climb = 0; climb < 8 * passes && leaders[climb % 2].error >= 0; ++climb) {
    leader child = leaders[climb % 2];
    mutate(child.tensors[0], random);
    add({std::move(child.tensors), child.origin + ", searched"}, child.origin);
  }
}

}  // namespace ulpgate
