// A device's own results for the instructions whose algorithm is not published.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "validation/files/disk.h"

namespace ulpgate {

// The inputs of a device run: x_f16.bin with every half, and x_f32.bin with a sample of every binade.
std::vector<output_file> probe_inputs(const std::filesystem::path& directory);

struct imported_capture {
  std::string contents;
  std::string comparison;  // With the model, a line for each dump.
  std::vector<std::filesystem::path> read;
};

// Each dump is OP=FILE, and holds that op's results for x_f16.bin or for x_f32.bin.
imported_capture import_capture(const std::string& arch, const std::vector<std::string>& dumps);

// Makes the suite use a capture's half tables while it lives.
class active_capture {
 public:
  explicit active_capture(const std::filesystem::path& file);
  ~active_capture();
  active_capture(const active_capture&) = delete;
  active_capture& operator=(const active_capture&) = delete;

  const std::string& arch() const { return arch_; }
  const std::string& identity() const { return identity_; }

 private:
  std::string arch_;
  std::string identity_;
  std::unique_ptr<struct device_tables> tables_;
};

}  // namespace ulpgate
