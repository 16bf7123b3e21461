// Tells, from a compiler's errors, what an operator uses that the model lacks.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "validation/operator/process/file_owners.h"

namespace ulpgate {

// The vendor's headers that ours replace, also where an include path has them. Every source starts with ours, so these
// are empty.
std::vector<std::string> vendor_headers();

// Those of these headers that the directory lacks.
void create_empty(const std::filesystem::path& directory, const std::vector<std::string>& names);

// The text for another of the vendor's headers that is not found. What it would declare may still be missing.
std::optional<std::string> stand_in_for(const std::string& header);

// Empty if the errors name none.
std::string missing_header(const std::string& errors);

// A line for each kind of name, with the first place of each name. Empty if the errors are of another kind.
std::string missing_api(const std::vector<std::string>& headers, const std::string& errors, const file_owners& owners);

}  // namespace ulpgate
