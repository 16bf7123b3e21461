// TPipe, TQue, TBuf and PopStackBuffer. The buffers' state is the core's; these are handles to it.
#pragma once

#include "ascendc/tensor.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

template <TPosition pos, std::int32_t depth, auto mask = 0>
class TQue {
 public:
  template <typename T>
  LocalTensor<T> AllocTensor(ULPGATE_SITE) {
    return LocalTensor<T>(ulpgate::allocate_tensor({"AllocTensor", site}, queue_));
  }
  template <typename T>
  bool EnQue(const LocalTensor<T>& tensor, ULPGATE_SITE) {
    ulpgate::enqueue_tensor({"EnQue", site}, queue_, tensor.view());
    return true;
  }
  template <typename T>
  LocalTensor<T> DeQue(ULPGATE_SITE) {
    return LocalTensor<T>(ulpgate::dequeue_tensor({"DeQue", site}, queue_));
  }
  template <typename T>
  void FreeTensor(const LocalTensor<T>& tensor, ULPGATE_SITE) {
    ulpgate::free_tensor({"FreeTensor", site}, queue_, tensor.view());
  }

 private:
  friend class TPipe;
  int queue_ = -1;
};

template <TPosition pos = TPosition::LCM>
class TBuf {
 public:
  template <typename T>
  LocalTensor<T> Get(ULPGATE_SITE) const {
    if (view_.data == nullptr)
      ulpgate::report_fault({"TBuf::Get", site}, "the buffer has no memory: call InitBuffer first");
    return LocalTensor<T>(view_);
  }
  template <typename T>
  LocalTensor<T> Get(std::uint32_t len, ULPGATE_SITE) const {
    LocalTensor<T> tensor = Get<T>(site);
    if (len > tensor.GetSize()) ulpgate::report_index({"TBuf::Get", site}, len, tensor.GetSize());
    if (len * sizeof(PrimT<T>) % ulpgate::block_bytes != 0)
      ulpgate::report_fault({"TBuf::Get", site}, "the length must be aligned to 32 bytes");
    tensor.SetSize(len, site);
    return tensor;
  }

 private:
  friend class TPipe;
  ulpgate::local_view view_;
};

class TPipe {
 public:
  TPipe(ULPGATE_SITE) { Reset(site); }
  TPipe(const TPipe&) = delete;
  TPipe& operator=(const TPipe&) = delete;
  ~TPipe() = default;

  void Reset(ULPGATE_SITE) { ulpgate::open_pipe({"TPipe", site}, ulpgate::target.id); }

  template <TPosition pos, std::int32_t depth, auto mask>
  bool InitBuffer(TQue<pos, depth, mask>& que, std::uint8_t num, std::uint32_t len, ULPGATE_SITE) {
    que.queue_ = ulpgate::reserve_queue({"InitBuffer", site}, depth, num, len);
    return true;
  }
  template <TPosition pos>
  bool InitBuffer(TBuf<pos>& buf, std::uint32_t len, ULPGATE_SITE) {
    buf.view_ = ulpgate::reserve_buffer({"InitBuffer", site}, len);
    return true;
  }
};

// All that the pipe has not allocated. It stays unallocated, so successive calls alias.
template <typename T, TPosition pos>
bool PopStackBuffer(LocalTensor<T>& popLocal, ULPGATE_SITE) {
  popLocal = LocalTensor<T>(ulpgate::stack_buffer({"PopStackBuffer", site}));
  return true;
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
