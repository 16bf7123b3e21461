#pragma once

#include <string_view>

namespace ulpgate {

extern const std::string_view version;
// Of the sources that decide results. Shards and interrupted runs are joined only if it agrees.
extern const std::string_view source_hash;

}  // namespace ulpgate
