// What the user says about an operator's tensors and attributes.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "validation/criteria/options.h"
#include "validation/files/results.h"
#include "validation/files/tensor.h"

namespace ulpgate {

// Each entry of the first lists is VALUE or NAME=VALUE, as it was typed.
struct operator_options {
  std::filesystem::path directory;
  std::vector<std::string> references, scales, goldens, inputs, saves, shapes, attributes, values, ranges,
      tensor_counts;
  std::vector<std::string> cores, unscored;
  std::vector<std::string> include_paths, macros;
  cell_filter filter;
  bool full_depth = false;

  bool flush = false;
  bool saturate = false;

  criterion_options limits;
  std::filesystem::path baseline;  // Empty if there is none.

  static constexpr double default_timeout = 10;
  double timeout = default_timeout;  // Processor seconds for one block of one launch.
  bool debug = false;
  std::filesystem::path cache;
  unsigned threads = 0;

  bool has_reference() const { return !references.empty() || !goldens.empty(); }
  // Those that decide a cell's figures, each as it is typed. Files count by their contents instead.
  std::vector<std::string> deciding() const;
  // Measures and judges one cell again.
  std::string command_for(const cell_key& key) const;
};

// The entries of one option, by name. An entry without one is under "".
class named_values {
 public:
  // Throws if a name is not among `names`, or an entry lacks one that it needs.
  named_values(std::string_view option, const std::vector<std::string>& entries, const std::vector<std::string>& names,
               bool name_is_optional);

  // The entries of exactly this name.
  std::vector<std::string> all(const std::string& name) const;
  // The one of this name, or else the one without a name.
  std::optional<std::string> find(const std::string& name) const;

 private:
  std::string option_;
  std::multimap<std::string, std::string> entries_;
};

// Of a list that commas separate. The option is named in the error.
std::vector<double> parse_numbers(std::string_view option, const std::string& text);
std::int64_t whole_number(std::string_view option, double value, double lowest, double highest);
// Where all the ranges that are given for an input hold. One with the input's name replaces those without.
std::optional<value_range> range_for(const named_values& ranges, const std::string& input);

// What the operator uses and the model lacks. The command line ends with status 4.
class unsupported_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace ulpgate
