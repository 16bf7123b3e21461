// What the user says about an operator's tensors and attributes.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "validation/criteria/options.h"
#include "validation/files/results.h"
#include "validation/operator/options/bare_kernel.h"
#include "validation/operator/options/special_kind.h"
#include "validation/operator/options/values.h"

namespace ulpgate {

// Whether a --reference is a C++ file or a Python file, and no formula.
bool names_reference_file(const std::string& typed);

struct python_function {
  std::filesystem::path file;
  std::string name;  // Empty if it is to be found.
};

struct operator_options {
  std::filesystem::path directory;
  std::string case_name;  // In its ulpgate.toml.
  std::vector<std::string> all_cases;
  std::optional<bare_kernel> bare;

  named_option<std::string> formulas{"--reference", text_in};
  std::optional<std::filesystem::path> reference_file;
  std::optional<python_function> python_reference;
  std::string python;  // The interpreter, if one is named.
  named_option<std::string> scales{"--scale", text_in};
  named_option<std::string> goldens{"--golden", text_in};  // FILE or FILE:TENSOR, as are the inputs.
  std::vector<std::string> unscored;

  named_option<std::string> inputs{"--input", text_in};
  named_option<std::vector<double>> values{"--value", values_in};
  named_option<value_range> ranges{"--range", range_in};
  named_option<shape_type> shapes{"--shape", shape_in};
  named_option<std::vector<double>> tensor_counts{"--tensors", counts_in};
  named_option<std::string> attributes{"--attr", text_in};  // Only the definition says what type each has.
  std::vector<int> cores;
  std::set<std::size_t> ranks;  // Of generated shapes. Empty means all that the operator takes.
  std::set<special_kind> left_out;
  named_option<std::string> saves{"--save", text_in};

  std::vector<std::string> include_paths;
  std::vector<std::string> macros;
  cell_filter filter;
  bool full_depth = false;

  bool flush = false;
  bool saturate = false;
  std::optional<bool> auto_sync;  // In place of the setting in the operator's build files.

  criterion_options limits;
  std::filesystem::path baseline;  // Empty if there is none.

  bool shrinks_failures = true;
  std::filesystem::path failures;  // The directory for their tensors. Empty if they are not saved.

  static constexpr double default_timeout = 10;
  double timeout = default_timeout;  // Processor seconds for one block of one launch.
  bool debug = false;
  std::filesystem::path cache;
  unsigned threads = 0;

  void add_reference(const std::string& typed);  // A formula, a C++ file or a Python file.
  void add_cores(const std::string& typed);
  void add_rank(const std::string& typed);
  void add_left_out(const std::string& typed);

  bool has_reference() const { return !formulas.empty() || reference_file || python_reference || !goldens.empty(); }
  bool scores(const std::string& output) const { return std::ranges::count(unscored, output) == 0; }
  // Where all the ranges that are given for an input hold. One with the input's name replaces those without.
  std::optional<value_range> range_for(const std::string& input) const;
  // The file of each of these inputs. Files without a name go, in order, to those that have no other values.
  std::vector<std::optional<std::string>> input_files(const std::vector<std::string>& names) const;

  // Those that decide a cell's figures, each as it is typed. Files count by their contents instead.
  std::vector<std::string> deciding() const;
  // Measures and judges one cell again.
  std::string command_for(const cell_key& key) const;
};

}  // namespace ulpgate
