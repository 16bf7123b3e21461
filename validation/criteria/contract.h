// The limits that a release must keep. docs/formats.md describes the file.
#pragma once

#include <filesystem>

#include "validation/criteria/limit.h"
#include "validation/files/results.h"

namespace ulpgate {

// One [[limit]] table.
struct contract_entry {
  cell_filter patterns;  // With * and ?.
  clause stated;
  per_outcome<std::optional<std::uint64_t>> counts;  // For the whole cell.

  bool matches(const cell_key& key) const;
  // The first of its ops or variants that none of the keys has. One good name in a list would hide a misspelt one.
  std::optional<std::string> unknown_name(std::span<const cell_key> keys) const;
};

struct contract {
  std::filesystem::path file;
  std::vector<contract_entry> entries;

  // Later entries add to earlier ones, and replace what those state about the same results.
  limit limit_of(const cell_key& key) const;
  // A cell that a device's own tables gave is held to the limit for a device.
  limit limit_for(const cell& one) const;
};

contract read_contract(const std::filesystem::path& file);

// The parts of a variant, such as alpha=1e+5 and y of alpha=1e+5+y.
std::vector<std::string> labels_of(const std::string& variant);

}  // namespace ulpgate
