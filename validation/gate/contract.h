// The limits that a release must keep. docs/formats.md describes the file.
#pragma once

#include <filesystem>

#include "validation/files/results.h"

namespace ulpgate {

constexpr std::uint64_t any_count = UINT64_MAX;

struct limit {
  std::optional<double> max_ulp;
  std::optional<double> max_scaled_ulp;
  std::optional<double> device_ulp;  // For a real device, where the model may be a step away from it.
  per_outcome<std::optional<std::uint64_t>> counts;
  std::vector<std::string> reasons;
  std::string title;  // Of a standard, which the other members cannot express.

  bool states_accuracy() const { return max_ulp || max_scaled_ulp; }
  std::uint64_t allowed(outcome kind) const {
    return counts[kind].value_or(kind == outcome::misrounded ? any_count : 0);
  }
  std::string text() const;
  limit for_device() const;
};

struct contract_entry {
  cell_filter patterns;  // With * and ?.
  limit stated;
  unsigned line = 0;

  bool matches(const cell_key& key) const;
};

struct contract {
  std::filesystem::path file;
  std::vector<contract_entry> entries;

  // Later entries add to earlier ones, and one that states an accuracy replaces the accuracy stated before it.
  limit limit_of(const cell_key& key) const;
};

contract read_contract(const std::filesystem::path& file);

}  // namespace ulpgate
