// `ulpgate exec`. One program does what its argument names, so that one build serves many cases.
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

constexpr const char* kernels = R"(#include "kernel_operator.h"
#define LAUNCH(name, ...) name##_kernel<<<1, nullptr, stream>>>(__VA_ARGS__)
template <class T>
__global__ __aicore__ void fill_kernel(__gm__ T* y, int count, bool waits) {
  AscendC::GlobalTensor<T> output;
  output.SetGlobalBuffer(y);
  AscendC::TPipe pipe;
  AscendC::TBuf<> buffer;
  pipe.InitBuffer(buffer, 1024);
  AscendC::Duplicate(buffer.Get<T>(), T(TILING_KEY_IS(7) ? 7 : VALUE), count);
  if (waits) AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::DataCopy(output, buffer.Get<T>(), count);
}
inline void fill(float* y, int count, bool waits, void* stream) { LAUNCH(fill, y, count, waits); }
)";

constexpr const char* program = R"(#include "kernels.h"
#include "tikicpulib.h"
using namespace AscendC;
void say(float* y);
__global__ void spin() { for (volatile bool ever = true; ever;) {} }
__global__ void poke(int* y, int at) { WriteGmByPassDCache(y + at, ReadGmByPassDCache(y) + 1); }
__global__ void crash(int* y) { *y = 1; }
__global__ void convert() { Exp(LocalTensor<int>(), LocalTensor<int>(), 8); }
int main(int argc, char** argv) {
  const std::string act = argv[1];
  void *stream, *event, *host;
  float *y, seen[64];
  aclrtCreateStream(&stream);
  aclrtCreateEvent(&event);
  aclrtMalloc((void**)&y, 32, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMallocHost(&host, 16);
  if (act == "status") std::exit(std::atoi(argv[2]));
  if (act == "throw") throw std::runtime_error("no input");
  if (act == "abort") puts("last words"), std::abort();
  if (act == "crash") crash<<<1>>>(nullptr);
  if (act == "spin") spin<<<1>>>();
  if (act == "no-blocks") spin<<<0>>>();
  if (act == "unavailable") convert<<<1>>>();
  if (act == "poke") poke<<<1>>>((int*)y, 100);
  if (act == "freed") aclrtFree(y);
  if (act == "free-twice") aclrtFree(y), aclrtFree(y);
  if (act == "free-host") aclrtFree(host);
  if (act == "long-copy") aclrtMemcpy(host, 32, y, 32, ACL_MEMCPY_DEVICE_TO_HOST);
  if (act == "long-set") aclrtMemset(y, 8, 0, 32);
  if (act == "stream") aclrtDestroyStream(stream);
  if (act == "event") aclrtEventElapsedTime(seen, event, event);
  if (act == "cpu") {
    float* z = (float*)GmAlloc(32);
    SetKernelMode(KernelMode::AIV_MODE);
    ICPU_SET_TILING_KEY(7);
    ICPU_RUN_KF(fill_kernel<float>, 1, z, 8, true);
    ICPU_RUN_KF(poke, 1, (int*)y, 1);
    printf("z = %g, y = %d\n", z[7], ((int*)y)[1]);
    GmFree(z);
  }
  try {
    fill(act == "host" ? seen : y, act == "overrun" ? 64 : 8, act != "race", stream);
  } catch (...) {
  }
  aclrtRecordEvent(event, stream);
  if (act != "impatient") aclrtSynchronizeEvent(event);
  aclrtMemcpy(seen, sizeof seen, y, 32, ACL_MEMCPY_DEVICE_TO_HOST);
  if (act == "say") say(y);
  printf("y = %g on %u cores\n", seen[7], platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv());
}
)";

constexpr const char* printing = R"(__global__ __vector__ void speak(float* y) {
  AscendC::printf("%d %5.2f %s %x", AscendC::GetBlockIdx() - (1LL << 40), half(1.5), "text", -1);
  AscendC::PRINTF(" 100%% %d\n");
  AscendC::GlobalTensor<float> tensor;
  tensor.SetGlobalBuffer(y + 4);
  const uint32_t shape[] = {3, 2};
  AscendC::DumpTensor(tensor, 9, 6, AscendC::ShapeInfo(2, shape));
}
static_assert(AscendC::Std::is_same_v<AscendC::Conditional<true, int, half>::type, AscendC::Std::remove_cv_t<const int>>);
static_assert(AscendC::GetUBSizeInBytes() == 0);
void say(float* y) { speak<<<2>>>(y); }
)";

