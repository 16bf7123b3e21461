// An operator's op_host/, built and loaded: its definition, and its functions for one architecture.
#pragma once

#include "impl/arch/architecture.h"
#include "impl/framework/registry.h"
#include "validation/operator/toolchain/compiler.h"

namespace ulpgate {

struct host_code : operator_registry {
  std::vector<std::string> notes;  // On the sources that were left out.

  // The notes, to end a message about something that is missing.
  std::string left_out() const;
};

// Runs the operator's code, so it belongs under run_isolated.
// Without an architecture, it has only the sources that all share. The result lasts as long as the program.
const host_code& load_host_code(const compiler& tools, const operator_options& options, const architecture* arch);

// Those of the form op_host/NAME/: all if `folder` has no source of its own, or else the one with the directory's name.
std::vector<std::filesystem::path> operator_folders_in(const std::filesystem::path& folder);

// The sources in `folder` and in those, each followed by those of its subfolder for this architecture, such as arch35/.
std::vector<std::filesystem::path> sources_in(const std::filesystem::path& folder, const architecture* arch);

// AddCustom becomes add_custom.
std::string snake_case(const std::string& name);

}  // namespace ulpgate
