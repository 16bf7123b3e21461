// Scores a dump.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "validation/check/agreement.h"
#include "validation/criteria/options.h"
#include "validation/files/results.h"

namespace ulpgate {

struct check_options {
  std::string op;  // One of these three is the reference.
  std::string formula;
  std::string golden;
  std::string scale;
  std::vector<std::string> inputs;
  std::string actual;
  std::string dtype;
  std::string shape;
  std::string arch;
  std::string variant = "default";
  bool flush = false;
  bool saturate = false;

  criterion_options limits;
  std::string baseline_dump;
  std::filesystem::path shipped_contract;  // The limit with --arch, unless another is given.
  unsigned threads = 0;
};

struct three_way {
  agreement with_model;
  int uncertain_steps = 0;  // The most of one instruction.
  double model_max_ulp = 0;
};

struct check_result {
  cell scored;
  std::vector<std::uint64_t> shape;
  bool passed = false;
  std::string criterion;
  std::vector<objection> failures;
  std::string advice;
  std::vector<element> worst;  // Special mismatches first.
  std::vector<std::string> patterns;
  std::optional<three_way> compared;
};

check_result check_dump(const check_options& options);

std::string check_text(const check_result& result);
std::string check_json(const check_result& result);

}  // namespace ulpgate
