// Random programs of copies, vector calls and flags, against a search of all the schedules that a core allows.
// The search knows nothing of clocks: it steps a machine with a queue for each pipe. Compiled for 2201 and 3510.
#include <set>

#include "validation/sweep/random.h"
#include "validation/tests/sync_support.h"

namespace ulpgate::test {
namespace {

constexpr pipe_t pipes[] = {PIPE_S, PIPE_V, PIPE_MTE2, PIPE_MTE3};
constexpr int slots = 4;  // Of 32 bytes, in each memory. The global ones follow the local ones.

struct step {
  enum { call, set, wait, barrier, full_barrier } kind;
  pipe_t pipe;            // That executes it.
  pipe_t other = PIPE_S;  // Of a flag.
  int from = -1;          // A call's first slots, or -1.
  int to = -1;
  int length = 1;

  unsigned slots_at(int first) const { return first < 0 ? 0 : ((1U << length) - 1) << first; }
  bool conflicts_with(const step& later) const {
    const bool orders_itself = pipe == PIPE_S || (pipe == PIPE_V && __NPU_ARCH__ == 3510);
    if (kind != call || later.kind != call || (pipe == later.pipe && orders_itself)) return false;
    return (slots_at(to) & (later.slots_at(later.from) | later.slots_at(later.to))) != 0 ||
           (slots_at(from) & later.slots_at(later.to)) != 0;
  }
};

step random_call(random_stream& random) {
  step made{step::call, pipes[random.below(4)]};
  made.length = made.pipe == PIPE_S ? 1 : random.between(1, 2);
  const auto slot = [&] { return random.between(0, slots - made.length); };
  made.from = slot() + (made.pipe == PIPE_MTE2 ? slots : 0);
  made.to = slot() + (made.pipe == PIPE_MTE3 ? slots : 0);
  if (made.pipe == PIPE_V && std::abs(made.to - made.from) < made.length) made.to = made.from;
  if (made.pipe == PIPE_S) (random.below(2) == 0 ? made.from : made.to) = -1;
  return made;
}

std::vector<step> random_program(random_stream& random) {
  std::vector<step> program;
  std::vector<step> waits;  // Whose flags are set.
  for (int calls = random.between(2, 4); calls > 0 && program.size() < 12;) {
    const std::uint64_t choice = random.below(20);
    const auto last_call =
        std::find_if(program.rbegin(), program.rend(), [](const step& each) { return each.kind == step::call; });
    if (choice < 4 || program.empty()) {
      program.push_back(random_call(random));
      --calls;
    } else if (choice < 12 && !waits.empty()) {
      std::swap(waits[random.below(waits.size())], waits.back());
      program.push_back(waits.back());
      waits.pop_back();
    } else if (choice < 19) {
      const pipe_t source = random.below(2) == 0 ? last_call->pipe : program.back().pipe;
      const pipe_t target_pipe = pipes[random.below(4)];
      if (source == target_pipe && source != PIPE_S) program.push_back({step::barrier, source});
      if (source == target_pipe || std::ranges::any_of(waits, [&](const step& each) {
            return each.pipe == target_pipe && each.other == source;
          }))
        continue;
      program.push_back({step::set, source, target_pipe});
      waits.push_back({step::wait, target_pipe, source});
    } else if (random.below(3) == 0) {
      program.push_back({step::full_barrier, PIPE_S});
    }
  }
  return program;
}

// A state says which steps have started, and which have ended.
class schedule_search {
 public:
  explicit schedule_search(const std::vector<step>& program) : program_(program), first_race_(program.size()) {
    visit(0, 0);
  }

  // The first call that can start before an earlier one, with which it conflicts, has ended.
  std::size_t first_race() const { return first_race_; }

