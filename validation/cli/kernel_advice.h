#pragma once

#include "validation/operator/options/options.h"

namespace ulpgate::cli {

// What would accept results that break the options' own criterion; empty if they do not.
std::string advice_on(const results& run, const operator_options& options);

}  // namespace ulpgate::cli
