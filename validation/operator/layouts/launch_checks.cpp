#include "validation/operator/layouts/launch_checks.h"

#include <fmt/format.h>

#include <algorithm>

#include "validation/observers/input_writes.h"

namespace ulpgate {
namespace {

constexpr int checked_launches_per_shape = 8;

constexpr std::uint64_t most_calls_of_long_launches = 1 << 20;

bool is_long(const tensor_call& call) {
  return std::ranges::any_of(call.inputs, [](const host_tensor& input) { return input.values() > 1 << 16; });
}

// The poison is a NaN and a large positive integer. These are far below and far above ordinary numbers in every type,
// with the opposite of the poison's low bits in the first, and zero.
constexpr std::uint16_t other_contents[] = {0xfa2a, 0x7a15, 0};

// What else happens with these contents, or empty if nothing does.
std::string effect_of(const substitution& change, const launch_checks::prepared_launch& launch) {
  const kernel_arguments memory = launch.fresh_memory();
  unwritten_reads reads(memory.unwritten(), change);
  try {
    launch.run(memory, {.check_synchronisation = false, .observers = {&reads}});
  } catch (const kernel_fault&) {
    return "the kernel faults";
  }
  const std::string element = memory.first_changed_output();
  return element.empty() ? "" : element + " changes";
}

std::string effect_of_any_contents(const std::vector<call_site>& sites, const launch_checks::prepared_launch& launch) {
  for (const std::uint16_t pattern : other_contents) {
    if (std::string effect = effect_of({sites, pattern}, launch); !effect.empty()) return effect;
  }
  return "";
}

}  // namespace

bool launch_checks::wants(const tensor_call& call, std::uint64_t key) {
  if (is_long(call) && calls_of_long_launches_[key] > most_calls_of_long_launches) return false;
  return launches_[call.text()]++ < checked_launches_per_shape;
}

void launch_checks::run(const prepared_launch& launch) {
  if (!auto_sync_.is_certain) {
    finding_list found;
    const kernel_arguments memory = launch.fresh_memory();
    try {
      launch.run(memory, {.auto_sync = false, .findings = &found});
    } catch (const kernel_fault&) {  // The launch below reports it.
    }
    doubtful_.merge(found, launch.context);
  }
  const kernel_arguments memory = launch.fresh_memory();
  finding_list found;
  input_writes writes(memory.read_only(), found);
  unwritten_reads reads(memory.unwritten(), {});
  try {
    launch.run(
        memory,
        {.auto_sync = auto_sync_.is_on || !auto_sync_.is_certain, .findings = &found, .observers = {&writes, &reads}});
  } catch (const kernel_fault&) {
    findings_.merge(found, launch.context);
    throw;
  }
  memory.fetch_outputs();
  if (is_long(launch.call)) calls_of_long_launches_[launch.key] += reads.calls_seen();
  if (const std::string element = writes.has_seen_any() ? "" : memory.first_changed_input(); !element.empty()) {
    found.add({finding_kind::write_to_input, severity::error, {"", {"", 1}}}, 0, [&](finding& blank) {
      blank.at = {};
      blank.description = fmt::format("the kernel changes {}, which is an input, through a bare pointer", element);
      blank.advice = input_writes::advice;
    });
  }
  findings_.merge(found, launch.context);
  reads_ = reads.reads();
}

void launch_checks::trace_unwritten_reads(const prepared_launch& launch) {
  const auto is_among = [](const std::vector<call_site>& sites) {
    return [&sites](const unwritten_read& read) { return std::ranges::count(sites, read.from.site) != 0; };
  };
  std::erase_if(reads_, is_among(blamed_));
  // Padding is at its most in short launches, so others are run again only for a line that has not been traced.
  const bool is_first_of_shape = launches_[launch.call.text()] == 1;
  if (reads_.empty() ||
      ((is_long(launch.call) || !is_first_of_shape) && std::ranges::all_of(reads_, is_among(traced_))))
    return;

  std::vector<call_site> sites;
  for (const unwritten_read& read : reads_) sites.push_back(read.from.site);
  std::ranges::copy_if(sites, std::back_inserter(traced_),
                       [&](const call_site& site) { return std::ranges::count(traced_, site) == 0; });
  std::string effect = effect_of_any_contents(sites, launch);
  if (effect.empty()) return;
  // The shortest start of the list that still has an effect ends in a line that is needed for it.
  while (sites.size() > 1) {
    std::string without_last = effect_of_any_contents({sites.begin(), sites.end() - 1}, launch);
    if (without_last.empty()) break;
    effect = std::move(without_last);
    sites.pop_back();
  }
  const unwritten_read& read = reads_[sites.size() - 1];
  findings_.add({finding_kind::unwritten_memory, severity::error, read.from}, read.block, [&](finding& found) {
    found.description = fmt::format("{} reads {}, which nothing has written; with other contents there, {}{}",
                                    read.from.name, read.memory, effect, launch.context);
    found.advice =
        read.is_global
            ? "write these bytes first, for example with InitGlobalMemory; an output can have an InitValue in the "
              "definition"
            : "write these bytes first, for example with Duplicate, or leave them out of the call's count or mask";
  });
  blamed_.push_back(read.from.site);
  trace_unwritten_reads(launch);
}

void launch_checks::describe(operator_record& record) const {
  record.auto_sync = fmt::format("{}, by {}", auto_sync_.is_on ? "on" : "off", auto_sync_.source);
  record.findings = findings_.sorted();
  for (finding found : doubtful_.sorted()) {
    const auto is_same = [&](const finding& each) {
      return each.kind == found.kind && each.at.file == found.at.file && each.at.line == found.at.line;
    };
    found.level = std::min(found.level, severity::warning);
    if (std::ranges::none_of(record.findings, is_same)) record.findings.push_back(std::move(found));
  }
}

}  // namespace ulpgate
