// Runs an Ascend C kernel on two cores of the architecture that __NPU_ARCH__ names.
#include <kernel_operator.h>
#include <ulpgate/launch.h>

#include <cstdio>

using namespace AscendC;

constexpr uint32_t per_core = 64;

__global__ __aicore__ void inverse_root(GM_ADDR x, GM_ADDR y) {
  GlobalTensor<float> input;
  GlobalTensor<float> output;
  input.SetGlobalBuffer((__gm__ float*)x + GetBlockIdx() * per_core, per_core);
  output.SetGlobalBuffer((__gm__ float*)y + GetBlockIdx() * per_core, per_core);

  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, per_core * sizeof(float));
  const LocalTensor<float> values = buffer.Get<float>();
  DataCopy(values, input, per_core);
  SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
  WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
  Rsqrt(values, values, per_core);
  SetFlag<HardEvent::V_MTE3>(EVENT_ID0);
  WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
  DataCopy(output, values, per_core);
}

int main() {
  const ulpgate::global_buffer<float> x(std::vector<float>(2 * per_core, 4));
  const ulpgate::global_buffer<float> y(x.size());
  ulpgate::launch(2, [&] { inverse_root(x.address(), y.address()); });
  std::printf("Rsqrt(4) = %.9g\n", y[127]);
}
