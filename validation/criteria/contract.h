// The limits that a release must keep. docs/formats.md describes the file.
#pragma once

#include <filesystem>

#include "validation/criteria/limit.h"
#include "validation/files/results.h"

namespace ulpgate {

// The patterns may hold * and ?.
bool falls_under(const cell_key& key, const cell_filter& patterns);

// One [[limit]] table.
struct contract_entry {
  cell_filter patterns;
  clause stated;
  per_outcome<std::optional<std::uint64_t>> counts;  // For the whole cell.

  bool matches(const cell_key& key) const { return falls_under(key, patterns); }
  // The first of its ops or variants that none of the keys has. One good name in a list would hide a misspelt one.
  std::optional<std::string> unknown_name(std::span<const cell_key> keys) const;
};

// As a waiver names it: file:line, without the file's directory. Empty if it has no file.
std::string place_of(const source_call& call);

// One [[waiver]] table.
struct waiver {
  cell_filter patterns;
  finding_kind kind{};
  std::string at;
  std::string reason;
  std::string origin;  // The contract's name and line.

  bool waives(const cell_key& key, const finding& found) const;
};

struct contract {
  std::filesystem::path file;
  std::vector<contract_entry> entries;
  std::vector<waiver> waivers;

  // Later entries add to earlier ones, and replace what those state about the same results.
  limit limit_of(const cell_key& key) const;
  // A cell that a device's own tables gave is held to the limit for a device.
  limit limit_for(const cell& one) const;
};

contract read_contract(const std::filesystem::path& file);

// The parts of a variant, such as alpha=1e+5 and y of alpha=1e+5+y.
std::vector<std::string> labels_of(const std::string& variant);

}  // namespace ulpgate
