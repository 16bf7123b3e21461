#include "impl/framework/tiling_keys.h"

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "framework/template_keys.h"

namespace ulpgate {
namespace {

constexpr std::size_t most_declared_keys = 4096;

// A kernel that is linked into the program may declare its keys before this file's static objects exist.
std::set<std::uint64_t>& all_keys() {
  static std::set<std::uint64_t> keys;
  return keys;
}

}  // namespace

bool declare_key(std::uint64_t key) { return all_keys().size() < most_declared_keys && all_keys().insert(key).second; }

bool declare_keys(const template_parameters& declared, std::initializer_list<template_parameters> selections) {
  for (const template_parameters& selection : selections) {
    std::vector<std::uint64_t> keys{0};
    for (const template_parameter& allowed : std::span(selection.entries, selection.size)) {
      const auto* own = std::ranges::find(declared.entries, std::string_view(allowed.name), &template_parameter::name);
      if (own == std::end(declared.entries)) continue;
      std::vector<std::uint64_t> longer;
      for (std::uint64_t index = 0; allowed.value_at(index) != invalid_tiling_key && longer.size() < most_declared_keys;
           ++index) {
        for (const std::uint64_t key : keys)
          longer.push_back(key | own->encode(allowed.value_at(index)) << declared.first_bit(own - declared.entries));
      }
      keys = std::move(longer);
    }
    std::ranges::for_each(keys, declare_key);
  }
  return true;
}

const std::set<std::uint64_t>& declared_tiling_keys() { return all_keys(); }

}  // namespace ulpgate
