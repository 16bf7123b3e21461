#include "impl/framework/program_faults.h"

#include <fmt/format.h>

#include <cstdlib>
#include <iostream>
#include <mutex>
#include <set>

#include "framework/program.h"
#include "impl/sync/finding.h"

namespace ulpgate {

void end_program(program_end status, const std::string& message) {
  std::cout.flush();
  std::fflush(nullptr);
  fmt::print(stderr, "ulpgate: {}\n", message);
  std::_Exit(static_cast<int>(status));
}

std::string message_about(const caller& from, const std::string& text) {
  return fmt::format("{}: {}: {}", short_text_of(from.site), from.name, text);
}

void end_for_misuse(const caller& from, const std::string& rule) {
  end_program(program_end::fault, message_about(from, rule));
}

void end_as_unmodelled(const caller& from, const char* what) {
  end_program(program_end::unmodelled, message_about(from, fmt::format("{} is not modelled", what)));
}

void warn_once(const std::string& cause, const std::string& message) {
  static std::mutex mutex;
  static std::set<std::string> causes;
  const std::scoped_lock lock(mutex);
  if (causes.insert(cause).second) fmt::print(stderr, "ulpgate: {}\n", message);
}

}  // namespace ulpgate
