// Users' spellings of types and architectures.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "impl/arch/architecture.h"
#include "impl/sync/finding.h"

namespace ulpgate {

// In lower case, without underscores, hyphens or spaces.
std::string folded(std::string_view name);

std::optional<dtype> find_dtype(std::string_view name);

// These throw a usage_error that lists the choices.
dtype dtype_named(std::string_view name);
const architecture& architecture_named(std::string_view name);
finding_kind finding_kind_named(std::string_view name);

}  // namespace ulpgate
