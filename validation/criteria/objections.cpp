#include "validation/criteria/objections.h"

#include <fmt/format.h>

#include <algorithm>

#include "validation/criteria/by_binades.h"
#include "validation/files/cell_text.h"
#include "validation/score/encoding.h"

namespace ulpgate {
namespace {

// Why the limit cannot be applied to such a cell at all, or empty.
std::string misfit(const cell& one, const limit& allowed) {
  for (const clause& each : allowed.clauses) {
    const std::string name = each.origin.empty() ? "the limit" : "the limit at " + each.origin;
    if (each.allowed.max_scaled_ulp && !one.measured.worst_scaled && one.measured.scored() != 0)
      return name + " is in ULPs of a scale, and the cell has no scale";
    if (!each.where.length.is_everything() && !one.is_series) return name + " has a length, and the cell is no series";
    if (one.is_series && (each.allowed.stepwise || !each.where.input.is_everything()))
      return name + " is for results with one input each, and the cell is a series";
    if (!one.has_formula() && !(each.where.input.is_everything() && each.where.input_magnitude.is_everything()))
      return name + " names inputs, and only a formula ties a result to its inputs; use result_magnitude";
  }
  return "";
}

// An output starts as NaN. Where some of it was never written, that is the cause, and it fails by itself.
bool is_unwritten(const cell& one, const std::optional<element>& witness) {
  return one.record && !one.record->unwritten.empty() && witness &&
         std::isnan(decode(one.result, witness->result).high);
}

class objection_list {
 public:
  objection_list(const cell& one, const limit& allowed)
      : cell_(one), measured_(one.measured), limit_(allowed), assessed_(measured_.assessment_of(allowed.identity())) {}

  std::vector<objection> all() && {
    if (const std::string cause = misfit(cell_, limit_); !cause.empty()) return {{cause}};
    if (const accuracy* allowed = limit_.by_maxima()) {
      judge_maxima(*allowed);
    } else if (assessed_ != nullptr) {
      for (const breach& found : assessed_->breaches) judge_inaccurate(found);
      for (const std::string& cast : assessed_->biased_casts) found_.push_back({cast});
    } else if (!limit_.clauses.empty()) {
      judge_without_assessment();
    }
    judge_counts();
    if (measured_.scored() == 0 && found_.empty())
      found_.push_back({"nothing was scored: no result has a finite error"});
    return std::move(found_);
  }

 private:
  void add(std::string cause, const std::optional<element>& witness, std::string remedy = "") {
    found_.push_back({std::move(cause), witness ? describe(cell_, *witness) : "", std::move(remedy), witness});
  }

  std::string place_text(const breach& found) const {
    const std::string spans = spans_text(cell_, found.inputs);
    return spans.empty() ? "" : " " + spans;
  }

  std::string sizes_text(const breach& found) const {
    if (is_integer(cell_.result)) return fmt::format("off by up to {:.4g}", found.max_abs_error);
    return fmt::format("absolute error at most {:.3g}, {}", rounded_up(found.max_abs_error),
                       found.max_relative_error > 1e30 ? "some where the exact value is 0"
                                                       : fmt::format("relative error at most {:.2g}",
                                                                     rounded_up(found.max_relative_error * 0.9999, 2)));
  }

  const breach* find_breach(breach_kind kind) const {
    if (assessed_ == nullptr) return nullptr;
    const auto found = std::ranges::find(assessed_->breaches, kind, &breach::kind);
    return found == assessed_->breaches.end() ? nullptr : &*found;
  }

  static std::string at(const clause& stated, const std::string& change) {
    return stated.origin.empty() ? "" : fmt::format("{} at {}", change, stated.origin);
  }

  void judge_maxima(const accuracy& allowed) {
    std::string cause;
    std::string change;
    std::optional<element> witness;
    const auto compare = [&](const char* name, const std::optional<element>& worst, std::optional<double> most) {
      const double error = measurement::error_of(worst);
      if (!most || error <= *most) return;
      cause += fmt::format("{}{} {:.7g} exceeds the limit of {}", cause.empty() ? "" : ", and ", name, error, *most);
      change += fmt::format("{}{} = {}", change.empty() ? "" : " and ", name, rounded_up(error));
      witness = worst;
    };
    compare("max_ulp", measured_.worst, allowed.max_ulp);
    compare("max_scaled_ulp", measured_.worst_scaled, allowed.max_scaled_ulp);
    if (cause.empty()) return;
    if (const breach* found = find_breach(breach_kind::inaccurate))
      cause += fmt::format(", in {}{}: {}", counted(found->count, "result"), place_text(*found), sizes_text(*found));
    if (breaks_count(outcome::misrounded)) {
      cause += "; " + count_text(outcome::misrounded, measured_.counts[outcome::misrounded],
                                 limit_.allowed(outcome::misrounded));
      change += ", without misrounded,";
      has_named_misrounding_ = true;
    }
    add(cause, witness, at(limit_.clauses.back(), change));
  }

