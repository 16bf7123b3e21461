// Runs and scores an operator on one chip, with one combination of types.
#pragma once

#include "validation/operator/experiment/rehearsed_subject.h"
#include "validation/operator/layouts/signature.h"

namespace ulpgate {

class python_process;

// What all signatures of a run use.
struct shared_tools {
  const compiler& builds;
  const python_process* python;  // Null without a Python reference.
};

// With nothing measured.
cell blank_cell(const signature& op, const operator_options& options);

// A cell for each output. Throws refused_call if the operator takes none of the shapes.
// `crash` is what ended an earlier try, with its process.
std::vector<cell> measure_signature(const shared_tools& tools, const signature& op, const operator_options& options,
                                    const std::optional<known_crash>& crash);

}  // namespace ulpgate
