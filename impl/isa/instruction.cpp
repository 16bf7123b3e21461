#include "impl/isa/instruction.h"

namespace ulpgate {

bool narrows(const instruction& cast) {
  if (is_integer(cast.type) || cast.type == cast.source) return false;
  // A float type holds every value of a shorter type, and not every value of another type of its own size.
  return size_of(cast.type) <= size_of(cast.source);
}

}  // namespace ulpgate
