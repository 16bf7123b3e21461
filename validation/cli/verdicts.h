// What the commands that judge results share.
#pragma once

#include "validation/cli/commands.h"

namespace ulpgate::cli {

enum class gated_code : std::uint8_t { built_in_ops, users_operator };
inline gated_code code_in(const results& run) {
  return run.is_of_operator() ? gated_code::users_operator : gated_code::built_in_ops;
}

// The shipped contract and baseline are the built-in ops'. An operator has only those that the user names.
contract contract_for(const arguments& given, gated_code code);

// With the contract, if the user has named one that has limits. Waivers alone leave the default limit in force.
criterion_options criterion_options_of(const arguments& given);

// The gate, with the contract and baseline that a command was given.
class configured_gate {
 public:
  // For results that the command is about to measure.
  configured_gate(const arguments& given, gated_code code)
      : configured_gate(given, code, given.full_depth ? "full" : "quick") {}
  configured_gate(const arguments& given, const results& run) : configured_gate(given, code_in(run), run.depth) {}

  verdict operator()(const results& run) const {
    return ulpgate::gate(run, contract_, baseline_ ? &*baseline_ : nullptr, options_);
  }

  const contract& limits() const { return contract_; }

  // A report says in its headline that it is of a part.
  configured_gate& allowing_a_part() {
    options_.partial = true;
    return *this;
  }

  configured_gate& with_own_criteria() {
    options_.with_own_criterion = true;
    return *this;
  }

 private:
  configured_gate(const arguments& given, gated_code code, const std::string& depth);

  contract contract_;
  std::optional<baseline_entries> baseline_;
  gate_options options_;
};

exit_status status_of(const std::exception& error);

void write_report(const arguments& given, const results& run, const verdict& judged);
void print_report_line(const arguments& given);
exit_status print_verdict(const arguments& given, const verdict& judged);

}  // namespace ulpgate::cli
