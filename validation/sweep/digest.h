// A digest is the sum, modulo 2^64, of the XXH3 hashes of fixed chunks of results, each seeded with its index.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ulpgate {

using hash_function = std::uint64_t(const void* data, std::size_t size, std::uint64_t seed);

hash_function hash_bytes;

namespace baseline {
hash_function hash_bytes;
}  // namespace baseline
namespace avx2 {
hash_function hash_bytes;
}  // namespace avx2

}  // namespace ulpgate
