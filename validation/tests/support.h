// What the tests share.
#pragma once

#include <boost/test/unit_test.hpp>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "validation/files/results.h"
#include "validation/score/encoding.h"

namespace ulpgate::test {

std::string data_file(const std::string& name);

// The model's result for one tuple, through the suite's plan for that cell.
std::uint64_t model_bits(const cell_key& key, const std::vector<double>& inputs);

// The message of what `action` throws; empty if it throws nothing.
std::string failure_of(const std::function<void()>& action);

boost::test_tools::assertion_result mentions(const std::string& text, const std::vector<std::string>& phrases);

// Calls `action` under each instruction set of this machine.
void for_each_isa(const std::function<void()>& action);

struct command_result {
  int status;
  std::string output;  // Both streams.
};

// A directory that lasts as long as the test.
class scratch_directory {
 public:
  scratch_directory();
  ~scratch_directory();
  scratch_directory(const scratch_directory&) = delete;
  scratch_directory& operator=(const scratch_directory&) = delete;

  std::filesystem::path path(const std::string& name) const { return root_ / name; }
  std::string write(const std::string& name, const std::string& contents) const;
  std::string write_values(const std::string& name, dtype type, const std::vector<double>& values) const;  // Raw.
  std::string read(const std::string& name) const;

  // Runs it in this directory, with the built ulpgate on the path and the test data in $DATA.
  command_result shell(const std::string& command) const;

 private:
  std::filesystem::path root_;
};

// The command ends with this status, and its output has these phrases.
boost::test_tools::assertion_result ends_with(const command_result& result, int status,
                                              const std::vector<std::string>& phrases = {});

}  // namespace ulpgate::test
