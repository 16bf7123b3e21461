// A cast to an integer with saturation switched off. It keeps the low bits of the rounded value. An infinity still
// gives the type's limit, and a NaN gives 0.
#include <algorithm>
#include <cstring>

#include "impl/lanes/kernel.h"
#include "impl/numeric/float16.h"

namespace ulpgate {
namespace {

constexpr std::size_t piece = 256;

// A finite whole float, modulo 2^64.
std::uint64_t low_bits_of(std::uint32_t whole) {
  const int last_place = static_cast<int>(whole >> 23 & 0xff) - 150;
  const std::uint64_t significand = (whole & 0x7fffff) | 0x800000;
  if (last_place < -23 || last_place >= 64) return 0;
  const std::uint64_t magnitude = last_place < 0 ? significand >> -last_place : significand << last_place;
  return whole >> 31 != 0 ? 0 - magnitude : magnitude;
}

void wrap_piece(const instruction& step, std::byte* results, const std::byte* sources, std::size_t count) {
  const std::size_t size = size_of(step.type);
  std::byte wrapped[piece * sizeof(std::uint64_t)];
  if (is_integer(step.source)) {
    visit_integer(step.source, [&](auto tag) {
      for (std::size_t lane = 0; lane < count; ++lane) {
        const auto value =
            static_cast<std::uint64_t>(+reinterpret_cast<const typename decltype(tag)::type*>(sources)[lane]);
        std::memcpy(wrapped + lane * size, &value, size);
      }
    });
  } else {
    std::uint32_t whole[piece];
    const void* floats = sources;
    if (step.source != dtype::f32) {
      run_lanes({.code = opcode::cast, .source = step.source}, whole, {{{sources}}}, count);
      floats = whole;
    }
    run_lanes({.code = opcode::cast, .mode = step.mode}, whole, {{{floats}}}, count);
    run_lanes({.code = opcode::cast, .type = step.type}, wrapped, {{{whole}}}, count);
    for (std::size_t lane = 0; lane < count; ++lane) {
      if ((whole[lane] & binary32.infinity()) == binary32.infinity()) continue;
      const std::uint64_t value = low_bits_of(whole[lane]);
      std::memcpy(wrapped + lane * size, &value, size);
    }
  }
  std::memcpy(results, wrapped, count * size);
}

}  // namespace

void run_wrapping_cast(const instruction& step, void* result, const lane_source& source, std::size_t count) {
  for (std::size_t done = 0; done < count; done += piece) {
    wrap_piece(step, static_cast<std::byte*>(result) + done * size_of(step.type),
               static_cast<const std::byte*>(source.data) + done * size_of(step.source), std::min(piece, count - done));
  }
}

}  // namespace ulpgate
