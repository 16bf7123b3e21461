// Helpers for the files in ops/ whose op reduces a series.
#pragma once

#include <cstring>

#include "validation/score/encoding.h"
#include "validation/suite/op_builder.h"
#include "validation/suite/series.h"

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
auto on_one_core(Body body) {
  return [body](const launch_options& options, const std::vector<host_tensor>& inputs) {
    host_tensor output;
    launch(
        1,
        [&] {
          AscendC::TPipe pipe;
          const auto result = body(pipe, series_in(inputs));
          output.type = dtype_of<typename decltype(result)::PrimType>();
          output.reshape({1});
          std::memcpy(output.bytes.data(), result.GetPhyAddr(), output.bytes.size());
        },
        options);
    return output;
  };
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
