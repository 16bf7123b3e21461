#include "validation/operator/options/values.h"

#include <boost/algorithm/string.hpp>
#include <cmath>

#include "validation/check/columns.h"
#include "validation/tensors/host_tensor.h"

namespace ulpgate {

std::vector<double> parse_numbers(std::string_view option, const std::string& text) {
  const std::string list = boost::trim_copy_if(text, boost::is_any_of("[](){} "));
  std::vector<std::string> words;
  if (!list.empty()) boost::split(words, list, boost::is_any_of(","));
  std::vector<double> numbers;
  for (std::string& word : words) {
    boost::trim(word);
    char* end = nullptr;
    numbers.push_back(std::strtod(word.c_str(), &end));
    if (word.empty() || *end != '\0') throw usage_error("{}: '{}' is not a number", option, word);
  }
  return numbers;
}

std::int64_t whole_number(std::string_view option, double value, double lowest, double highest) {
  if (value != std::floor(value) || value < lowest || value > highest)
    throw usage_error("{}: {} is not a whole number from {} to {}", option, value, lowest, highest);
  return static_cast<std::int64_t>(value);
}

shape_type shape_in(const option_entry& entry) {
  const std::optional<shape_type> shape = shape_option(entry.value);
  if (!shape) throw usage_error("--shape must be sizes such as 6x7");
  require_size(entry.name.empty() ? "a tensor" : entry.name, *shape, most_sparse_elements);
  return *shape;
}

value_range range_in(const option_entry& entry) {
  const std::string& text = entry.value;
  const std::vector<double> ends =
      parse_numbers("--range", boost::replace_all_copy(boost::replace_all_copy(text, "..", ","), ":", ","));
  if (ends.size() != 2 || !(ends[0] <= ends[1]))
    throw usage_error("--range must be LOW,HIGH with LOW at most HIGH, not '{}'", text);
  return {ends[0], ends[1]};
}

std::vector<double> values_in(const option_entry& entry) {
  return parse_numbers(entry.name.empty() ? "--value" : "--value " + entry.name, entry.value);
}

std::vector<double> counts_in(const option_entry& entry) { return parse_numbers("--tensors", entry.value); }

}  // namespace ulpgate
