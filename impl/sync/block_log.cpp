#include "impl/sync/block_log.h"

#include <utility>

namespace ulpgate {

block_log::block_log(const core& state, pipe_clocks& clocks, core_races& races, finding_list& findings)
    : state_(state),
      clocks_(clocks),
      races_(races),
      cache_(state, findings, [this](byte_range bytes, const global_use& done) { log(bytes, done); }) {}

void block_log::log(byte_range bytes, const global_use& done) {
  if (state_.block_count == 1) return;
  segment_[static_cast<int>(done.action)].assign(bytes, done);
  last_use_[index_of(done.pipe())] = clocks_.now(done.pipe());
}

void block_log::before(const issued_call& call) {
  for (const access& operand : call.accesses) {
    if (operand.global == nullptr || operand.how == use::reference) continue;
    if (operand.how == use::write && state_.block_count != 1) write_.emplace(races_.rewrites, operand);
    if (call.pipe == pipe_id::scalar) return cache_.load_or_store(call.from, operand, peers_known_to(call.pipe));
    cache_.check_copy(call.from, operand);
    const global_action action = operand.how == use::read     ? global_action::copy_in
                                 : operand.how == use::atomic ? global_action::atomic
                                                              : global_action::copy_out;
    const global_use done{action, call.from, operand.global->allocation, peers_known_to(call.pipe),
                          operand.is_rounded_up};
    operand.for_each_range([&](byte_range bytes) { log(bytes, done); });
  }
}

void block_log::close_segment() {
  for (interval_map<global_use>& uses : segment_) {
    uses.for_each([&](byte_range bytes, const global_use& done) {
      closed_.push_back(
          {done, bytes, state_.block_index, done.is_cleaned ? last_use_[index_of(done.pipe())] : never_complete});
    });
    uses.clear();
  }
}

// The scalar pipe issues the signal, so its own loads and cleaned stores are taken to be complete.
void block_log::operator()(const caller& /*from*/, const signal_sent& sent) {
  close_segment();
  const peer_clocks& known = peers_known_to(sent.pipe);
  std::vector<vector_clock> clocks = known ? *known : std::vector<vector_clock>(state_.block_count);
  clocks[state_.block_index].join(clocks_.publish(sent.pipe));
  clocks[state_.block_index].join(clocks_.publish(pipe_id::scalar));
  races_.send(sent.signal, std::make_shared<const std::vector<vector_clock>>(std::move(clocks)));
}

void block_log::operator()(const caller& /*from*/, const signal_received& received) {
  close_segment();
  std::vector<vector_clock> clocks = *races_.clocks_of(received.signal);
  for (std::size_t block = 0; peers_.back() && block < clocks.size(); ++block)
    clocks[block].join((*peers_.back())[block]);
  // Once every pipe knows the last entry, no other can be asked for.
  const bool is_known_to_all = clocks_.known_to(pipe_id::scalar).signals + 1 == peers_.size();
  if (is_known_to_all && received.pipe == pipe_id::scalar) peers_.pop_back();
  peers_.push_back(std::make_shared<const std::vector<vector_clock>>(std::move(clocks)));
  clocks_.learn(received.pipe, {.signals = peers_.size() - 1});
}

void block_log::operator()(const caller& /*from*/, const barrier_reached& /*step*/) {
  cache_.log_dirty_lines();
  close_segment();
  races_.add(std::exchange(closed_, {}));
}

// The compiler cleans the cache as the kernel ends.
void block_log::end() {
  write_.reset();
  cache_.log_dirty_lines();
  close_segment();
  for (logged_use& each : closed_) each.skips_barriers = true;
  races_.add(std::move(closed_));
}

}  // namespace ulpgate
