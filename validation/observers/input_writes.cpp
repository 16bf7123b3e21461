#include "validation/observers/input_writes.h"

#include "impl/sync/memory_names.h"

namespace ulpgate {

class input_writes::of_block final : public observer {
 public:
  of_block(const core& state, input_writes& launch) : state_(state), launch_(launch) {}

  void before(const issued_call& call) override {
    for (const access& operand : call.accesses) {
      if (operand.global == nullptr || !operand.modifies()) continue;
      for (const byte_range input : launch_.inputs_) {
        if (input.overlaps(operand.extent())) report(call.from, operand, input);
      }
    }
  }

 private:
  void report(const caller& from, const access& operand, byte_range input) {
    launch_.has_seen_any_ = true;
    launch_.findings_.add(
        {finding_kind::write_to_input, severity::error, from}, state_.block_index, [&](finding& found) {
          const byte_range written{std::max(input.first, operand.extent().first),
                                   std::min(input.end, operand.extent().end)};
          found.description =
              fmt::format("{} writes {}, which is an input", from.name, memory_text(state_, operand, written));
          found.advice = advice;
        });
  }

  const core& state_;
  input_writes& launch_;
};

std::unique_ptr<observer> input_writes::watch(core& state) { return std::make_unique<of_block>(state, *this); }

}  // namespace ulpgate
