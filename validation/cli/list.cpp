// What is supported where.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "impl/arch/casts.h"
#include "impl/arch/chips.h"
#include "impl/arch/table.h"
#include "impl/lanes/isa.h"
#include "validation/cli/commands.h"
#include "validation/report/matrix.h"
#include "validation/report/text.h"
#include "validation/suite/suite.h"

namespace ulpgate::cli {
namespace {

std::string architecture_list(const cell_filter& filter) {
  text_table table{{"arch", "product", "numerics", "UB KiB", "chip names"}};
  for (const architecture& arch : architectures) {
    if (!cell_filter{.archs = filter.archs}.matches({.arch = std::to_string(arch.id)})) continue;
    std::string names;
    for (const chip& each : chips()) names += each.arch == arch.id ? std::string(each.name) + " " : "";
    table.push_back({std::to_string(arch.id), arch.product,
                     arch.stand_in == 0 ? "published" : fmt::format("as {}", arch.stand_in),
                     std::to_string(arch.ub_bytes / 1024), names});
  }
  return aligned(table);
}

// Architectures with the same types share a row. With an op filter, each variant has rows of its own.
std::string op_list(const cell_filter& filter) {
  results blank;
  for (const cell_plan* plan : plans_matching(filter))
    blank.cells.push_back({.key = plan->key, .traits = plan->traits});
  const bool by_variant = !filter.ops.empty();
  text_table table{{"op", by_variant ? "variant" : "", "dtypes", "architectures"}};
  std::vector<std::pair<cell_key, std::vector<std::string>>> groups;
  for (const cell& one : blank.cells) {
    const cell_key group{one.key.op, by_variant ? one.key.variant : "", "", one.key.arch};
    auto found = std::ranges::find(groups, group, [](const auto& entry) { return entry.first; });
    std::vector<std::string>& types =
        (found != groups.end() ? *found : groups.emplace_back(group, std::vector<std::string>{})).second;
    const std::string type = one.key.dtype + (one.traits.has(trait::via_float) ? "*" : "");
    if (std::ranges::count(types, type) == 0) types.push_back(type);
  }
  for (const auto& [group, types] : groups) {
    const std::vector<std::string> row{group.op, group.variant, fmt::to_string(fmt::join(types, " "))};
    const auto same = std::ranges::find_if(
        table, [&](const auto& other) { return std::equal(row.begin(), row.end(), other.begin()); });
    (same != table.end() ? same->back() : table.emplace_back(row).emplace_back()) += group.arch + " ";
  }
  return aligned(table) + "* widened, computed in float and rounded back." +
         (by_variant ? "\n" : " --op lists an op's variants.\n");
}

// Architectures with the same entry share a row.
template <class Entry>
void add_rows(text_table& table, const std::string& name, const cell_filter& filter, Entry entry_of) {
  const std::size_t first = table.size();
  for (const architecture& arch : architectures) {
    const std::string entry = entry_of(arch);
    if (entry.empty() || !cell_filter{.archs = filter.archs}.matches({.arch = std::to_string(arch.id)})) continue;
    const auto same = std::find_if(table.begin() + static_cast<std::ptrdiff_t>(first), table.end(),
                                   [&](const auto& row) { return row[2] == entry; });
    (same != table.end()
         ? *same
         : table.emplace_back(std::vector<std::string>{table.size() == first ? name : "", "", entry}))[1] +=
        fmt::format("{} ", arch.id);
  }
}

std::string types_of(const architecture& arch, api function) {
  std::string text;
  for (int number = 0; number < dtype_count; ++number) {
    const auto type = static_cast<dtype>(number);
    const bool has_masks =
        api_rows[static_cast<int>(function)].is_high_level || arch.accepts(function, type, call_form::bit_mask);
    if (arch.accepts(function, type)) text += fmt::format("{}{} ", name_of(type), has_masks ? "" : "*");
  }
  return text;
}

std::string casts_of(const architecture& arch, dtype from) {
  std::string text;
  for (int number = 0; number < dtype_count; ++number) {
    if (!cast_modes(arch, from, static_cast<dtype>(number)).empty())
      text += fmt::format("{} ", name_of(static_cast<dtype>(number)));
  }
  return text;
}

std::string api_list(const cell_filter& filter) {
  text_table table{{"function", "architectures", "types; * only with a count"}};
  text_table related{{"function", "others with its types"}};
  for (int number = 0; number < api_count; ++number) {
    const char* name = api_rows[number].name;
    add_rows(table, name, filter, [&](const architecture& arch) { return types_of(arch, static_cast<api>(number)); });
    std::string others;
    for (const related_api& each : related_apis) {
      if (each.row == static_cast<api>(number)) others += fmt::format("{} ", each.name);
    }
    if (!others.empty()) related.push_back({name, others});
  }
  for (int number = 0; number < dtype_count; ++number) {
    const auto from = static_cast<dtype>(number);
    add_rows(table, fmt::format("Cast from {}", name_of(from)), filter,
             [&](const architecture& arch) { return casts_of(arch, from); });
  }
  text_table common{{"other API", ""}};
  for (const auto& [title, members] : common_api) common.push_back({title, members});
  return fmt::format("{}\n{}\n{}", aligned(table), aligned(related), aligned(common));
}

}  // namespace

exit_status list(const arguments& given) {
  const cell_filter filter = resolved(given.filter);
  if (given.api) {
    fmt::print("{}", api_list(filter));
    return success;
  }
  fmt::print("{}\n{}\nInstruction sets of this machine, for --isa: {}\n", architecture_list(filter), op_list(filter),
             fmt::join(available_isas(), " "));
  return success;
}

}  // namespace ulpgate::cli
