// The algorithms that a Config argument chooses among.
#pragma once

#include "ascendc/declaring.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

enum class ExpAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
struct ExpConfig {
  ExpAlgo algo = ExpAlgo::INTRINSIC;
};
inline constexpr ExpConfig DEFAULT_EXP_CONFIG{};

enum class LnAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
struct LnConfig {
  LnAlgo algo = LnAlgo::INTRINSIC;
};
inline constexpr LnConfig DEFAULT_LN_CONFIG{};

enum class ReciprocalAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
struct ReciprocalConfig {
  ReciprocalAlgo algo = ReciprocalAlgo::INTRINSIC;
};
inline constexpr ReciprocalConfig DEFAULT_RECIPROCAL_CONFIG{};

enum class SqrtAlgo {
  INTRINSIC,
  FAST_INVERSE,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};
struct SqrtConfig {
  SqrtAlgo algo = SqrtAlgo::INTRINSIC;
};
inline constexpr SqrtConfig DEFAULT_SQRT_CONFIG{};

enum class RsqrtAlgo {
  INTRINSIC,
  FAST_INVERSE,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};
struct RsqrtConfig {
  RsqrtAlgo algo = RsqrtAlgo::INTRINSIC;
};
inline constexpr RsqrtConfig DEFAULT_RSQRT_CONFIG{};

enum class DivAlgo {
  INTRINSIC,
  DIFF_COMPENSATION,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};
struct DivConfig {
  DivAlgo algo = DivAlgo::INTRINSIC;
};
inline constexpr DivConfig DEFAULT_DIV_CONFIG{};

// An enumerator that is missing here throws, which does not compile.
template <class Algo>
constexpr ulpgate::algorithm algorithm_of(Algo algo) {
  using ulpgate::algorithm;
  if (algo == Algo::INTRINSIC) return algorithm::intrinsic;
  if (algo == Algo::PRECISION_1ULP_FTZ_TRUE) return algorithm::p1_ftz_true;
  if (algo == Algo::PRECISION_1ULP_FTZ_FALSE) return algorithm::p1_ftz_false;
  if constexpr (std::is_same_v<Algo, DivAlgo>) {
    if (algo == Algo::DIFF_COMPENSATION) return algorithm::diff_compensation;
    if (algo == Algo::PRECISION_0ULP_FTZ_TRUE) return algorithm::p0_ftz_true;
    if (algo == Algo::PRECISION_0ULP_FTZ_FALSE) return algorithm::p0_ftz_false;
  } else if constexpr (std::is_same_v<Algo, SqrtAlgo> || std::is_same_v<Algo, RsqrtAlgo>) {
    if (algo == Algo::FAST_INVERSE) return algorithm::fast_inverse;
    if (algo == Algo::PRECISION_0ULP_FTZ_FALSE) return algorithm::p0_ftz_false;
  }
  throw algo;
}

// Architectures without Config arguments accept none but the default.
#define ULPGATE_REQUIRE_CONFIG(name, T, config)                                                                  \
  ULPGATE_REQUIRE_THAT(ulpgate::accepts_algorithm(ulpgate::target, ulpgate::api::name, ulpgate::element_type<T>, \
                                                  algorithm_of(config.algo)),                                    \
                       T, #name " of ", " with this Config")

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
