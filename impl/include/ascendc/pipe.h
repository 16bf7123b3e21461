// TPipe, TQue, TBuf and PopStackBuffer. The buffers' state is the core's; these are handles to it.
#pragma once

#include "ascendc/synchronisation.h"
#include "ascendc/tensor.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

template <TPosition src, TPosition dst, std::int32_t depth, auto mask = 0>
class TQueBind {
 public:
  template <typename T>
  LocalTensor<T> AllocTensor(ULPGATE_SITE) {
    static_assert(depth != 0, "a queue of depth 0 takes its tensor by reference");
    return LocalTensor<T>(ulpgate::allocate_tensor({"AllocTensor", site}, queue_));
  }
  template <typename T>
  bool EnQue(const LocalTensor<T>& tensor, ULPGATE_SITE) {
    ulpgate::enqueue_tensor({"EnQue", site}, queue_, tensor.view());
    return true;
  }
  template <typename T>
  LocalTensor<T> DeQue(ULPGATE_SITE) {
    static_assert(depth != 0, "a queue of depth 0 takes its tensor by reference");
    return LocalTensor<T>(ulpgate::dequeue_tensor({"DeQue", site}, queue_));
  }
  template <typename T>
  void FreeTensor(const LocalTensor<T>& tensor, ULPGATE_SITE) {
    ulpgate::free_tensor({"FreeTensor", site}, queue_, tensor.view());
  }

  // These name the positions at either end, for this tensor.
  template <TPosition srcUserPos, TPosition dstUserPos, typename T>
  bool EnQue(const LocalTensor<T>& tensor, ULPGATE_SITE) {
    static_assert(depth != 0, "a queue of depth 0 has only its own positions");
    constexpr ulpgate::queue_route route{srcUserPos, dstUserPos};
    ulpgate::enqueue_tensor({"EnQue", site}, queue_, tensor.view(), &route);
    return true;
  }
  template <TPosition srcUserPos, TPosition dstUserPos, typename T>
  LocalTensor<T> DeQue(ULPGATE_SITE) {
    static_assert(depth != 0, "a queue of depth 0 has only its own positions");
    constexpr ulpgate::queue_route route{srcUserPos, dstUserPos};
    return LocalTensor<T>(ulpgate::dequeue_tensor({"DeQue", site}, queue_, nullptr, &route));
  }

  template <typename T>
  void AllocTensor(LocalTensor<T>& tensor, ULPGATE_SITE) {
    static_assert(depth == 0, "only a queue of depth 0 takes its tensor by reference");
    tensor = LocalTensor<T>(ulpgate::allocate_tensor({"AllocTensor", site}, queue_));
  }
  // It waits for this very tensor, and does not change it.
  template <typename T>
  void DeQue(LocalTensor<T>& tensor, ULPGATE_SITE) {
    static_assert(depth == 0, "only a queue of depth 0 takes its tensor by reference");
    ulpgate::dequeue_tensor({"DeQue", site}, queue_, &tensor.view());
  }

  std::int32_t GetTensorCountInQue(ULPGATE_SITE) const { return status(site).waiting; }
  bool HasTensorInQue(ULPGATE_SITE) const { return status(site).waiting != 0; }
  bool VacantInQue(ULPGATE_SITE) const { return status(site).waiting < depth; }
  bool HasIdleBuffer(ULPGATE_SITE) const { return status(site).has_free_buffer; }
  void FreeAllEvent(ULPGATE_SITE) {
    static_assert(depth != 0, "a queue of depth 0 keeps its events");
    ulpgate::free_queue_events({"FreeAllEvent", site}, queue_);
  }

 private:
  friend class TPipe;

  ulpgate::queue_status status(const ulpgate::call_site& site) const {
    static_assert(depth != 0, "a queue of depth 0 cannot be asked for its state");
    return ulpgate::status_of_queue({"TQue", site}, queue_);
  }

  int queue_ = -1;
};

