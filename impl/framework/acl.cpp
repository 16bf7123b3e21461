// The functions of acl/acl.h.
#include "acl/acl.h"

#include <fmt/format.h>

#include <cstring>

#include "impl/framework/program_faults.h"
#include "impl/framework/program_handles.h"
#include "impl/framework/program_memory.h"
#include "impl/numeric/float16.h"
#include "impl/sync/finding.h"

// These are C functions, so they know their caller only by the return address.
#define ULPGATE_CALLER (caller{__func__, call_site::returning_to(__builtin_return_address(0))})

namespace ulpgate {
namespace {

template <class T>
aclError hand_back(const caller& from, T* place, T value) {
  if (place == nullptr) end_for_misuse(from, "the pointer for the result is null");
  *place = value;
  return ACL_SUCCESS;
}

aclError check_device(const caller& from, std::int32_t device) {
  if (device != 0) end_for_misuse(from, fmt::format("there is no device {}; the model is device 0", device));
  return ACL_SUCCESS;
}

aclError destroy(const caller& from, handle_kind kind, void* handle) {
  state_of(from, kind, handle).is_destroyed = true;
  return ACL_SUCCESS;
}

aclError hand_back_memory(const caller& from, memory_side side, void** place, std::size_t bytes) {
  if (bytes == 0) end_for_misuse(from, "size must not be 0");
  return hand_back(from, place, allocate(from, side, bytes));
}

// Returns whether the bytes are on the device. The bounds of the host's own memory are not known.
bool check_bytes(const caller& from, const char* role, const void* address, std::size_t count) {
  if (address == nullptr) end_for_misuse(from, fmt::format("{} is null", role));
  const std::optional<program_allocation> found = allocation_at(address);
  if (!found) return false;
  const std::size_t room = found->start + found->bytes - static_cast<const std::uint8_t*>(address);
  if (count > room)
    end_for_misuse(from, fmt::format("{} is out of bounds: count is {} and it holds {} bytes", role, count, room));
  return found->side == memory_side::device;
}

void check_limit(const caller& from, const char* name, std::size_t limit, std::size_t count) {
  if (count > limit) end_for_misuse(from, fmt::format("count is {}, but {} is only {}", count, name, limit));
}

// The runtime tells the direction from the addresses, so `kind` only shows that one of them was meant to be the
// device's.
aclError copy(const caller& from, void* dst, std::size_t limit, const void* src, std::size_t count,
              aclrtMemcpyKind kind) {
  if (count == 0) return ACL_SUCCESS;
  check_limit(from, "destMax", limit, count);
  const bool to_device = check_bytes(from, "dst", dst, count);
  const bool from_device = check_bytes(from, "src", src, count);
  if (kind != ACL_MEMCPY_HOST_TO_HOST && !to_device && !from_device)
    end_for_misuse(from, "neither dst nor src is device memory; was it freed before?");
  std::memmove(dst, src, count);
  return ACL_SUCCESS;
}

aclError fill(const caller& from, void* address, std::size_t limit, std::int32_t value, std::size_t count) {
  check_limit(from, "maxCount", limit, count);
  check_bytes(from, "devPtr", address, count);
  std::memset(address, value, count);
  return ACL_SUCCESS;
}

void warn_if_unawaited(const caller& from, const void* address) {
  const std::optional<program_allocation> found = allocation_at(address);
  if (!found || !found->unawaited_launch) return;
  const std::string message = message_about(
      from, fmt::format("the launch at {} may still be using this memory; call aclrtSynchronizeStream first",
                        short_text_of(*found->unawaited_launch)));
  warn_once(message, "warning: " + message);
}

aclError wait_for_stream(const caller& from, aclrtStream stream) {
  check_stream(from, stream);
  return aclrtSynchronizeDevice();
}

}  // namespace
}  // namespace ulpgate

using namespace ulpgate;

aclError aclInit(const char* /*configPath*/) { return ACL_SUCCESS; }
aclError aclFinalize() { return ACL_SUCCESS; }
const char* aclGetRecentErrMsg() { return nullptr; }

aclError aclrtGetDeviceCount(std::uint32_t* count) { return hand_back(ULPGATE_CALLER, count, 1U); }
aclError aclrtSetDevice(std::int32_t deviceId) { return check_device(ULPGATE_CALLER, deviceId); }
aclError aclrtGetDevice(std::int32_t* deviceId) { return hand_back(ULPGATE_CALLER, deviceId, 0); }
aclError aclrtResetDevice(std::int32_t deviceId) { return check_device(ULPGATE_CALLER, deviceId); }

aclError aclrtSynchronizeDevice() {
  note_wait_for_device();
  return ACL_SUCCESS;
}

