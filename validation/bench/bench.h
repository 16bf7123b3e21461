#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace ulpgate::bench {

// `work` handles this many elements each time that it is called.
void add(const std::string& name, std::uint64_t elements, std::function<void()> work);

void add_sweeps();
void add_models();

}  // namespace ulpgate::bench
