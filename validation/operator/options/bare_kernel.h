// A kernel that has no operator definition, as ulpgate.toml describes it. docs/bare-kernels.md has the keys.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace ulpgate {

// C++ on the tensors' shapes, with the line of the file that it is from.
struct shape_expression {
  std::string text;
  int line = 0;
};

struct tensor_argument {
  bool is_input = false;  // It may be both.
  bool is_output = false;
  std::vector<std::string> types;
  std::vector<shape_expression> shape;  // By axis. Empty for that of the first input.
};

// It is an attribute of the operator, so the reference sees it and --attr can change it.
struct constant_argument {
  std::variant<std::int64_t, double, bool> value;
};

struct computed_argument {
  shape_expression value;
};

struct workspace_argument {
  shape_expression bytes;
};

struct tiling_field {
  std::string name;
  shape_expression value;
};

struct tiling_argument {
  std::string type;
  std::vector<tiling_field> fields;
  std::optional<shape_expression> call;  // Fills it, in place of the fields.
  std::filesystem::path source;          // Has the type and the function of that call.
};

struct kernel_argument {
  std::string name;
  std::variant<tensor_argument, constant_argument, computed_argument, workspace_argument, tiling_argument> role;
};

struct bare_kernel {
  std::filesystem::path described_in;
  std::filesystem::path source;
  std::string entry;  // With any template arguments.
  shape_expression blocks;
  std::optional<shape_expression> requirement;
  std::vector<kernel_argument> arguments;
};

}  // namespace ulpgate
