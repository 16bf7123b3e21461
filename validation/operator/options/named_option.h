// An option that is given any number of times, each as VALUE or NAME=VALUE.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validation/usage_error.h"

namespace ulpgate {

struct option_entry {
  std::string name;  // Empty if it has none.
  std::string value;
  std::string typed;  // All of it.
};

// A formula or a file's name may hold an equals sign too, and then has no name.
option_entry split_entry(const std::string& typed);

enum class entry_names : std::uint8_t { required, optional };

// Throws if its name is not among `names`, or it lacks one that is required.
void check_name(std::string_view flag, const option_entry& entry, const std::vector<std::string>& names,
                entry_names rule);

template <class Value>
class named_option {
 public:
  using parser = Value (*)(const option_entry&);

  named_option(const char* flag, parser parse) : flag_(flag), parse_(parse) {}

  void add(const std::string& typed) {
    option_entry entry = split_entry(typed);
    values_.push_back(parse_(entry));
    entries_.push_back(std::move(entry));
  }

  void clear() {
    entries_.clear();
    values_.clear();
  }

  const char* flag() const { return flag_; }
  const std::vector<option_entry>& entries() const { return entries_; }
  const std::vector<Value>& values() const { return values_; }
  bool empty() const { return entries_.empty(); }

  // The names are known only once the operator's definition is.
  void check_names(const std::vector<std::string>& names, entry_names rule) const {
    for (const option_entry& entry : entries_) check_name(flag_, entry, names, rule);
  }

  bool has(std::string_view name) const { return std::ranges::count(entries_, name, &option_entry::name) != 0; }

  // The values of exactly this name.
  std::vector<Value> named(std::string_view name) const {
    std::vector<Value> found;
    for (std::size_t at = 0; at < entries_.size(); ++at) {
      if (entries_[at].name == name) found.push_back(values_[at]);
    }
    return found;
  }
  std::vector<Value> unnamed() const { return named(""); }

  // The values of this name, or else those without a name.
  std::vector<Value> all_for(std::string_view name) const { return has(name) ? named(name) : unnamed(); }
  std::optional<Value> one_for(std::string_view name) const {
    const std::vector<Value> found = all_for(name);
    if (found.size() > 1) throw usage_error("{} is given twice for {}", flag_, name);
    return found.empty() ? std::nullopt : std::optional(found[0]);
  }

 private:
  const char* flag_;
  parser parse_;
  std::vector<option_entry> entries_;
  std::vector<Value> values_;  // One for each entry.
};

}  // namespace ulpgate
