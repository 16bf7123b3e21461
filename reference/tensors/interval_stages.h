// The slow tiers of a formula with reductions: single results in intervals, and only the reductions that they need.
#pragma once

#include <unordered_map>

#include "reference/formula/interpret.h"
#include "reference/interval/enclose.h"
#include "reference/interval/precise_step.h"
#include "reference/tensors/stages.h"

namespace ulpgate::reference {

template <class Real>
class interval_stages {
 public:
  using number = interval<Real>;

  explicit interval_stages(const staged_call& call) : call_(call), known_(call.stages.size()) {
    for (std::size_t at = 0; at < call.stages.size(); ++at) {
      const formula& terms = call.stages[at].terms;
      prepared& own =
          prepared_.emplace_back(prepared{.constants = std::vector<std::optional<number>>(terms.steps().size())});
      for (const int variable : call.stages[at].variables)
        own.places.emplace_back(call.variable_shapes[variable], call.shapes[at].terms);
    }
  }

  number result(std::uint64_t index) { return term(call_.stages.size() - 1, index); }

 private:
  struct prepared {
    std::vector<broadcast_map> places;             // Of each variable that the stage reads.
    std::vector<std::optional<number>> constants;  // By step.
  };

  static number applied(const step& next, const number& a, const number& b, const number& c = {}) {
    if constexpr (std::is_same_v<Real, double>) {
      return apply_step(next, a, b, c);
    } else {
      return apply_precisely(next, a, b, c);
    }
  }

  // The variables come first, since one walk over a formula cannot run inside another.
  number term(std::size_t position, std::uint64_t index) {
    const stage& own = call_.stages[position];
    std::vector<number> values;
    for (const int variable : own.variables)
      values.push_back(value_of(variable, prepared_[position].places[values.size()](index)));
    auto next_value = values.begin();
    const auto input = [&](int) { return *next_value++; };
    const auto apply = [&](const step& next, const number& a, const number& b, const number& c) {
      if (next.varies) return applied(next, a, b, c);
      std::optional<number>& constant = prepared_[position].constants[own.terms.position_of(next)];
      if (!constant) constant = applied(next, a, b, c);
      return *constant;
    };
    return interpret(own.terms.steps(), input, apply).back();
  }

  number value_of(std::size_t variable, std::uint64_t index) {
    if (variable < call_.inputs.size()) return Real(call_.inputs[variable].values[index]);
    const std::size_t position = variable - call_.inputs.size();
    if (!known_[position].contains(index)) reduce(position, index);
    return known_[position].at(index);
  }

  void reduce(std::size_t position, std::uint64_t index) {
    const reducer kind = call_.stages[position].joined.value().kind;
    const auto& [terms, groups] = call_.shapes[position];
    const std::vector<std::uint64_t> members =
        indices_sharing(groups, terms, kind == reducer::cumsum ? broadcast_map(groups, terms)(index) : index);
    const number count = Real(static_cast<double>(members.size()));
    if (kind == reducer::count) return void(known_[position][index] = count);
    const operation code = kind == reducer::max   ? operation::max
                           : kind == reducer::min ? operation::min
                                                  : operation::add;
    number joined = Real(code == operation::add ? 0 : code == operation::max ? -HUGE_VAL : HUGE_VAL);
    for (const std::uint64_t member : members) {
      joined = applied({code}, joined, term(position, member));
      if (kind == reducer::cumsum) known_[position][member] = joined;
    }
    if (kind != reducer::cumsum)
      known_[position][index] = kind == reducer::mean ? applied({operation::div}, joined, count) : joined;
  }

  const staged_call& call_;
  std::vector<prepared> prepared_;
  std::vector<std::unordered_map<std::uint64_t, number>> known_;  // The results of each stage.
};

}  // namespace ulpgate::reference
