#include "validation/criteria/contract.h"

#include <fnmatch.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cctype>
#include <cstdlib>

#include "validation/files/names.h"

namespace ulpgate {
namespace {

bool name_matches(const std::string& pattern, const std::string& name) {
  return fnmatch(folded(pattern).c_str(), folded(name).c_str(), 0) == 0;
}

// The numbers of an attribute's value, or none if it is text.
std::vector<double> numbers_in(const std::string& value) {
  std::vector<std::string> words;
  boost::split(words, boost::trim_copy_if(boost::to_lower_copy(value), boost::is_any_of("[](){} ")),
               boost::is_any_of(","));
  std::vector<double> numbers;
  for (std::string& word : words) {
    boost::trim(word);
    if (word == "true" || word == "false") word = word == "true" ? "1" : "0";
    char* end = nullptr;
    numbers.push_back(std::strtod(word.c_str(), &end));
    if (word.empty() || *end != '\0') return {};
  }
  return numbers;
}

// In a value every letter counts, and a number is the same however it is written.
bool label_matches(const std::string& pattern, const std::string& label) {
  const std::size_t pattern_sign = pattern.find('=');
  const std::size_t label_sign = label.find('=');
  if (pattern_sign == std::string::npos || label_sign == std::string::npos) return name_matches(pattern, label);
  const std::string wanted = boost::trim_copy(pattern.substr(pattern_sign + 1));
  const std::string value = label.substr(label_sign + 1);
  const std::vector<double> numbers = numbers_in(wanted);
  return name_matches(pattern.substr(0, pattern_sign), label.substr(0, label_sign)) &&
         (numbers.empty() ? fnmatch(wanted.c_str(), value.c_str(), FNM_CASEFOLD) == 0 : numbers == numbers_in(value));
}

// As folded(), but for the minus signs of values.
std::string with_signs(const std::string& text) {
  const std::size_t sign = std::min(text.find('='), text.size());
  return folded(text.substr(0, sign)) + folded(boost::replace_all_copy(text.substr(sign), "-", "~"));
}

bool variant_matches(const std::string& pattern, const std::string& variant) {
  const std::vector<std::string> wanted = labels_of(pattern);
  const std::vector<std::string> labels = labels_of(variant);
  const auto is_among_labels = [&](const std::string& one) {
    return std::ranges::any_of(labels, [&](const std::string& label) { return label_matches(one, label); });
  };
  // A wildcard may stand for several labels.
  if (pattern.find_first_of("*?") != std::string::npos)
    return fnmatch(with_signs(pattern).c_str(), with_signs(variant).c_str(), 0) == 0;
  return wanted.size() == labels.size() && std::ranges::all_of(wanted, is_among_labels);
}

// What a table for the whole cell states replaces all that earlier tables stated about it.
void replace_earlier(const contract_entry& entry, limit& total) {
  for (clause& earlier : total.clauses) {
    if (entry.counts[outcome::special_mismatch]) earlier.special_mismatches.reset();
    if (!entry.stated.allowed.is_stated()) continue;
    if (earlier.allowed.is_stated() && !earlier.special_mismatches) std::erase(total.reasons, earlier.reason);
    earlier.allowed = {};
    earlier.device_ulp.reset();
  }
  std::erase_if(total.clauses,
                [](const clause& each) { return !each.allowed.is_stated() && !each.special_mismatches; });
}

}  // namespace

std::vector<std::string> labels_of(const std::string& variant) {
  std::vector<std::string> labels(1);
  for (std::size_t at = 0; at < variant.size(); ++at) {
    const bool is_sign = std::isdigit(static_cast<unsigned char>(variant[at + 1])) != 0;
    variant[at] == '+' && !is_sign ? void(labels.emplace_back()) : labels.back().push_back(variant[at]);
  }
  return labels;
}

bool falls_under(const cell_key& key, const cell_filter& patterns) {
  const auto allows = [](const std::vector<std::string>& list, const std::string& name, auto matches_one) {
    return list.empty() ||
           std::ranges::any_of(list, [&](const std::string& pattern) { return matches_one(pattern, name); });
  };
  return allows(patterns.ops, key.op, name_matches) && allows(patterns.dtypes, key.dtype, name_matches) &&
         allows(patterns.archs, key.arch, name_matches) && allows(patterns.variants, key.variant, variant_matches);
}

std::optional<std::string> contract_entry::unknown_name(std::span<const cell_key> keys) const {
  for (const auto list : {&cell_filter::ops, &cell_filter::variants}) {
    for (const std::string& name : patterns.*list) {
      contract_entry alone;
      alone.patterns.*list = {name};
      if (std::ranges::none_of(keys, [&](const cell_key& key) { return alone.matches(key); })) return name;
    }
  }
  return {};
}

std::string place_of(const source_call& call) {
  if (call.file.empty()) return "";
  return std::filesystem::path(call.file).filename().string() + ":" + std::to_string(call.line);
}

bool waiver::waives(const cell_key& key, const finding& found) const {
  return found.kind == kind && place_of(found.at) == at && falls_under(key, patterns);
}

limit contract::limit_of(const cell_key& key) const {
  limit total;
  for (const contract_entry& entry : entries) {
    if (!entry.matches(key)) continue;
    const clause& stated = entry.stated;
    if (stated.where.is_everything()) replace_earlier(entry, total);
    if (stated.allowed.is_stated()) total.counts[outcome::misrounded].reset();
    if (stated.allowed.is_stated() || stated.special_mismatches) {
      total.clauses.push_back(stated);
    } else if (stated.device_ulp) {
      for (clause& earlier : total.clauses) {
        if (earlier.where.is_everything()) earlier.device_ulp = stated.device_ulp;
      }
    }
    for (const outcome kind : counted_outcomes) {
      if (entry.counts[kind]) total.counts[kind] = entry.counts[kind];
    }
    total.reasons.push_back(stated.reason);
  }
  return total;
}

limit contract::limit_for(const cell& one) const {
  return one.grade == evidence::captured ? limit_of(one.key).for_device() : limit_of(one.key);
}

}  // namespace ulpgate
