#include "impl/framework/registry.h"

#include <utility>

#include "framework/tiling_fields.h"

namespace ulpgate {
namespace {

// Host code that is linked into the program may register before this file's static objects exist.
operator_registry& pending() {
  static operator_registry registry;
  return registry;
}

}  // namespace

host_functions& registered_functions(const char* op) { return pending().functions[op]; }

bool register_definition(const ops::OpDef& definition) {
  pending().definitions.push_back(definition);
  return true;
}

bool register_tiling_class(const char* op, const char* name, const std::string& kernel_declaration) {
  pending().tiling_classes[op] = {name, kernel_declaration};
  return true;
}

operator_registry take_registrations() { return std::exchange(pending(), {}); }

}  // namespace ulpgate
