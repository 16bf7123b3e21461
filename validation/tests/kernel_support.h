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
LocalTensor<T> tabulated(TPipe& pipe, std::size_t count, const std::function<double(int)>& value_at) {
  const LocalTensor<T> tensor = fresh<T>(pipe, count);
  for (int at = 0; at < static_cast<int>(tensor.GetSize()); ++at) tensor.SetValue(at, value_at(at));
  return tensor;
}

template <class T>
LocalTensor<T> filled(TPipe& pipe, std::size_t count, double value) {
  return tabulated<T>(pipe, count, [value](int) { return value; });
}

template <class Tensor>
boost::test_tools::assertion_result holds(const Tensor& tensor, int count, const std::function<double(int)>& value_at) {
  boost::test_tools::assertion_result result(true);
  for (int at = 0; at < count && result; ++at) {
    const auto value = static_cast<double>(tensor.GetValue(at));
    result = value == value_at(at);
    if (!result) result.message() << "element " << at << " is " << value << ", not " << value_at(at);
  }
  return result;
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
