#include "impl/framework/missing_axes.h"

#include <stdexcept>

#include "framework/graph_types.h"

namespace ulpgate {
namespace {

thread_local bool* has_read_one = nullptr;  // Null unless somebody asks.

}  // namespace

void note_missing_axis() {
  if (has_read_one == nullptr) return;
  *has_read_one = true;
  throw std::out_of_range("the shape does not have this axis");
}

bool reads_missing_axis(const std::function<void()>& host_code) {
  bool found = false;
  has_read_one = &found;
  try {
    host_code();
  } catch (const std::exception&) {  // Any other failure is for the real call to report.
  }
  has_read_one = nullptr;
  return found;
}

}  // namespace ulpgate
