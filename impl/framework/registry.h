// What host code registers through OP_ADD, IMPL_OP_OPTILING and the like, while its static objects are constructed.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "framework/op_def.h"

namespace ulpgate {

struct tiling_class {
  std::string name;
  std::string kernel_declaration;
};

struct operator_registry {
  std::vector<ops::OpDef> definitions;
  std::map<std::string, host_functions> functions;     // By the operator's name.
  std::map<std::string, tiling_class> tiling_classes;  // Likewise, or by NAME_KEY.
};

// All that was registered since the last call, so that each loaded module gets a registry of its own.
operator_registry take_registrations();

}  // namespace ulpgate
