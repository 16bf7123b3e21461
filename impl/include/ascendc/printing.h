// PRINTF and DumpTensor. They print only under ULPGATE_PRINTS, since a sweep launches a kernel hundreds of times.
#pragma once

#include "ascendc/tensor.h"
#include "impl/core/printing.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

#ifdef ULPGATE_PRINTS
template <typename... Arguments>
void PRINTF(const char* format, const Arguments&... arguments) {
  ulpgate::print_formatted(format, {arguments...});
}

template <template <typename> class Tensor, typename T>
void DumpTensor(const Tensor<T>& tensor, std::uint32_t desc, std::uint32_t dumpSize, const ShapeInfo& shapeInfo = {},
                ULPGATE_SITE) {
  const std::int64_t row_length = shapeInfo.shapeDim == 0 ? 0 : shapeInfo.shape[shapeInfo.shapeDim - 1];
  ulpgate::print_tensor({site, desc, ulpgate::element_type<T>, dumpSize, row_length}, tensor.view());
}
#else
template <typename... Arguments>
void PRINTF(const Arguments&...) {}
template <typename... Arguments>
void DumpTensor(const Arguments&...) {}
#endif

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
