// Tells, from a compiler's errors, what an operator uses that the model lacks.
#pragma once

#include <string>
#include <vector>

namespace ulpgate {

// The vendor's headers that ours stand in for. An operator may include any of them.
std::vector<std::string> vendor_headers();

// Empty if the errors name none.
std::string missing_header(const std::string& errors);

// A line for each kind of name, with the first place of each name. Empty if the errors are of another kind.
std::string missing_api(const std::vector<std::string>& headers, const std::string& errors);

}  // namespace ulpgate
