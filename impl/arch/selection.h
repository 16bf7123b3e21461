// Which instruction an architecture runs for a call, and how well that instruction is known.
#pragma once

#include "impl/arch/architecture.h"
#include "impl/isa/instruction.h"

namespace ulpgate {

// Settings that cannot change the bits keep their defaults, so equal instructions mean equal code.
instruction select_instruction(const architecture& arch, bool saturating, const call_kind& call);

// How many representable values a device may be from the model.
int uncertain_steps(const instruction& step);

evidence evidence_of(const architecture& arch, const instruction& step);

}  // namespace ulpgate
