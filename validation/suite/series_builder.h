// Helpers for the files in ops/ whose op reduces a series.
#pragma once

#include "validation/score/encoding.h"
#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

// Padded to a whole repeat.
template <class T>
AscendC::LocalTensor<T> new_tensor(AscendC::TPipe& pipe, std::size_t count) {
  AscendC::TBuf<> buffer;
  pipe.InitBuffer(buffer,
                  static_cast<std::uint32_t>((count * sizeof(T) + repeat_bytes - 1) / repeat_bytes * repeat_bytes));
  return buffer.Get<T>();
}

template <class T>
AscendC::LocalTensor<T> tensor_of(AscendC::TPipe& pipe, const std::vector<double>& values) {
  const AscendC::LocalTensor<T> tensor = new_tensor<T>(pipe, values.size());
  for (std::size_t at = 0; at < values.size(); ++at) tensor.SetValue(at, values[at]);
  return tensor;
}

template <class T>
AscendC::LocalTensor<float> widened_tensor_of(AscendC::TPipe& pipe, const std::vector<double>& values) {
  const AscendC::LocalTensor<float> wide = new_tensor<float>(pipe, values.size());
  AscendC::Cast(wide, tensor_of<T>(pipe, values), RoundMode::CAST_NONE, static_cast<std::int32_t>(values.size()));
  return wide;
}

// body(pipe, sample) runs on one core and returns the tensor whose first element is the result.
template <class Body>
series_kernel on_one_core(Body body) {
  return [body](const launch_options& options, const series& sample) {
    std::uint64_t bits = 0;
    launch(
        1,
        [&] {
          AscendC::TPipe pipe;
          const auto result = body(pipe, sample);
          bits = bits_at(dtype_of<typename decltype(result)::PrimType>(), result.GetPhyAddr(), 0);
        },
        options);
    return bits;
  };
}

inline cell_plan series_plan(const std::string& op, const std::string& variant, dtype input, dtype result,
                             reference::statistic statistic) {
  constexpr const char* meanings[] = {"sum(x)", "mean(x)", "sum((x - mean(x))**2)", "variance(x)",
                                      "variance(x) * n / (n - 1)"};
  return {.key = {.variant = variant, .dtype = name_of(input)},
          .arch = &target,
          .op = std::make_shared<op_definition>(op_definition{op, {"x"}, meanings[static_cast<int>(statistic)]}),
          .input = input,
          .rules = {result},
          .series_setup = {.statistic = statistic}};
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
