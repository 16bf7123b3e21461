// Kinds of data that trouble an op on whole tensors, such as a sum or a variance.
#pragma once

#include <array>
#include <vector>

#include "impl/numeric/dtype.h"
#include "validation/sweep/random.h"

namespace ulpgate {

enum class data_family : std::uint8_t { everyday, large_mean, constant, cancelling, outliers, mixed_magnitudes };

// In the order in which they are drawn.
constexpr std::array data_families{data_family::everyday,   data_family::large_mean, data_family::constant,
                                   data_family::cancelling, data_family::outliers,   data_family::mixed_magnitudes};
constexpr data_family family_of_draw(std::size_t draw) { return data_families[draw % data_families.size()]; }

const char* name_of(data_family family);

// Values of the `input` type. Their magnitudes stay below 2^10, so that float does not overflow. An f16 result gets
// smaller ones.
std::vector<double> draw_values(dtype input, dtype result, std::size_t length, data_family family,
                                random_stream& random);

}  // namespace ulpgate
