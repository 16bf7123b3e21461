// Compiled once per architecture. The build lists the files of ops/ in suite_ops.h.
#include "suite_ops.h"
#include "validation/suite/op_builder.h"

namespace ulpgate {

void ULPGATE_JOIN(add_plans_of_, __NPU_ARCH__)(plan_list& plans) {
#define ULPGATE_ADD(name) add_##name(plans);
  ULPGATE_FOR_EACH_OP(ULPGATE_ADD)
#undef ULPGATE_ADD
}

}  // namespace ulpgate