  void judge_inaccurate(const breach& found) {
    if (found.kind != breach_kind::inaccurate) return;
    const std::string results = counted(found.count, "result") + place_text(found);
    if (!found.clause) {
      add(fmt::format("{} {} no limit, since no range covers them", results, found.count == 1 ? "has" : "have"),
          found.witness,
          fmt::format("max_ulp = {} in a table without a range, before the others", rounded_up(found.max_ulp)));
      return;
    }
    const clause& broken = limit_.clauses.at(*found.clause);
    const accuracy& allowed = broken.allowed;
    std::string change = fmt::format("max_abs_error = {}", rounded_up(found.max_abs_error));
    if (allowed.max_ulp && !allowed.max_scaled_ulp)
      change = fmt::format("{} = {}, or {},",
                           limit_.admits_device_band || broken.device_ulp == allowed.max_ulp ? "device_ulp" : "max_ulp",
                           rounded_up(found.max_ulp), change);
    add(fmt::format("{} {} beyond {}{}{}: {}", results, found.count == 1 ? "is" : "are",
                    limit_.admits_device_band && !broken.device_ulp ? "the model's uncertainty and " : "",
                    allowed.stepwise ? "" : "the limit of ", allowed.text(), sizes_text(found)),
        found.witness, at(broken, change));
  }

  void judge_without_assessment() {
    const decision decided = decide_by_binades(cell_, limit_);
    if (decided.verdict == ruling::admitted) return;
    if (decided.verdict == ruling::open) {
      found_.push_back({.cause = fmt::format("it was not measured for this limit, and its maxima do not decide it: {}",
                                             limit_.text()),
                        .remedy = "measure it again with this contract"});
    } else if (decided.clause) {
      const clause& broken = limit_.clauses[*decided.clause];
      add(fmt::format("a result is beyond the limit of {} at {}", broken.allowed.text(), broken.origin),
          measured_.worst);
    } else {
      add("a result has no limit, since no range covers it", measured_.worst);
    }
  }

  bool breaks_count(outcome kind) const { return measured_.counts[kind] > limit_.allowed(kind); }
  static std::string count_text(outcome kind, std::uint64_t count, std::uint64_t most) {
    return fmt::format("{} is {}, and the limit is {}", name_of(kind), count, most);
  }
  std::string count_remedy(outcome kind, std::uint64_t count) const {
    const bool is_from_contract = !limit_.reasons.empty();
    return is_from_contract && kind != outcome::undecided
               ? fmt::format("{} = {} in a last table for this cell", name_of(kind), count)
               : "";
  }

  void judge_mismatches(const breach& found) {
    const clause* own = found.clause ? &limit_.clauses.at(*found.clause) : nullptr;
    const std::uint64_t most =
        own != nullptr ? own->special_mismatches.value_or(0) : limit_.allowed(outcome::special_mismatch);
    if (found.count <= most) return;
    add(fmt::format("{}: an infinity or a NaN differs from the exact value{}",
                    count_text(outcome::special_mismatch, found.count, most), place_text(found)),
        found.witness,
        own != nullptr ? at(*own, fmt::format("special_mismatches = {}", found.count))
                       : count_remedy(outcome::special_mismatch, measured_.counts[outcome::special_mismatch]));
  }

  void judge_counts() {
    const bool has_located_mismatches = assessed_ != nullptr && (limit_.by_maxima() == nullptr ||
                                                                 find_breach(breach_kind::special_mismatch) != nullptr);
    for (const outcome kind : counted_outcomes) {
      if (kind == outcome::special_mismatch && has_located_mismatches) {
        for (const breach& found : assessed_->breaches) {
          if (found.kind == breach_kind::special_mismatch) judge_mismatches(found);
        }
      } else if (breaks_count(kind) && !(kind == outcome::misrounded && has_named_misrounding_) &&
                 !(kind == outcome::special_mismatch && assessed_ == nullptr && has_ranges_for_mismatches(limit_))) {
        add(count_text(kind, measured_.counts[kind], limit_.allowed(kind)), measured_.first[kind],
            count_remedy(kind, measured_.counts[kind]));
      }
    }
  }

  const cell& cell_;
  const measurement& measured_;
  const limit& limit_;
  const assessment* assessed_;
  std::vector<objection> found_;
  bool has_named_misrounding_ = false;
};

}  // namespace

std::vector<objection> objections_to(const cell& one, const limit& allowed) {
  std::vector<objection> all = objection_list(one, allowed).all();
  std::erase_if(all, [&](const objection& each) { return is_unwritten(one, each.witness); });
  return all;
}

std::optional<objection> objection_by(const standard_verdict& judged, const cell& one, const measurement& part) {
  if (judged.passed) return {};
  const std::optional<element>& special = part.first[outcome::special_mismatch];
  const std::optional<element>& witness = special ? special : part.worst;
  if (is_unwritten(one, witness)) return {};
  return objection{.cause = judged.text, .input = witness ? describe(one, *witness) : "", .witness = witness};
}

}  // namespace ulpgate
