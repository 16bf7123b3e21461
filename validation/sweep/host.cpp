#include "validation/sweep/host.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "impl/lanes/isa.h"
#include "impl/numeric/float_environment.h"
#include "reference/arrays/arrays.h"
#include "validation/sweep/digest.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

hash_function* chosen_hash = baseline::hash_bytes;
std::once_flag isa_selected;

void follow_model_isa() {
  const bool wide = current_isa() == "avx2";
  reference::use_avx2_arrays(wide);
#ifdef ULPGATE_HAS_AVX2
  chosen_hash = wide ? avx2::hash_bytes : baseline::hash_bytes;
#endif
}

}  // namespace

std::uint64_t hash_bytes(const void* data, std::size_t size, std::uint64_t seed) {
  return chosen_hash(data, size, seed);
}

void select_default_isa_once() { std::call_once(isa_selected, follow_model_isa); }

void select_isa(const std::string& name) {
  if (!use_isa(name))
    throw usage_error("unknown instruction set '{}'; this machine has: {}", name,
                      fmt::to_string(fmt::join(available_isas(), ", ")));
  select_default_isa_once();
  follow_model_isa();
}

unsigned thread_count(unsigned wanted) {
  return wanted != 0 ? wanted : std::max(1U, std::thread::hardware_concurrency());
}

void parallel_for(std::size_t items, unsigned threads, const std::function<void(std::size_t, unsigned)>& work) {
  select_default_isa_once();
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::size_t failed_item = items;
  std::exception_ptr failure;
  const auto take_items = [&](unsigned thread) {
    const default_float_environment environment;
    for (std::size_t item = next++; item < items; item = next++) {
      try {
        work(item, thread);
      } catch (...) {
        next = items;
        const std::scoped_lock lock(mutex);
        if (item < failed_item) failure = std::current_exception();
        failed_item = std::min(failed_item, item);
      }
    }
  };
  {
    std::vector<std::jthread> others;
    for (unsigned thread = 1; thread < std::min<std::size_t>(thread_count(threads), items); ++thread)
      others.emplace_back(take_items, thread);
    take_items(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace ulpgate
