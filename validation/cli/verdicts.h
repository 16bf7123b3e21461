// What the commands that judge results share.
#pragma once

#include "validation/cli/commands.h"

namespace ulpgate::cli {

// The shipped contract and baseline are the built-in ops'. An operator has only those that the user names.
contract contract_for(const arguments& given, bool of_operator);

// With the contract, if the user has named one.
criterion_options criterion_options_of(const arguments& given);

// The contract and baseline that a command was given.
class gatekeeper {
 public:
  gatekeeper(const arguments& given, const std::string& depth, bool of_operator);

  verdict operator()(const results& run) const {
    return ulpgate::gate(run, contract_, baseline_ ? &*baseline_ : nullptr, options_);
  }

  const contract& limits() const { return contract_; }

  // A report says in its headline that it is of a part.
  gatekeeper& allowing_a_part() {
    options_.partial = true;
    return *this;
  }

  gatekeeper& with_own_criteria() {
    options_.with_own_criterion = true;
    return *this;
  }

 private:
  contract contract_;
  std::optional<baseline_entries> baseline_;
  gate_options options_;
};

void write_report(const arguments& given, const results& run, const verdict& judged);
void print_report_line(const arguments& given);
exit_status print_verdict(const arguments& given, const verdict& judged);

}  // namespace ulpgate::cli
