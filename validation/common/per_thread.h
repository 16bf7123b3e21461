#pragma once

#include <map>
#include <mutex>
#include <thread>

namespace ulpgate {

// A value for each thread that asks. Unlike a thread_local, it belongs to one object and ends with it.
template <class T>
class per_thread {
 public:
  // The arguments construct it, on the thread's first call.
  template <class... Arguments>
  T& own(Arguments&&... arguments) {
    const std::scoped_lock lock(mutex_);
    return values_.try_emplace(std::this_thread::get_id(), std::forward<Arguments>(arguments)...).first->second;
  }

  // Once no thread uses them any more. They come in no fixed order.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const auto& [thread, value] : values_) visit(value);
  }

 private:
  std::mutex mutex_;
  std::map<std::thread::id, T> values_;
};

}  // namespace ulpgate
