// What the checks of synchronisation and memory report. Users' programs include this, so it stays C++17.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "impl/core/call_site.h"
#include "impl/numeric/enum_tables.h"

namespace ulpgate {

enum class finding_kind : std::uint8_t {
  pipe_race,  // Two pipes of a core, or two calls on one pipe, touch the same bytes in no fixed order.
  wait_without_set,
  repeated_set,
  flag_left_set,
  unpaired_mutex,
  unfinished_copy,  // The kernel ends while it may still be copying.
  tensor_not_held,  // It is used after FreeTensor, or between EnQue and DeQue.
  core_race,
  shared_cache_line,  // A scalar store is written back with all of its line.
  dirty_cache,        // A copy or another core misses what is still in a core's scalar cache.
  stale_cache,        // A core's scalar cache holds bytes that have since changed.
  write_to_input,
  unwritten_memory,  // An output depends on it.
};

struct finding_kind_row {
  const char* name;
};
constexpr finding_kind_row row_of(finding_kind kind) {
  switch (kind) {
    case finding_kind::pipe_race: return {"pipe_race"};
    case finding_kind::wait_without_set: return {"wait_without_set"};
    case finding_kind::repeated_set: return {"repeated_set"};
    case finding_kind::flag_left_set: return {"flag_left_set"};
    case finding_kind::unpaired_mutex: return {"unpaired_mutex"};
    case finding_kind::unfinished_copy: return {"unfinished_copy"};
    case finding_kind::tensor_not_held: return {"tensor_not_held"};
    case finding_kind::core_race: return {"core_race"};
    case finding_kind::shared_cache_line: return {"shared_cache_line"};
    case finding_kind::dirty_cache: return {"dirty_cache"};
    case finding_kind::stale_cache: return {"stale_cache"};
    case finding_kind::write_to_input: return {"write_to_input"};
    case finding_kind::unwritten_memory: return {"unwritten_memory"};
  }
  return {nullptr};
}
inline constexpr auto finding_kinds = tabulate<finding_kind, static_cast<finding_kind_row (*)(finding_kind)>(row_of)>();

// A warning rests on a rule that the vendor does not publish, or on one whose breach may do no harm.
enum class severity : std::uint8_t { note, warning, error };
const char* name_of(severity level);

struct source_call {
  std::string function;
  std::string file;  // Empty if no call is to blame.
  int line = 0;
};

struct finding {
  finding_kind kind;
  severity level;
  source_call at;
  std::optional<source_call> other;  // Of the two calls that race.
  std::string description;           // A sentence about the first occurrence, in the lowest block.
  std::string advice;
  std::int64_t block = 0;
  std::uint64_t count = 1;
};

// Two or three lines.
std::string text_of(const finding& found);
// As file:line, without the file's directory.
std::string short_text_of(const call_site& site);

// Occurrences with the same cause are one finding.
struct finding_cause {
  finding_kind kind;
  severity level;
  caller at;
  int variant = 0;                 // For a race of pipes, the earlier pipe.
  call_site other_site = {"", 1};  // Where it is part of the cause.
};

class finding_list {
 public:
  // Only for a new cause, or a lower block, does describe(finding&) fill in the texts and the other call.
  template <class Describe>
  void add(const finding_cause& cause, std::int64_t block, Describe describe) {
    if (finding* blank = count(cause, block, 1)) describe(*blank);
  }
  // `context` ends the descriptions that are taken over.
  void merge(const finding_list& other, const std::string& context = "");

  // The gravest first, and then by line.
  std::vector<finding> sorted() const;

 private:
  finding* count(const finding_cause& cause, std::int64_t block, std::uint64_t times);

  std::vector<std::pair<finding_cause, finding>> entries_;
};

source_call source_of(const caller& from);

}  // namespace ulpgate
