// operator() hands the kernel a C++ reference. Whether it reads or writes through it shows only afterwards.
#pragma once

#include <array>
#include <vector>

#include "impl/core/calls.h"

namespace ulpgate {

struct core;

class scalar_references {
 public:
  void add(core& state, const caller& from, const scalar_place& place);

  // Tells the observers of each as a store if its element has changed, and otherwise as a load.
  void resolve(core& state) {
    if (!open_.empty()) resolve_oldest(state, open_.size());
  }

 private:
  struct reference {
    caller from;
    local_view local;
    global_view global;  // Without memory for a local tensor.
    std::byte* data;
    std::int64_t bytes;
    std::array<std::byte, 16> old_value;
  };

  void resolve_oldest(core& state, std::size_t count);

  std::vector<reference> open_;
};

}  // namespace ulpgate