 private:
  bool can_start(std::size_t at, unsigned started, unsigned ended) const {
    const step& own = program_[at];
    int flag_count = 0;
    for (std::size_t before = 0; before < program_.size(); ++before) {
      const step& other = program_[before];
      const bool has_started = (started >> before & 1) != 0;
      const bool has_ended = (ended >> before & 1) != 0;
      if (has_ended && other.kind == step::set && other.pipe == own.other && other.other == own.pipe) ++flag_count;
      if (has_ended && other.kind == step::wait && other.pipe == own.pipe && other.other == own.other) --flag_count;
      if (before >= at) continue;
      const bool blocks_issue = other.pipe == PIPE_S && (other.kind == step::wait || other.kind == step::full_barrier);
      const bool blocks_pipe = other.pipe == own.pipe && (other.kind == step::wait || other.kind == step::barrier);
      const bool must_drain = own.kind == step::full_barrier ||
                              (other.pipe == own.pipe && (own.kind == step::set || own.kind == step::barrier));
      if (!has_ended && (blocks_issue || blocks_pipe || must_drain)) return false;
      if (!has_started && other.pipe == own.pipe && other.kind == step::call && own.kind == step::call) return false;
    }
    return own.kind != step::wait || flag_count > 0;
  }

  void visit(unsigned started, unsigned ended) {
    if (!seen_.insert({started, ended}).second) return;
    for (std::size_t at = 0; at < program_.size(); ++at) {
      const unsigned bit = 1U << at;
      if ((ended & bit) == 0 && (started & bit) != 0) visit(started, ended | bit);
      if ((started & bit) != 0 || !can_start(at, started, ended)) continue;
      for (std::size_t before = 0; before < at; ++before) {
        if ((ended >> before & 1) == 0 && program_[before].conflicts_with(program_[at]))
          first_race_ = std::min(first_race_, at);
      }
      visit(started | bit, program_[at].kind == step::call ? ended : ended | bit);
    }
  }

  const std::vector<step>& program_;
  std::set<std::pair<unsigned, unsigned>> seen_;
  std::size_t first_race_;
};

void run_call(rig& k, const step& call, const call_site& site) {
  const auto local = [&](int slot) { return k.a[8 * slot]; };
  const int count = 8 * call.length;
  if (call.pipe == PIPE_MTE2) DataCopy(local(call.to), k.y[8 * (call.from - slots)], count, site);
  if (call.pipe == PIPE_MTE3) DataCopy(k.y[8 * (call.to - slots)], local(call.from), count, site);
  if (call.pipe == PIPE_V) Abs(local(call.to), local(call.from), count, site);
  for (int lane = 0; call.pipe == PIPE_S && lane < count; ++lane)
    call.to < 0 ? void(local(call.from).GetValue({lane, site})) : local(call.to).SetValue({lane, site}, 1);
}

std::size_t first_race_found(const std::vector<step>& program) {
  std::size_t first = program.size();
  const auto kernel = [&](rig& k) {
    for (const step& each : program) {
      const call_site site{"program", static_cast<int>(&each - program.data()) + 1};
      if (each.kind == step::call) run_call(k, each, site);
      if (each.kind == step::set) set_flag(each.pipe, each.other, 0, site);
      if (each.kind == step::wait) wait_flag(each.other, each.pipe, 0, site);
      if (each.kind == step::barrier) pipe_barrier(each.pipe, site);
      if (each.kind == step::full_barrier) pipe_barrier(PIPE_ALL, site);
    }
  };
  for (const finding& found : findings_of(by_hand, kernel)) {
    if (found.kind == finding_kind::pipe_race) first = std::min<std::size_t>(first, found.at.line - 1);
  }
  return first;
}

}  // namespace

ULPGATE_ARCH_SUITE(schedules)

BOOST_AUTO_TEST_CASE(the_first_race_is_the_one_that_a_search_finds) {
  random_stream random(15);
  int racing = 0;
  int saved_by_flags = 0;
  for (int number = 0; number < 1500; ++number) {
    const std::vector<step> program = random_program(random);
    const std::size_t expected = schedule_search(program).first_race();
    BOOST_TEST_REQUIRE(first_race_found(program) == expected, "program " << number);
    std::vector<step> calls = program;
    std::erase_if(calls, [](const step& each) { return each.kind != step::call; });
    racing += expected < program.size() ? 1 : 0;
    saved_by_flags += expected == program.size() && schedule_search(calls).first_race() < calls.size() ? 1 : 0;
  }
  BOOST_TEST(racing > 200);
  BOOST_TEST(saved_by_flags > 100);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
