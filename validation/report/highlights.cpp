#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "validation/report/report.h"
#include "validation/report/text.h"

namespace ulpgate {
namespace {

using cell_list = std::vector<const cell*>;

template <class Test>
cell_list those(const cell_list& cells, Test test) {
  cell_list kept;
  std::ranges::copy_if(cells, std::back_inserter(kept), [&](const cell* one) { return test(*one); });
  return kept;
}

cell_list having(const cell_list& cells, outcome kind) {
  return those(cells, [kind](const cell& one) { return one.measured.counts[kind] != 0; });
}

std::vector<std::string> ops_of(const cell_list& cells) {
  std::vector<std::string> names;
  for (const cell* one : cells) {
    if (names.empty() || names.back() != one->key.op) names.push_back(one->key.op);
  }
  return names;
}

std::string in_words(const std::vector<std::string>& names) {
  if (names.size() == 1) return names[0];
  return fmt::format("{} and {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

std::string inaccuracy_of(const cell_list& of_op) {
  std::vector<std::string> errors;
  for (const cell* one : of_op)
    errors.insert(errors.begin(), fmt::format("{} ULP in {}", ulps(one->measured.max_ulp()), one->key.dtype));
  const cell& widest = *of_op.back();
  std::string cause = fmt::format(" In {}, {}.", widest.key.dtype, describe(widest, widest.measured.worst.value()));
  for (const trait which : {trait::estimate, trait::sqrt_then_div}) {
    if (of_op.front()->traits.has(which)) cause = fmt::format(" {}", row_of(which).explanation);
  }
  return fmt::format("{} is off by up to {}.{}", of_op.front()->key.op, in_words(errors), cause);
}

}  // namespace

std::vector<std::string> launch_notes(const results& run, const std::string& arch) {
  std::vector<std::pair<std::string, std::vector<std::string>>> notes;  // Each with the types that it holds for.
  const bool names_ops = distinct(run, &cell_key::op).size() > 1;
  for (const cell& one : run.cells) {
    if (one.key.arch != arch) continue;
    const operator_record& record = one.record.value();
    std::vector<std::string> own = record.notes;
    if (record.smallest_failure) own.push_back(record.smallest_failure->description);
    if (const std::set<std::uint64_t>& keys = record.keys_never_run; !keys.empty()) {
      const auto last = std::next(keys.begin(), std::min<std::ptrdiff_t>(std::ssize(keys), 20));
      own.push_back(fmt::format("{} never ran: {}{}", counted(keys.size(), "tiling key"),
                                fmt::join(keys.begin(), last, ", "), last == keys.end() ? "" : " and more"));
    }
    for (const std::string& note : own) {
      const auto known = std::ranges::find(notes, note, [](const auto& entry) { return entry.first; });
      std::vector<std::string>& types =
          (known != notes.end() ? *known : notes.emplace_back(note, std::vector<std::string>{})).second;
      const std::string name = names_ops ? one.key.op + " " + one.key.dtype : one.key.dtype;
      if (std::ranges::count(types, name) == 0) types.push_back(name);
    }
  }
  std::vector<std::string> sentences;
  for (const auto& [note, types] : notes)
    sentences.push_back(fmt::format("In {} on {}, {}.", in_words(types), arch, note));
  return sentences;
}

std::vector<std::string> highlights(const results& run, const std::string& arch) {
  if (run.is_of_operator()) {
    std::vector<std::string> sentences;
    for (const cell& one : run.cells) {
      if (one.key.arch == arch && one.measured.count != 0)
        sentences.push_back(fmt::format("{}: {}.", one.key.text(), accuracy_text(one)));
    }
    std::ranges::move(launch_notes(run, arch), std::back_inserter(sentences));
    std::ranges::move(coverage_lines(run, arch), std::back_inserter(sentences));
    return sentences;
  }
  cell_list defaults;
  for (const cell& one : run.cells) {
    if (one.key.arch == arch && one.key.variant == "default" && !is_integer(one.result)) defaults.push_back(&one);
  }
  const cell_list plain = those(
      defaults, [](const cell& one) { return !one.measured.worst_scaled && one.key.dtype == name_of(one.result); });
  std::vector<std::string> sentences;

  const cell_list inaccurate = those(plain, [](const cell& one) { return one.measured.max_ulp() > 1; });
  for (const std::string& op : ops_of(inaccurate))
    sentences.push_back(inaccuracy_of(those(inaccurate, [&](const cell& one) { return one.key.op == op; })));

  const auto add = [&](const cell_list& cells, outcome kind, std::string_view claim) {
    if (cells.empty()) return;
    const cell& one = *cells.back();
    const std::optional<element>& example = one.measured.first[kind];
    sentences.push_back(
        fmt::format("{} in {}.{}", claim, in_words(ops_of(cells)),
                    example ? fmt::format(" In {} {}, {}.", one.key.dtype, one.key.op, describe(one, *example)) : ""));
  };
  add(having(plain, outcome::flushed), outcome::flushed, "Subnormals are flushed to zero");
  if (!having(plain, outcome::saturated).empty())
    sentences.emplace_back("f16 results saturate by default: infinities become 65504 or -65504, and NaN becomes 0.");
  add(having(plain, outcome::out_of_domain), outcome::out_of_domain,
      "Results beyond the vendor's stated range are not scored, and can be far off,");
  add(having(plain, outcome::zero_sign), outcome::zero_sign, "A zero can lose its sign");
  const cell_list cancelling =
      those(defaults, [](const cell& one) { return one.measured.worst_scaled && one.measured.max_ulp() > 1000; });
  if (!cancelling.empty()) {
    sentences.push_back(fmt::format(
        "Cancellation can leave no correct digit in {}. Their errors are also given against the size of the inputs.",
        in_words(ops_of(cancelling))));
  }
  if (sentences.empty() && !plain.empty())
    sentences.emplace_back("No element-wise default variant is off by more than 1 ULP.");
  return sentences;
}

}  // namespace ulpgate
