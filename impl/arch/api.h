// The vocabulary in which an architecture says what it accepts.
#pragma once

#include <cstdint>

#include "impl/arch/math_functions.h"
#include "impl/isa/vector_unit.h"
#include "impl/numeric/dtype.h"

namespace ulpgate {

// The functions whose types differ between architectures, under the vendor's names, so that a compile error reads like
// the call that caused it.
// clang-format off
#define ULPGATE_FOR_EACH_BASIC_API(X)                                                                        \
  X(Relu) X(Exp) X(Ln) X(Abs) X(Reciprocal) X(Rsqrt) X(Sqrt) X(Not) X(Neg)                                   \
  X(Add) X(Sub) X(Mul) X(Div) X(Max) X(Min) X(And) X(Or)                                                     \
  X(Adds) X(Muls) X(Maxs) X(Mins) X(ShiftLeft) X(ShiftRight) X(LeakyRelu)                                    \
  X(AddRelu) X(SubRelu) X(MulAddDst) X(Axpy) X(FusedMulAdd) X(MulAddRelu)                                    \
  X(Cast) X(Compare) X(Compares) X(Select)                                                                   \
  X(ReduceSum) X(ReduceMax) X(ReduceMin) X(ReduceDataBlock) X(GetReduceRepeatSumSpr)                         \
  X(GetReduceRepeatMaxMinSpr)                                                                                \
  X(Duplicate) X(Copy) X(Brcb) X(Gather) X(GatherMask) X(CreateVecIndex) X(Transpose) X(TransDataTo5HD)      \
  X(DataCopyPad) X(SetAtomicAdd) X(SetAtomicMax)
#define ULPGATE_FOR_EACH_HIGH_LEVEL_API(X)                                                                   \
  X(ArithProgression) X(Broadcast) X(ClampMax) X(ClampMin) X(Clamp) X(WelfordUpdate) X(WelfordFinalize)      \
  X(Fill) X(InitOutput)

// A function, and the one whose types it has.
#define ULPGATE_FOR_EACH_RELATED_API(X)                                                                      \
  X(FusedMulAddRelu, MulAddRelu) X(CompareScalar, Compares)                                                  \
  X(WholeReduceSum, ReduceSum) X(RepeatReduceSum, ReduceSum) X(ReduceRepeat, ReduceSum)                      \
  X(WholeReduceMax, ReduceMax) X(WholeReduceMin, ReduceMin)                                                  \
  X(BlockReduceSum, ReduceDataBlock) X(BlockReduceMax, ReduceDataBlock) X(BlockReduceMin, ReduceDataBlock)   \
  X(ReducePairElem, ReduceDataBlock) X(PairReduceSum, ReduceDataBlock) X(GetAccVal, GetReduceRepeatSumSpr)   \
  X(GetReduceMaxMinCount, GetReduceRepeatMaxMinSpr)                                                          \
  X(SetPadValue, DataCopyPad) X(SetAtomicType, SetAtomicAdd) X(SetAtomicMin, SetAtomicMax)                   \
  X(Arange, ArithProgression) X(BroadCast, Broadcast) X(InitGlobalMemory, Fill)
// clang-format on

// The rest of the API, which does not depend on the architecture: each group's title and names.
constexpr const char* common_api[][2] = {
    {"Tensors", "LocalTensor GlobalTensor LocalMemAllocator ListTensorDesc TensorDesc ShapeInfo GetShapeSize"},
    {"Buffers", "TPipe TQue TQueBind TBuf GetTPipePtr PopStackBuffer GetUBSizeInBytes GetRuntimeUBSize"},
    {"Copies", "DataCopy SetAtomicNone DisableDmaAtomic ReadGmByPassDCache WriteGmByPassDCache"},
    {"Registers", "SetVectorMask ResetMask SetMaskCount SetMaskNorm GetCmpMask SetCmpMask SetDeqScale InitSocState"},
    {"Older names", "AscendCUtils GetSysWorkSpacePtr"},
    {"On 2201 and 3510", "GetSaturationFlag SetSaturationFlag"},
    {"Cores", "GetBlockIdx GetBlockNum GetSubBlockIdx GetTaskRation GetUserWorkspace Trap"},
    {"Scalars", "DivCeil AlignUp CeilDivision GetDataBlockSizeInBytes ToFloat ToBfloat16"},
    {"Types", "IsSameType SupportType Conditional Std"},
    {"Pipes", "PipeBarrier SetFlag WaitFlag TQueSync Mutex AllocMutexID ReleaseMutexID"},
    {"Between cores", "SyncAll IBSet IBWait CrossCoreSetFlag CrossCoreWaitFlag DataCacheCleanAndInvalid"},
    {"No effect", "Barrier SetSysWorkspace DataSyncBarrier SetNextTaskStart WaitPreTaskEnd GetSystemCycle"},
    {"Printing", "printf PRINTF DumpTensor"}};

// clang-format off
#define ULPGATE_ENUMERATOR(name) name,
#define ULPGATE_MATH_ENUMERATOR(name, ...) name,
#define ULPGATE_RELATED_ENUMERATOR(name, row) name = row,
enum class api : std::uint8_t {
  ULPGATE_FOR_EACH_BASIC_API(ULPGATE_ENUMERATOR)
  ULPGATE_FOR_EACH_MATH_FUNCTION(ULPGATE_MATH_ENUMERATOR)
  ULPGATE_FOR_EACH_HIGH_LEVEL_API(ULPGATE_ENUMERATOR)
  ULPGATE_FOR_EACH_RELATED_API(ULPGATE_RELATED_ENUMERATOR)
};

struct api_row {
  const char* name;
  bool is_high_level;
};
#define ULPGATE_BASIC_ROW(name) {#name, false},
#define ULPGATE_MATH_ROW(name, ...) {#name, true},
#define ULPGATE_HIGH_LEVEL_ROW(name) {#name, true},
inline constexpr api_row api_rows[] = {
  ULPGATE_FOR_EACH_BASIC_API(ULPGATE_BASIC_ROW)
  ULPGATE_FOR_EACH_MATH_FUNCTION(ULPGATE_MATH_ROW)
  ULPGATE_FOR_EACH_HIGH_LEVEL_API(ULPGATE_HIGH_LEVEL_ROW)
};
// clang-format on

struct related_api {
  const char* name;
  api row;
};
#define ULPGATE_RELATED_ROW(name, row) {#name, api::row},
inline constexpr related_api related_apis[] = {ULPGATE_FOR_EACH_RELATED_API(ULPGATE_RELATED_ROW)};

constexpr int api_count = sizeof api_rows / sizeof(api_row);
using api_set = enum_set<api, __uint128_t>;
static_assert(api_count <= 128, "api_set has a bit for each function");

// Level 2 takes a count; level 0 takes one of two kinds of mask.
enum class call_form : std::uint8_t { count, continuous_mask, bit_mask };

// The Config algorithms of all functions. P0 and P1 are the vendor's PRECISION_0ULP and PRECISION_1ULP.
enum class algorithm : std::uint8_t {
  intrinsic,
  fast_inverse,
  diff_compensation,
  p1_ftz_true,
  p0_ftz_true,
  p0_ftz_false,
  p1_ftz_false,
};

enum class RoundMode : std::uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
};
using mode_set = enum_set<RoundMode>;

enum class ReduceOrder : std::uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

// All of a call that decides which instruction runs.
struct call_kind {
  api function;
  dtype type;    // Of the result.
  dtype source;  // Of the operands.
  call_form form = call_form::count;
  algorithm algo = algorithm::intrinsic;
  RoundMode mode = RoundMode::CAST_NONE;
  CMPMODE comparison = CMPMODE::LT;
};

// From strong to weak.
enum class evidence : std::uint8_t { specified, captured, matched, bounded, assumed };

}  // namespace ulpgate
