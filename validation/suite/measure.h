// Measures one built-in cell.
#pragma once

#include "validation/criteria/limit.h"
#include "validation/suite/suite.h"

namespace ulpgate {

// The inputs of a cell that is not swept exhaustively. They depend on the op and type, not on the architecture.
std::shared_ptr<const input_table> sample_inputs(const cell_plan& plan, bool full_depth);

struct plan_options {
  bool full_depth = false;
  bool takes_shortcuts = true;
};

// `samples` is null for an exhaustive sweep or a series. Each result is held to the `limits`.
measurement measure_plan(const cell_plan& plan, plan_options how, std::shared_ptr<const input_table> samples,
                         std::span<const limit> limits = {}, const sweep_options& options = {});

std::vector<element> measure_hazards(const cell_plan& plan);

}  // namespace ulpgate