template <TPosition pos, std::int32_t depth, auto mask = 0>
class TQue : public TQueBind<pos == TPosition::VECIN ? TPosition::GM : pos,
                             pos == TPosition::VECOUT ? TPosition::GM : pos, depth, mask> {};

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
  template <typename T>
  LocalTensor<T> GetWithOffset(std::uint32_t size, std::uint32_t bufOffset, ULPGATE_SITE) const {
    if (bufOffset % ulpgate::block_bytes != 0)
      ulpgate::report_fault({"TBuf::GetWithOffset", site}, "the offset must be aligned to 32 bytes");
    LocalTensor<T> tensor = Get<std::uint8_t>(site)[{bufOffset, site}].template ReinterpretCast<T>();
    tensor.SetSize(size, site);
    return tensor;
  }

  // A buffer may be used as if it were a queue.
  template <typename T>
  LocalTensor<T> AllocTensor(ULPGATE_SITE) const {
    return Get<T>(site);
  }
  template <typename T>
  LocalTensor<T> DeQue(ULPGATE_SITE) const {
    return Get<T>(site);
  }
  template <typename T>
  void EnQue(const LocalTensor<T>& /*tensor*/) const {}
  template <typename T>
  void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}

 private:
  friend class TPipe;
  ulpgate::local_view view_;
};

class TPipe {
 public:
  TPipe(ULPGATE_SITE) { Reset(site); }
  TPipe(const TPipe&) = delete;
  TPipe& operator=(const TPipe&) = delete;
  ~TPipe() { Destroy(); }

  void Init(ULPGATE_SITE) { ulpgate::open_pipe({"TPipe", site}, ulpgate::target.id, this); }
  void Reset(ULPGATE_SITE) {
    Init(site);
    ulpgate::reset_registers({"TPipe", site});
  }
  void Destroy(ULPGATE_SITE) { ulpgate::close_pipe({"TPipe::Destroy", site}, this); }

  TEventID FetchEventID(HardEvent event, ULPGATE_SITE) {
    return static_cast<TEventID>(ulpgate::next_event_id({"FetchEventID", site}, ulpgate::pipes_of(event)));
  }
  template <HardEvent event>
  TEventID FetchEventID(ULPGATE_SITE) {
    return FetchEventID(event, site);
  }
  template <HardEvent event>
  TEventID AllocEventID(ULPGATE_SITE) {
    return static_cast<TEventID>(ulpgate::take_event_id({"AllocEventID", site}, ulpgate::pipes_of(event)));
  }
  template <HardEvent event>
  void ReleaseEventID(TEventID id, ULPGATE_SITE) {
    ulpgate::release_event_id({"ReleaseEventID", site}, ulpgate::pipes_of(event), id);
  }

  template <TPosition src, TPosition dst, std::int32_t depth, auto mask>
  bool InitBuffer(TQueBind<src, dst, depth, mask>& que, std::uint8_t num, std::uint32_t len, ULPGATE_SITE) {
    que.queue_ = ulpgate::reserve_queue({"InitBuffer", site}, {{src, dst}, depth, num, len});
    return true;
  }
  template <TPosition pos>
  bool InitBuffer(TBuf<pos>& buf, std::uint32_t len, ULPGATE_SITE) {
    buf.view_ = ulpgate::reserve_buffer({"InitBuffer", site}, pos, len);
    return true;
  }
};

inline TPipe* GetTPipePtr(ULPGATE_SITE) {
  return static_cast<TPipe*>(ulpgate::registers_of({"GetTPipePtr", site}).pipe);
}

// All that the pipe has not allocated. It stays unallocated, so successive calls alias.
template <typename T, TPosition pos>
bool PopStackBuffer(LocalTensor<T>& popLocal, ULPGATE_SITE) {
  popLocal = LocalTensor<T>(ulpgate::stack_buffer({"PopStackBuffer", site}));
  return true;
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC

using AscendC::GetTPipePtr;
