// Reads the values of options. Each function throws a usage_error that names the option.
#pragma once

#include "validation/files/tensor.h"
#include "validation/operator/options/named_option.h"
#include "validation/score/value_range.h"

namespace ulpgate {

// A list that commas separate, in any brackets or none.
std::vector<double> parse_numbers(std::string_view option, const std::string& text);
std::int64_t whole_number(std::string_view option, double value, double lowest, double highest);

inline std::string text_in(const option_entry& entry) { return entry.value; }
shape_type shape_in(const option_entry& entry);
value_range range_in(const option_entry& entry);
std::vector<double> values_in(const option_entry& entry);
std::vector<double> counts_in(const option_entry& entry);

}  // namespace ulpgate
