// xxHash picks its vector code when it is compiled, so this is built once per instruction set.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "validation/sweep/digest.h"

namespace ulpgate::ULPGATE_ISA {

std::uint64_t hash_bytes(const void* data, std::size_t size, std::uint64_t seed) {
  return XXH3_64bits_withSeed(data, size, seed);
}

}  // namespace ulpgate::ULPGATE_ISA