struct program_directory : scratch_directory {
  command_result exec(const std::string& words) const {
    return shell("ulpgate exec --cache " ULPGATE_BIN_DIR "/../program-cache " + words);
  }
  command_result act(const std::string& words) const {
    return exec("main.cpp say.asc -I headers -D VALUE=2.5 --timeout 0.5 -- " + words);
  }
  void write_program() const {
    shell("mkdir headers");
    write("headers/kernels.h", kernels);
    write("main.cpp", program);
    write("say.asc", printing);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(programs, program_directory)

BOOST_AUTO_TEST_CASE(a_program_runs_prints_and_ends_with_its_own_status) {
  write_program();
  const command_result plain = act("nothing");
  BOOST_TEST(ends_with(plain, 0, {"y = 2.5 on 40 cores"}));
  BOOST_TEST(!mentions(plain.output, {"warning"}));
  BOOST_TEST(ends_with(act("status 42 --help"), 42));
  BOOST_TEST(ends_with(act("cpu"), 0, {"z = 7, y = 1"}));
  BOOST_TEST(ends_with(act("impatient"), 0, {"warning: main.cpp:47: aclrtMemcpy: the launch at kernels.h:14"}));
  BOOST_TEST(ends_with(act("say"), 0,
                       {"[AIV Block 1/2] -1099511627775  1.50 text ffffffff 100% %d\n", "desc=9, data_type=f32",
                        "[2.5, 2.5,\n 2.5, 2.5] and no more: the tensor has 4 elements"}));
  write("headers/kernels.h", std::string("#undef VALUE\n#define VALUE 4\n") + kernels);
  BOOST_TEST(ends_with(act("nothing"), 0, {"y = 4 "}));
}

BOOST_AUTO_TEST_CASE(each_fault_names_its_line_and_cause) {
  write_program();
  const std::pair<const char*, std::vector<std::string>> faults[] = {
      {"race", {"pipe_race", "kernels.h:12", "in the launch at kernels.h:14"}},
      {"overrun", {"kernels.h:12: DataCopy", "out of bounds"}},
      {"poke", {"main.cpp:6: WriteGmByPassDCache: addr is outside"}},
      {"crash", {"main.cpp:7: the kernel crashed"}},
      {"spin", {"main.cpp:5: the kernel hangs"}},
      {"abort", {"last words", "main.cpp:19: the program crashed"}},
      {"throw", {"the program threw an exception: no input"}},
      {"no-blocks", {"blockDim must be", "main.cpp:22"}},
      {"host", {"argument 1 is not device memory"}},
      {"freed", {"argument 1 is not device memory"}},
      {"free-twice", {"main.cpp:26: aclrtFree", "freed before"}},
      {"free-host", {"which aclrtFreeHost frees"}},
      {"long-copy", {"dst is out of bounds: count is 32 and it holds 16 bytes"}},
      {"long-set", {"maxCount is only 8"}},
      {"stream", {"the stream has been destroyed"}},
      {"event", {"must have been recorded"}}};
  for (const auto& [name, phrases] : faults) BOOST_TEST(ends_with(act(name), 3, phrases), name);
  BOOST_TEST(ends_with(act("unavailable"), 4, {"main.cpp:8", "Exp of int32_t is not available"}));
}

BOOST_AUTO_TEST_CASE(the_c_library_serves_the_host_and_no_kernel) {
  write("p.asc", R"(#include <cmath>
__global__ void k(float x) { volatile float y = log1pf(x); }
int main(int argc, char**) {
  printf("%.4f %.4f %.4Lf\n", log1pf(argc), atan2(argc, 2.0), powl(3, argc));
  if (argc > 1) k<<<1>>>(1);
})");
  BOOST_TEST(ends_with(exec("p.asc"), 0, {"0.6931 0.4636 3.0000"}));
  BOOST_TEST(ends_with(exec("p.asc -- launch"), 4, {"p.asc:2", "log1pf is not modelled"}));
}

BOOST_AUTO_TEST_CASE(what_cannot_be_built_says_why) {
  const auto build = [&](const char* text) { return exec(write("p.asc", text)); };
  BOOST_TEST(
      ends_with(build("void k(int) {}\nint main() {\n k<<<1,\n 0>>>(\n 1);\n oops;\n}"), 2, {"p.asc:6:", "oops"}));
  BOOST_TEST(ends_with(build("void k() { AscendC::Mmad(); }\nint main() { k<<<1>>>(); aclmdlExecute(); }"), 4,
                       {"cube unit, which is not modelled: Mmad (p.asc:1)", "ACL runtime: aclmdlExecute (p.asc:2)"}));
  BOOST_TEST(ends_with(build("void k() {}"), 2, {"no source defines main"}));
  BOOST_TEST(ends_with(build("void absent(); int main() { absent(); }"), 2, {"does not link", "absent"}));
  BOOST_TEST(ends_with(exec("p.asc 3"), 2, {"3: there is no such file"}));
  BOOST_TEST(ends_with(exec("p.asc --arch 7"), 2, {"2201"}));
  BOOST_TEST(ends_with(shell("ulpgate compile -- c++ p.asc"), 2, {"no -c FILE"}));
}

BOOST_AUTO_TEST_CASE(under_kernel_a_launcher_does_no_harm_and_only_debug_prints) {
  shell("cp -r " ULPGATE_SOURCE_DIR "/docs/examples/operators/silu .");
  write("silu/op_kernel/launcher.h", R"(#include "acl/acl.h"
inline void start(void* stream) { some_kernel<<<8, nullptr, stream>>>(nullptr); aclrtSynchronizeStream(stream); })");
  shell(R"(sed -i 's/GET_TILING_DATA.*;/& AscendC::printf("block %d\\n", AscendC::GetBlockIdx());/;)"
        R"($a #include "launcher.h"' silu/op_kernel/silu.cpp)");
  const std::string command =
      "ulpgate kernel silu --reference 'x / (1 + exp(-x))' --arch 2201 --dtype f16 --shape 64 "
      "--cache " ULPGATE_BIN_DIR "/../program-cache";
  const command_result quiet = shell(command);
  BOOST_TEST(ends_with(quiet, 0));
  BOOST_TEST(!mentions(quiet.output, {"block 0\n"}));
  BOOST_TEST(ends_with(shell(command + " --debug"), 0, {"block 0\n"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
