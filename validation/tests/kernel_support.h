// For the tests that are compiled once per architecture.
#pragma once

#include "kernel_operator.h"
#include "ulpgate/launch.h"
#include "validation/tests/support.h"

#define ULPGATE_ARCH_SUITE(name) BOOST_AUTO_TEST_SUITE(ULPGATE_JOIN(name##_, __NPU_ARCH__))

namespace ulpgate::test {
inline namespace ULPGATE_ARCH_NAMESPACE {

using namespace AscendC;

template <class T>
LocalTensor<T> fresh(TPipe& pipe, std::size_t count) {
  TBuf<> buffer;
  pipe.InitBuffer(buffer, static_cast<std::uint32_t>(count * sizeof(T)));
  return buffer.Get<T>();
}

template <class T>
LocalTensor<T> filled(TPipe& pipe, std::size_t count, double value) {
  const LocalTensor<T> tensor = fresh<T>(pipe, count);
  for (std::size_t at = 0; at < tensor.GetSize(); ++at) tensor.SetValue(at, value);
  return tensor;
}

// On the calling thread, so the kernel may assert.
template <class Kernel>
void on_core(Kernel kernel) {
  launch(1, [&] {
    TPipe pipe;
    kernel(pipe);
  });
}

template <class Kernel>
std::string fault_of(Kernel kernel) {
  return failure_of([&] { on_core(kernel); });
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate::test