aclError aclrtCreateContext(aclrtContext* context, std::int32_t deviceId) {
  check_device(ULPGATE_CALLER, deviceId);
  return hand_back(ULPGATE_CALLER, context, create_handle(handle_kind::context));
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  state_of(ULPGATE_CALLER, handle_kind::context, context);
  return ACL_SUCCESS;
}

aclError aclrtDestroyContext(aclrtContext context) { return destroy(ULPGATE_CALLER, handle_kind::context, context); }

aclError aclrtCreateStream(aclrtStream* stream) {
  return hand_back(ULPGATE_CALLER, stream, create_handle(handle_kind::stream));
}

aclError aclrtSynchronizeStream(aclrtStream stream) { return wait_for_stream(ULPGATE_CALLER, stream); }

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, std::int32_t /*timeout*/) {
  return wait_for_stream(ULPGATE_CALLER, stream);
}

aclError aclrtDestroyStream(aclrtStream stream) {
  note_wait_for_device();
  return destroy(ULPGATE_CALLER, handle_kind::stream, stream);
}

aclError aclrtCreateEvent(aclrtEvent* event) {
  return hand_back(ULPGATE_CALLER, event, create_handle(handle_kind::event));
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, std::uint32_t /*flag*/) {
  return hand_back(ULPGATE_CALLER, event, create_handle(handle_kind::event));
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, std::uint32_t /*flag*/) {
  return hand_back(ULPGATE_CALLER, event, create_handle(handle_kind::event));
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  check_stream(ULPGATE_CALLER, stream);
  state_of(ULPGATE_CALLER, handle_kind::event, event).recorded = std::chrono::steady_clock::now();
  return ACL_SUCCESS;
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  check_stream(ULPGATE_CALLER, stream);
  state_of(ULPGATE_CALLER, handle_kind::event, event);
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  if (state_of(ULPGATE_CALLER, handle_kind::event, event).recorded) note_wait_for_device();
  return ACL_SUCCESS;
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  const auto start = state_of(ULPGATE_CALLER, handle_kind::event, startEvent).recorded;
  const auto end = state_of(ULPGATE_CALLER, handle_kind::event, endEvent).recorded;
  if (!start || !end) end_for_misuse(ULPGATE_CALLER, "both events must have been recorded");
  return hand_back(ULPGATE_CALLER, ms, std::chrono::duration<float, std::milli>(*end - *start).count());
}

aclError aclrtDestroyEvent(aclrtEvent event) { return destroy(ULPGATE_CALLER, handle_kind::event, event); }

aclError aclrtMalloc(void** devPtr, std::size_t size, aclrtMemMallocPolicy /*policy*/) {
  return hand_back_memory(ULPGATE_CALLER, memory_side::device, devPtr, size);
}

aclError aclrtMallocHost(void** hostPtr, std::size_t size) {
  return hand_back_memory(ULPGATE_CALLER, memory_side::host, hostPtr, size);
}

aclError aclrtFree(void* devPtr) {
  release(ULPGATE_CALLER, memory_side::device, devPtr);
  return ACL_SUCCESS;
}

aclError aclrtFreeHost(void* hostPtr) {
  release(ULPGATE_CALLER, memory_side::host, hostPtr);
  return ACL_SUCCESS;
}

aclError aclrtMemcpy(void* dst, std::size_t destMax, const void* src, std::size_t count, aclrtMemcpyKind kind) {
  warn_if_unawaited(ULPGATE_CALLER, dst);
  warn_if_unawaited(ULPGATE_CALLER, src);
  return copy(ULPGATE_CALLER, dst, destMax, src, count, kind);
}

aclError aclrtMemcpyAsync(void* dst, std::size_t destMax, const void* src, std::size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  check_stream(ULPGATE_CALLER, stream);
  return copy(ULPGATE_CALLER, dst, destMax, src, count, kind);
}

aclError aclrtMemset(void* devPtr, std::size_t maxCount, std::int32_t value, std::size_t count) {
  warn_if_unawaited(ULPGATE_CALLER, devPtr);
  return fill(ULPGATE_CALLER, devPtr, maxCount, value, count);
}

aclError aclrtMemsetAsync(void* devPtr, std::size_t maxCount, std::int32_t value, std::size_t count,
                          aclrtStream stream) {
  check_stream(ULPGATE_CALLER, stream);
  return fill(ULPGATE_CALLER, devPtr, maxCount, value, count);
}

float aclFloat16ToFloat(aclFloat16 value) { return half::from_bits(value); }
aclFloat16 aclFloatToFloat16(float value) { return half(value).bits(); }
