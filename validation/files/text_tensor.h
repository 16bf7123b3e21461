// Numbers as text, as numpy.savetxt and spreadsheets write them. Such a file has no type, so it is read once one is
// known.
#pragma once

#include "validation/files/tensor.h"

namespace ulpgate {

bool has_text_extension(const std::filesystem::path& file);
bool is_unread_text(const tensor& source);

// As values of `type` if the digits are those of such values, and else as f64. Throws if they are too few to tell
// which.
tensor read_text_tensor(const tensor& source, dtype type);

}  // namespace ulpgate
