#include "validation/observers/sparse_work.h"

#include <algorithm>

#include "impl/core/core.h"

namespace ulpgate {
namespace {

// Together these keep a launch to about a minute and half a gigabyte. They are counts, so no result depends on the
// host.
constexpr std::int64_t most_ranges_of_all_calls = std::int64_t{1} << 30;
constexpr std::size_t most_stored_ranges = 1 << 21;
constexpr std::int64_t most_pages_outside_windows = 1 << 16;

constexpr std::int64_t page_bytes = 4096;
constexpr std::int64_t calls_between_progress = 1 << 20;

}  // namespace

class sparse_work::of_block final : public observer {
 public:
  of_block(const core& state, sparse_work& launch)
      : launch_(launch), ranges_left_(most_ranges_of_all_calls / state.block_count) {}

  void before(const issued_call& call) override {
    const bool is_meaningless =
        std::ranges::any_of(call.accesses, [&](const access& operand) { return spoils(operand); });
    const bool is_scalar = call.pipe == pipe_id::scalar;
    skips_ = is_meaningless && !is_scalar;
    if (is_meaningless && is_scalar && !call.accesses[0].modifies()) launch_.scalar_pipe_read_skipped_values_ = true;
    for (const access& operand : call.accesses) {
      if (operand.modifies()) operand.for_each_range([&](byte_range bytes) { record_write(operand, bytes); });
    }
    if (++calls_ % calls_between_progress == 0) launch_.on_progress_();
  }

  bool skips(const issued_call& /*call*/) override {
    if (ranges_left_ > 0 && launch_.global_.size() < most_stored_ranges &&
        launch_.pages_touched_ < most_pages_outside_windows)
      return skips_;
    launch_.has_abandoned_a_block_ = true;
    for (const byte_range bytes : last_stores_) launch_.global_.assign(bytes, stored::skipped);
    throw block_abandoned();
  }

  void after(const issued_call& /*call*/) override { last_stores_.clear(); }

  void synchronise(const caller& /*from*/, const sync_event& event) override {
    if (std::holds_alternative<barrier_reached>(event) || std::holds_alternative<signal_sent>(event) ||
        std::holds_alternative<signal_received>(event))
      launch_.blocks_wait_for_others_ = true;
  }

 private:
  bool lies_outside_windows(byte_range bytes) const {
    std::int64_t outside = 0;
    launch_.outside_windows_.for_each_in(bytes, [&](byte_range common, std::monostate) { outside += common.size(); });
    return outside == bytes.size();
  }

  bool spoils(const access& operand) {
    const bool is_read = operand.how == use::read || operand.how == use::atomic || operand.how == use::reference;
    if (operand.is_absent() || operand.bytes.extent == 0 || (operand.local != nullptr && !is_read)) return false;
    bool reads_skipped = false;
    bool misses_windows = operand.global != nullptr;
    operand.for_each_range([&](byte_range bytes) {
      --ranges_left_;
      if (operand.local != nullptr) return void(reads_skipped = reads_skipped || skipped_local_.touches(bytes));
      misses_windows = misses_windows && lies_outside_windows(bytes);
      if (is_read)
        launch_.global_.for_each_in(
            bytes, [&](byte_range, stored how) { reads_skipped = reads_skipped || how == stored::skipped; });
    });
    return reads_skipped || misses_windows;
  }

  void record_write(const access& operand, byte_range bytes) {
    --ranges_left_;
    if (operand.local != nullptr) return skips_ ? skipped_local_.assign(bytes, {}) : skipped_local_.erase(bytes);
    launch_.global_.assign(bytes, skips_ ? stored::skipped : stored::computed);
    if (skips_) return;
    last_stores_.push_back(bytes);
    const auto page_of = [](const std::byte* place) { return reinterpret_cast<std::intptr_t>(place) / page_bytes; };
    launch_.outside_windows_.for_each_in(bytes, [&](byte_range outside, std::monostate) {
      launch_.pages_touched_ +=
          page_of(outside.end - 1) - page_of(outside.first) + (page_of(outside.first) != last_page_ ? 1 : 0);
      last_page_ = page_of(outside.end - 1);
    });
  }

  sparse_work& launch_;
  interval_set skipped_local_;
  std::vector<byte_range> last_stores_;  // Of the current call, which may yet be abandoned.
  std::int64_t ranges_left_;
  std::int64_t calls_ = 0;
  std::intptr_t last_page_ = 0;
  bool skips_ = false;
};

std::unique_ptr<observer> sparse_work::watch(core& state) { return std::make_unique<of_block>(state, *this); }

std::vector<byte_range> sparse_work::never_written(byte_range bytes) const {
  std::vector<byte_range> gaps;
  std::byte* next = bytes.first;
  global_.for_each_in(bytes, [&](byte_range written, stored) {
    if (written.first != next) gaps.push_back({next, written.first});
    next = written.end;
  });
  if (next != bytes.end) gaps.push_back({next, bytes.end});
  return gaps;
}

std::vector<byte_range> sparse_work::computed(byte_range bytes) const {
  std::vector<byte_range> parts;
  global_.for_each_in(bytes, [&](byte_range written, stored how) {
    if (how == stored::computed) parts.push_back(written);
  });
  return parts;
}

}  // namespace ulpgate
