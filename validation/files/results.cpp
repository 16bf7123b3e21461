#include "validation/files/results.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "validation/files/names.h"
#include "validation/score/encoding.h"
#include "validation/usage_error.h"

namespace ulpgate {

void coverage::leave_out(const std::string& what) {
  if (std::ranges::count(left_out, what) == 0) left_out.push_back(what);
}

std::string cell_key::text() const {
  return fmt::format("{} {}{}{}", op, dtype, variant == "default" ? "" : fmt::format(" ({})", variant),
                     arch.empty() ? "" : " on " + arch);
}

bool cell_filter::matches(const cell_key& key) const {
  const auto allows = [](const std::vector<std::string>& list, const std::string& name) {
    return list.empty() || std::ranges::find(list, name) != list.end();
  };
  return allows(ops, key.op) && allows(variants, key.variant) && allows(dtypes, key.dtype) && allows(archs, key.arch);
}

std::string cell_filter::options() const {
  std::vector<std::string> parts;
  for (const auto& [option, list] :
       {std::pair{"op", &ops}, {"variant", &variants}, {"dtype", &dtypes}, {"arch", &archs}}) {
    if (!list->empty()) parts.push_back(fmt::format("--{} {}", option, fmt::join(*list, ",")));
  }
  return fmt::to_string(fmt::join(parts, " "));
}

std::string_view name_of(evidence grade) {
  constexpr std::string_view names[] = {"specified", "captured", "matched", "bounded", "assumed"};
  return names[static_cast<int>(grade)];
}

std::vector<binade_run> binade_runs(const cell& one) {
  std::vector<binade_run> runs;
  const int bias = format_of(one.input_type(0)).max_exponent;
  for (int binade = 0; binade < binade_count; ++binade) {
    const double most = one.measured.binade_maxima[binade];
    const bool negative = binade >= binade_count / 2;
    const int exponent = binade % (binade_count / 2) - bias;
    if (most < 0 || exponent > bias) continue;
    // Three digits, and no finer than the fast tier can promise.
    const double error = std::stod(most < 1 ? fmt::format("{:.3f}", most) : fmt::format("{:.2e}", most));
    if (!runs.empty() && runs.back().negative == negative && runs.back().last == exponent - 1 &&
        runs.back().error == error) {
      runs.back().last = exponent;
    } else {
      runs.push_back({negative, exponent, exponent, error});
    }
  }
  return runs;
}

results read_merged(const std::vector<std::filesystem::path>& files) {
  results whole = read_results(files.front());
  std::map<unsigned, std::filesystem::path> seen{{whole.shard_index, files.front()}};
  for (const auto& file : std::span(files).subspan(1)) {
    const results part = read_results(file);
    const auto require = [&](bool same, std::string_view what) {
      if (!same)
        throw usage_error("{} and {} are not shards of one run: they differ in {}", files.front().string(),
                          file.string(), what);
    };
    require(part.shard_count == whole.shard_count, "the number of shards");
    require(part.source == whole.source && part.version == whole.version, "the build of ulpgate or the capture");
    require(part.depth == whole.depth, "depth");
    require(part.filter == whole.filter, "their filters");
    require(std::ranges::equal(part.cells, whole.cells, {}, &cell::key, &cell::key), "their cells");
    const auto has_same_limits = [](const cell& a, const cell& b) {
      return a.measured.count == 0 || b.measured.count == 0 ||
             std::ranges::equal(a.measured.assessments, b.measured.assessments, {}, &assessment::limit,
                                &assessment::limit);
    };
    require(std::ranges::equal(part.cells, whole.cells, has_same_limits), "their contracts");
    if (const auto [earlier, added] = seen.emplace(part.shard_index, file); !added) {
      throw usage_error("shard {}/{} is repeated: {} and {}", part.shard_index, part.shard_count,
                        earlier->second.string(), file.string());
    }
    for (std::size_t at = 0; at < whole.cells.size(); ++at) {
      whole.cells[at].measured.merge(part.cells[at].measured);
      if (whole.cells[at].hazards.empty()) whole.cells[at].hazards = part.cells[at].hazards;
    }
  }
  if (seen.size() != whole.shard_count) {
    std::vector<unsigned> missing;
    for (unsigned index = 0; index < whole.shard_count && missing.size() < 20; ++index) {
      if (!seen.contains(index)) missing.push_back(index);
    }
    throw usage_error("{} of {} shards are missing: {}", whole.shard_count - seen.size(), whole.shard_count,
                      fmt::to_string(fmt::join(missing, ", ")));
  }
  whole.shard_index = 0;
  whole.shard_count = 1;
  return whole;
}

std::vector<std::string> distinct(const results& run, std::string cell_key::*part) {
  std::vector<std::string> names;
  if (part == &cell_key::arch) std::ranges::transform(run.archs, std::back_inserter(names), &arch_entry::id);
  for (const cell& one : run.cells) {
    if (std::ranges::find(names, one.key.*part) == names.end()) names.push_back(one.key.*part);
  }
  if (part == &cell_key::dtype)
    std::ranges::stable_sort(names, {}, [](const std::string& name) { return find_dtype(name).value_or(dtype::f64); });
  return names;
}

}  // namespace ulpgate
