#include "validation/score/encoding.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "reference/interval/real.h"

namespace ulpgate {
namespace {

static_assert(std::endian::native == std::endian::little, "tensors are stored in the device's byte order");

double two_to(int exponent) { return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52); }

std::uint64_t infinity_bits(dtype type) { return top_bit(type) - (1ULL << (format_of(type).precision - 1)); }

std::int64_t signed_value(dtype type, std::uint64_t bits) {
  const int unused = 64 - bit_count(type);
  return static_cast<std::int64_t>(bits << unused) >> unused;
}

reference::exact_value decode_integer(dtype type, std::uint64_t bits) {
  const auto exactly = [](auto value) -> reference::exact_value {
    const auto low = value % 4096;
    const double upper = static_cast<double>(value - low);
    const double high = upper + static_cast<double>(low);
    return {high, static_cast<double>(low) - (high - upper)};
  };
  return is_unsigned(type) ? exactly(bits) : exactly(signed_value(type, bits));
}

}  // namespace

double float_format::smallest_normal() const { return two_to(1 - max_exponent); }
double float_format::largest() const { return two_to(max_exponent) * (2 - two_to(1 - precision)); }

reference::exact_value decode(dtype type, std::uint64_t bits) {
  if (is_integer(type)) return decode_integer(type, bits);
  if (type == dtype::f64) return {std::bit_cast<double>(bits)};
  const auto [precision, bias] = format_of(type);
  const std::uint64_t magnitude = bits & (top_bit(type) - 1);
  const auto field = static_cast<int>(magnitude >> (precision - 1));
  const std::uint64_t hidden = 1ULL << (precision - 1);
  double value = static_cast<double>((magnitude & (hidden - 1)) | (field != 0 ? hidden : 0)) *
                 two_to(std::max(field, 1) - bias - precision + 1);
  if (magnitude >= infinity_bits(type)) value = magnitude == infinity_bits(type) ? HUGE_VAL : std::nan("");
  return {(bits & top_bit(type)) != 0 ? -value : value};
}

double nearest_in(dtype type, double value) { return decode(type, encode(type, value)).high; }

std::uint64_t encode(dtype type, double value) {
  if (type == dtype::f64) return std::bit_cast<std::uint64_t>(value);
  if (is_integer(type)) {
    value = std::isnan(value) ? 0 : std::nearbyint(value);
    if (value >= decode(type, highest_bits(type)).high) return highest_bits(type);
    if (value <= decode(type, lowest_bits(type)).high) return lowest_bits(type);
    return (value < 0 ? 0 - static_cast<std::uint64_t>(-value) : static_cast<std::uint64_t>(value)) & all_ones(type);
  }
  if (std::isnan(value)) return top_bit(type) - 1;
  const auto [precision, bias] = format_of(type);
  const std::uint64_t sign = std::signbit(value) ? top_bit(type) : 0;
  // Most values are normal ones of the format already, and need only their fields moved.
  const auto bits = std::bit_cast<std::uint64_t>(std::abs(value));
  if (bits << (11 + precision) == 0 && std::abs(value) >= two_to(1 - bias) && std::abs(value) < two_to(bias + 1))
    return sign | (bits - (static_cast<std::uint64_t>(1023 - bias) << 52)) >> (53 - precision);
  const double magnitude = reference::quantize(std::abs(value), precision, bias, reference::direction::rint);
  if (std::isinf(magnitude)) return sign | infinity_bits(type);
  const int place = reference::last_place(magnitude, precision, bias);
  const std::uint64_t binades_above_lowest = place + precision - 2 + bias;
  return sign | ((binades_above_lowest << (precision - 1)) + static_cast<std::uint64_t>(magnitude * two_to(-place)));
}

std::uint64_t highest_bits(dtype type) {
  return is_unsigned(type) ? all_ones(type) : is_integer(type) ? top_bit(type) - 1 : infinity_bits(type) - 1;
}

std::uint64_t lowest_bits(dtype type) {
  return is_unsigned(type) ? 0 : is_integer(type) ? top_bit(type) : top_bit(type) | highest_bits(type);
}

bool is_subnormal(dtype type, std::uint64_t bits) {
  const std::uint64_t magnitude = bits & (top_bit(type) - 1);
  return !is_integer(type) && magnitude != 0 && magnitude >> (format_of(type).precision - 1) == 0;
}

std::string hex_of(dtype type, std::uint64_t bits) { return fmt::format("0x{:0{}x}", bits, 2 * size_of(type)); }

std::string decimal_of(dtype type, std::uint64_t bits) {
  if (is_integer(type)) return is_unsigned(type) ? fmt::to_string(bits) : fmt::to_string(signed_value(type, bits));
  const double value = decode(type, bits).high;
  if (std::isnan(value)) return "nan";
  // A large float's shortest digits would be padded with zeros, which reads as another integer.
  const bool padded = type == dtype::f32 && std::abs(value) > 0x1p24 && std::abs(value) < 1e16;
  if (type == dtype::f64 || padded) return fmt::to_string(value);
  return type == dtype::f32 ? fmt::to_string(static_cast<float>(value)) : fmt::format("{:.5g}", value);
}

}  // namespace ulpgate
