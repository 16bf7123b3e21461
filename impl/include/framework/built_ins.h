// What the device compiler gives every source beyond kernel_operator.h: macros for tiling data, and built-in names.
#pragma once

#include <cfloat>
#include <climits>
#include <limits>
#include <utility>

#include "acl/acl.h"
#include "kernel_operator.h"

namespace ulpgate {

template <class Data>
Data read_tiling_data(const void* bytes) {
  Data data;
  __builtin_memcpy(static_cast<void*>(&data), bytes, sizeof data);
  return data;
}

}  // namespace ulpgate

#define REGISTER_TILING_DEFAULT(Data) using ulpgate_tiling_data [[maybe_unused]] = Data
#define REGISTER_TILING_FOR_TILINGKEY(...)
#define REGISTER_NONE_TILING
#define GET_TILING_DATA_WITH_STRUCT(Data, name, bytes) Data name = ::ulpgate::read_tiling_data<Data>(bytes)
#define GET_TILING_DATA(name, bytes) GET_TILING_DATA_WITH_STRUCT(ulpgate_tiling_data, name, bytes)
#define GET_TILING_DATA_MEMBER(Data, member, name, bytes) auto name = ::ulpgate::read_tiling_data<Data>(bytes).member
#define GET_TILING_DATA_PTR_WITH_STRUCT(Data, name, bytes) const Data* name = reinterpret_cast<const Data*>(bytes)
#define __tiling_data_ptr__ const
#define KERNEL_TASK_TYPE_DEFAULT(type)
#define KERNEL_TASK_TYPE(key, type)

#define likely(condition) (condition)
#define unlikely(condition) (condition)
#define __vector__
#define __inline__ inline
#define ASCENDC_ASSERT(condition, ...) ASSERT(condition)
#define ascendc_assert(condition, ...) ULPGATE_ASSERT(condition)

enum CoreType : std::uint8_t { MIX, AIC, AIV };
constexpr CoreType g_coreType = AIV;

template <std::int64_t (*Read)(ulpgate::call_site)>
struct ulpgate_built_in_variable {
  operator std::int64_t() const { return Read(ulpgate::call_site::here()); }
};
constexpr ulpgate_built_in_variable<AscendC::GetBlockIdx> block_idx{};
constexpr ulpgate_built_in_variable<AscendC::GetBlockNum> block_num{};

namespace AscendC {
using ::AIC;
using ::AIV;
using ::g_coreType;

template <typename... Arguments>
void printf(const char* format, const Arguments&... arguments) {
  PRINTF(format, arguments...);
}
}  // namespace AscendC

// Templates, so that they yield to a kernel's own.
template <class A, class B, class = decltype(A() < B())>
constexpr std::common_type_t<A, B> min(A a, B b) {
  return b < a ? b : a;
}
template <class A, class B, class = decltype(A() < B())>
constexpr std::common_type_t<A, B> max(A a, B b) {
  return a < b ? b : a;
}
