#include "impl/sync/sync_checker.h"

#include <type_traits>

#include "impl/sync/block_log.h"
#include "impl/sync/pipe_races.h"

namespace ulpgate {

class sync_checker::block_checker : public observer {
 public:
  block_checker(const core& state, sync_checker& launch)
      : launch_(launch),
        clocks_(state, findings_),
        pipes_(state, clocks_, findings_),
        log_(state, clocks_, launch.races_, findings_) {}

  void before(const issued_call& call) override {
    pipes_.before(call);
    if (call.pipe != pipe_id::vector) log_.before(call);
  }

  void after(const issued_call& call) override {
    log_.after();
    pipes_.after(call);
  }

  void synchronise(const caller& from, const sync_event& event) override {
    std::visit(
        [&]<class Step>(const Step& step) {
          if constexpr (std::is_invocable_v<pipe_clocks&, const caller&, const Step&>) {
            clocks_(from, step);
          } else {
            log_(from, step);
          }
        },
        event);
  }

  void block_ended(bool faulted) override {
    log_.end();
    if (!faulted) {
      clocks_.check_end();
      pipes_.check_end();
    }
    const std::scoped_lock lock(launch_.mutex_);
    launch_.findings_.merge(findings_);
  }

 private:
  sync_checker& launch_;
  finding_list findings_;
  pipe_clocks clocks_;
  pipe_races pipes_;
  block_log log_;
};

std::unique_ptr<observer> sync_checker::watch(core& state) { return std::make_unique<block_checker>(state, *this); }

void sync_checker::barrier_opened() { races_.close_interval(findings_); }

const finding_list& sync_checker::finish() {
  races_.close_interval(findings_);
  return findings_;
}

}  // namespace ulpgate
