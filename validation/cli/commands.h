// The commands. Each returns the exit status, and throws for bad usage or input.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "validation/check/check.h"
#include "validation/gate/gate.h"
#include "validation/operator/options/options.h"

namespace ulpgate::cli {

enum exit_status : std::uint8_t {
  success = 0,
  inaccurate = 1,
  bad_usage = 2,
  kernel_faulted = 3,
  unsupported = 4,
  internal_error = 5
};

constexpr const char* default_report = "ulpgate-report";

// The values of all options. A command reads those that it declares.
struct arguments {
  cell_filter filter;
  bool full_depth = false;
  std::string shard = "0/1";
  std::filesystem::path out;
  std::vector<std::filesystem::path> results;
  bool markdown_only = false;
  bool no_shortcuts = false;

  std::filesystem::path contract;
  std::filesystem::path baseline;
  bool no_baseline = false;
  bool partial = false;
  bool require_full = false;

  criterion_options limits;
  operator_options kernel;
  std::vector<arguments> operator_cases;  // For kernel: each case of each directory, with the options of its file.
  check_options check;
  std::filesystem::path save;
  std::vector<std::string> values;
  std::optional<std::uint64_t> sample;
  std::vector<std::string> dumps;

  std::vector<std::string> sources;
  std::string program_arch = "2201";
  std::vector<std::string> passed_on;  // The words after --.

  std::string capture_identity;
  unsigned threads = 0;
  bool json = false;
  bool api = false;
};

using command = exit_status(const arguments& given);
command kernel, exec, compile, run, gate, accept, report, check, eval, explain, probe, list;

// A file that is installed with the program.
std::filesystem::path shipped_file(const char* name);

}  // namespace ulpgate::cli
