// The host's instruction set and threads.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace ulpgate {

// For the model, the reference and the scorer alike. Call it while nothing is being measured.
// The first measurement picks the best, if nothing has been picked.
void select_isa(const std::string& name);
void select_default_isa_once();

unsigned thread_count(unsigned wanted);  // 0 means one per processor.

// Calls work(item, thread) for each item, in the default floating-point environment. Each thread takes its items in
// ascending order. After a failure no item starts, and the exception of the lowest failed item is rethrown.
void parallel_for(std::size_t items, unsigned threads, const std::function<void(std::size_t, unsigned)>& work);

}  // namespace ulpgate
