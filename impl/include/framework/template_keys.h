// ASCENDC_TPL_*: the template arguments of a kernel's entry point, and how a tiling key encodes them.
// The host and the kernel read the same declaration, as constants.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "framework/data_types.h"

namespace ulpgate {

constexpr std::uint64_t invalid_tiling_key = ~std::uint64_t{0};

// A parameter takes `bits` of the key, from bit 0 upward. An unsigned one is stored as the index of its value.
struct template_parameter {
  static constexpr std::size_t most_words = 96;
  enum : std::uint8_t { range, list, mix };

  const char* name = "";
  int bits = 0;
  bool indexed = false;
  std::size_t size = 0;
  std::uint64_t words[most_words] = {};  // If indexed: the style; for ranges, their number and ends; single values.

  constexpr template_parameter() = default;
  constexpr template_parameter(const char* called, int width, bool by_index, std::initializer_list<std::uint64_t> given)
      : name(called), bits(width), indexed(by_index) {
    for (const std::uint64_t word : given) words[size++] = word;
  }

  // invalid_tiling_key past the last.
  constexpr std::uint64_t value_at(std::uint64_t index) const {
    std::size_t at = !indexed ? 0 : words[0] == list ? 1 : 2;
    for (const std::size_t singles = at == 2 ? 2 + 2 * words[1] : at; at < singles; at += 2) {
      if (index <= words[at + 1] - words[at]) return words[at] + index;
      index -= words[at + 1] - words[at] + 1;
    }
    return at + index < size ? words[at + index] : invalid_tiling_key;
  }

  constexpr std::uint64_t encode(std::uint64_t value) const {
    std::uint64_t index = 0;
    while (indexed && value_at(index) != value && value_at(index) != invalid_tiling_key) ++index;
    return !indexed ? value : value_at(index) == value ? index : invalid_tiling_key;
  }
};

struct template_parameters {
  static constexpr std::size_t most = 24;
  std::size_t size = 0;
  template_parameter entries[most] = {};

  constexpr template_parameters(std::initializer_list<template_parameter> given) {
    for (const template_parameter& entry : given) {
      if (entry.size != 0) entries[size++] = entry;
    }
  }

  constexpr int first_bit(std::size_t position) const {
    return position == 0 ? 0 : first_bit(position - 1) + entries[position - 1].bits;
  }

  template <class... Values>
  constexpr std::uint64_t key_of(Values... values) const {
    const std::uint64_t given[] = {static_cast<std::uint64_t>(values)...};
    std::uint64_t key = 0;
    for (std::size_t at = 0; at < size && at < sizeof...(values); ++at) {
      if (entries[at].encode(given[at]) == invalid_tiling_key) return invalid_tiling_key;
      key |= entries[at].encode(given[at]) << first_bit(at);
    }
    return key;
  }

  constexpr std::uint64_t argument(std::uint64_t key, std::size_t position) const {
    const template_parameter& entry = entries[position];
    const std::uint64_t field = key >> first_bit(position) & (~std::uint64_t{0} >> (64 - entry.bits));
    return entry.indexed ? entry.value_at(field) : field;
  }
};

// A kernel's module calls these as it is loaded, for each key that it has code for.
bool declare_key(std::uint64_t key);
bool declare_keys(const template_parameters& declared, std::initializer_list<template_parameters> selections);

// A header without a guard declares its arguments twice. Overloading on this picks the latest.
template <int Count>
struct declaration_rank : declaration_rank<Count - 1> {};
template <>
struct declaration_rank<0> {};

}  // namespace ulpgate

#define ULPGATE_DECLARED_ARGUMENTS ulpgate_declared_arguments(ulpgate::declaration_rank<200>{})
#define ULPGATE_NUMBERED(name, number) name##number
#define ULPGATE_UNIQUE(name, number) ULPGATE_NUMBERED(name, number)

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2
#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_INPUT(index) (100000000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (900000000 + (index))

#define ASCENDC_TPL_UINT_DECL(name, width, ...) ulpgate::template_parameter(#name, width, true, {__VA_ARGS__})
#define ASCENDC_TPL_BOOL_DECL(name, ...) ulpgate::template_parameter(#name, 1, false, {__VA_ARGS__})
#define ASCENDC_TPL_DTYPE_DECL(name, ...) ulpgate::template_parameter(#name, 8, false, {__VA_ARGS__})
#define ASCENDC_TPL_DATATYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_ARGS_DECL(op, ...)                                                                               \
  static constexpr ulpgate::template_parameters ulpgate_declared_arguments(ulpgate::declaration_rank<__COUNTER__>) { \
    return {__VA_ARGS__};                                                                                            \
  }                                                                                                                  \
  static_assert(true)

#define ASCENDC_TPL_UINT_SEL(name, ...) ASCENDC_TPL_UINT_DECL(name, 0, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) ulpgate::template_parameter()
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) ulpgate::template_parameter()
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) ulpgate::template_parameter()
#define ASCENDC_TPL_ARGS_SEL(...) \
  ulpgate::template_parameters { __VA_ARGS__ }

#ifdef __NPU_ARCH__
#define ASCENDC_TPL_SEL(...)                                                   \
  [[maybe_unused]] const bool ULPGATE_UNIQUE(ulpgate_selected_, __COUNTER__) = \
      ulpgate::declare_keys(ULPGATE_DECLARED_ARGUMENTS, {__VA_ARGS__})
#else
#define ASCENDC_TPL_SEL(...) static_assert(true)
#endif

#define GET_TPL_TILING_KEY(...) ULPGATE_DECLARED_ARGUMENTS.key_of(__VA_ARGS__)
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
