#include "validation/check/check.h"

#include <algorithm>

#include "validation/check/operands.h"
#include "validation/check/patterns.h"
#include "validation/check/reduced_dump.h"
#include "validation/criteria/advice.h"
#include "validation/criteria/assessor.h"
#include "validation/criteria/contract.h"
#include "validation/criteria/objections.h"
#include "validation/criteria/rules.h"
#include "validation/files/stored_type.h"
#include "validation/score/units.h"
#include "validation/suite/suite.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

// What one segment of the dump adds up to.
struct observed {
  bad_results bad;
  agreement with_model;
  std::uint64_t own_specials = 0;  // Special mismatches that the model does not share.
};

void refuse_same_tensor(const tensor& actual, const tensor& other, std::string_view role) {
  if (std::filesystem::equivalent(actual.file, other.file) && actual.name == other.name) {
    throw usage_error("{} is given as both --actual and {}; a file always equals itself", actual.label(), role);
  }
}

void refuse_unknown_names(const contract& limits) {
  const std::vector<cell_key> keys = all_keys();
  for (const contract_entry& entry : limits.entries) {
    if (const std::optional<std::string> name = entry.unknown_name(keys))
      throw usage_error("{}: '{}' is no built-in op or variant; is it misspelt?", entry.stated.origin, *name);
  }
}

// Its columns are the reference's inputs, then the baseline dump, then the model's results.
class dump_check {
 public:
  explicit dump_check(const check_options& options) : options_(options), inputs_(open_inputs(options.inputs)) {
    tensor actual = open_tensor(options.actual);
    option_type_ = find_stored_dtype(options.dtype);
    if (!options.dtype.empty() && !option_type_) option_type_ = dtype_named(options.dtype);
    options.op.empty() ? use_formula(actual) : use_op(actual);
    const dtype type = task_.rules.result;
    if (type == dtype::f64 || is_complex(type)) {
      throw usage_error("{}: results of {} cannot be scored; if they were widened, give their --dtype", actual.label(),
                        name_of(type));
    }
    declared_.flush = declared_.flush || options.flush;
    declared_.saturate = declared_.saturate || options.saturate;
    std::vector<dtype> types;
    for (const column& each : columns_) types.push_back(each.type());
    task_.rules = rules_for(types, type, declared_);
    if (!options.scale.empty())
      task_.scale = std::make_shared<reference::formula>(reduced_ ? "scale" : options.scale, inputs_.names);
    choose_criterion(actual);
    actual_.emplace(std::move(actual), type, true);
    arrange();
  }

  check_result run() && {
    const input_set inputs{element_count(result_.shape), [this](auto... arguments) { fill(arguments...); }};
    const subject results = [this](std::uint64_t first, std::size_t count, std::span<const void* const>, void* values) {
      actual_->read(first, count, values);
    };
    std::vector<observed> segments(inputs.count / segment_length + 1);
    sweep_options watched{.threads = options_.threads};
    watched.observers.push_back(
        {[&](const scored_batch& batch) { observe(batch, segments[batch.first / segment_length]); }});
    if (tally_) watched.observers.push_back(tally_->watch(inputs.count));
    // A dump does not say in which type it was computed, so allow for its results' own.
    const dtype working = is_integer(task_.rules.result) ? dtype::f32 : task_.rules.result;
    const std::vector<double> allowances =
        reduced_ && criterion_.uses_stepwise_rule() ? reduced_->allowances({working}) : std::vector<double>();
    const subject_knowledge known{.working = {working},
                                  .row_allowances = allowances,
                                  .is_in_device_band = [this](const scored_batch&, std::size_t lane) {
                                    return places_.own()[lane] != device_band::place::beyond;
                                  }};
    measurement& measured = result_.scored.measured =
        sweep_against(criterion_.limits(), known, task_, inputs, results, watched);
    observed total;
    for (const observed& part : segments) {
      total.bad.merge(part.bad);
      total.with_model.merge(part.with_model);
      total.own_specials += part.own_specials;
    }
    for (std::optional<element>& first : measured.first.values) drop_helper_columns(first);
    drop_helper_columns(measured.worst);
    drop_helper_columns(measured.worst_scaled);

    decide(total);
    list_worst(total.bad);
    if (!result_.passed) result_.patterns = name_patterns(total.bad, threshold_, task_, inputs, results);
    if (std::ranges::any_of(result_.worst,
                            [&](const element& found) { return flushing_explains(own_task(), found); })) {
      result_.patterns.emplace_back(
          "flushing subnormals to zero would explain some of the worst results; --flush declares it");
    }
    if (result_.compared) {
      result_.compared->with_model = total.with_model;
      const subject model = [&](std::uint64_t, std::size_t count, std::span<const void* const> values, void* out) {
        std::memcpy(out, values.back(), count * size_of(task_.rules.result));
      };
      result_.compared->model_max_ulp =
          sweep({task_.inputs, task_.rules, task_.reference}, inputs, model, {options_.threads}).max_ulp();
    }
    return std::move(result_);
  }

 private:
  bool has_values() const { return !options_.golden.empty() || reduced_; }

  void use_op(const tensor& actual) {
    const dtype type = input_type_for(options_.op, option_type_, actual, inputs_.tensors);
    const cell_plan& plan = plan_for(options_.op, type, options_.variant, options_.arch);
    if (stored_input_type(plan) != plan.input)
      throw usage_error("{} of {} is bitwise: score the files as integers of that size", plan.key.op, plan.key.dtype);
    order_for(*plan.op, inputs_);
    task_ = task_of(plan);
    const bool on_chip = !options_.arch.empty();
    for (tensor& input : inputs_.tensors) columns_.emplace_back(std::move(input), plan.input, on_chip);
    result_.scored.key = {plan.key.op, plan.key.variant, plan.key.dtype};
    if (!on_chip) {  // Only the mathematics is the op's; flushing and the like are a chip's.
      declared_.saturate = plan.rules.saturate && is_integer(plan.rules.result);
      return;
    }
    declared_ = {.flush = plan.rules.flush, .saturate = plan.rules.saturate, .domain = plan.rules.domain};
    band_.emplace(plan);
    const described_plan described = describe(plan, false);
    model_ = &plan;
    result_.scored = {.key = plan.key, .grade = described.blank.grade, .traits = described.blank.traits};
    result_.compared = {.uncertain_steps = described.uncertain_steps};
  }

  void use_formula(const tensor& actual) {
    if (!options_.arch.empty()) throw usage_error("--arch needs --op: only a built-in op has a model");
    if (options_.variant != "default") throw usage_error("--variant needs --op");
    const bool has_golden = !options_.golden.empty();
    for (std::size_t at = 0; at < inputs_.names.size(); ++at) {
      if (!inputs_.names[at].empty()) continue;
      if (inputs_.names.size() > 1 && !has_golden)
        throw usage_error("a formula with several inputs needs their names: write --input NAME=FILE");
      inputs_.names[at] = inputs_.names.size() == 1 ? "x" : fmt::format("x{}", at);
    }
    if (has_golden) {
      if (std::ranges::count(inputs_.names, "golden") != 0)
        throw usage_error("with --golden, no input may be named 'golden'");
      inputs_.names.emplace_back("golden");
      refuse_same_tensor(actual, inputs_.tensors.emplace_back(open_tensor(options_.golden)), "--golden");
    }
    if (inputs_.names.empty()) throw usage_error("--reference needs an --input");
    if (inputs_.names.size() > most_inputs - 2) throw usage_error("at most {} inputs can be given", most_inputs - 2);
    const dtype common = common_type(option_type_, actual, inputs_.tensors);
    // Beside bools, a float --dtype can only be that of the inputs.
    const dtype type = task_.rules.result =
        stated_type(actual) == dtype::u8 && !is_integer(common) ? dtype::u8 : common;
    if (!has_golden && (reference::has_reduction(options_.formula) || reference::has_reduction(options_.scale))) {
      inputs_ = reduced_
                    .emplace(options_.formula, inputs_, column(actual, type, true), shape_option(options_.shape),
                             options_.scale, common)
                    .as_columns();
    }
    task_.reference =
        std::make_shared<reference::formula>(has_values() ? given_values_name : options_.formula, inputs_.names);
    for (tensor& input : inputs_.tensors) columns_.emplace_back(std::move(input), common, false);
    result_.scored.key = {.op = has_golden ? "golden" : options_.formula, .dtype = name_of(type)};
  }

  void choose_criterion(const tensor& actual) {
    const dtype type = task_.rules.result;
    const criterion_options& given = options_.limits;
    const judged_subject dump{.key = result_.scored.key,
                              .result = type,
                              .has_scale = !options_.scale.empty(),
                              .is_dump = true,
                              .reference = options_.golden.empty() ? dtype::f64 : columns_.back().type()};
    if (model_ != nullptr && !given.max_ulp && !given.names_standard() && !given.by_contract) {
      criterion_ = criterion_for({.by_contract = std::make_shared<contract>(read_contract(options_.shipped_contract))},
                                 default_limit::one_ulp, dump);
      criterion_.by_contract.value().admits_device_band = true;
      if (given.abs_error) criterion_.by_contract.value().admit_abs_error(*given.abs_error);
    } else {
      criterion_ = criterion_for(given, default_limit::one_ulp, dump);
    }
    result_.criterion = criterion_.own_text();
    if (std::optional<limit>& stated = criterion_.by_contract) {
      if (!stated->states_accuracy())
        throw usage_error("{} has no limit for {}",
                          (given.by_contract ? given.by_contract->file : options_.shipped_contract).string(),
                          dump.key.text());
      if (declared_.flush) stated->counts[outcome::flushed] = any_count;
      if (task_.rules.saturate) stated->counts[outcome::saturated] = any_count;
      result_.criterion += fmt::format("{}the contract{}: {}", result_.criterion.empty() ? "" : ", and ",
                                       model_ != nullptr ? " for a device of " + dump.key.arch : "", stated->text());
    }
    const std::optional<standard>& rule = criterion_.by_standard;
    if ((rule && rule->kind == standard_kind::ratio) == options_.baseline_dump.empty())
      throw usage_error("--baseline-dump and the standards L0, L1 and L2 need each other, and results of a float type");
    standard_tally::baseline_source baseline;
    if (!options_.baseline_dump.empty()) {
      refuse_same_tensor(actual, columns_.emplace_back(open_tensor(options_.baseline_dump), type, true).source(),
                         "--baseline-dump");
      baseline = [at = columns_.size() - 1](const scored_batch& batch) { return batch.inputs[at].value; };
    }
    if (rule) tally_.emplace(*rule, type, baseline);

    const limit last = criterion_.limits().back();
    const double admitted =
        last.states_accuracy() ? last.ulps_admitted_everywhere(is_integer(type) ? 0.5 : ordinary_ulps(type)) : 4;
    threshold_ = static_cast<float>(std::clamp(last.uses_scale() ? 4 : admitted, 1e-6, 1e38));
  }

  void arrange() {
    std::vector<column*> inputs;
    std::vector<column*> outputs{&*actual_};
    const std::size_t broadcasting = inputs_.names.size() - (options_.golden.empty() ? 0 : 1);
    task_.inputs.clear();
    for (column& each : columns_) {
      (task_.inputs.size() < broadcasting ? inputs : outputs).push_back(&each);
      if (task_.inputs.size() < inputs_.names.size())
        result_.scored.inputs.push_back({inputs_.names[task_.inputs.size()], each.type()});
      task_.inputs.push_back(each.type());
    }
    if (model_ != nullptr) task_.inputs.push_back(task_.rules.result);
    result_.shape = arrange_all(inputs, outputs, reduced_ ? std::nullopt : shape_option(options_.shape));
    result_.scored.result = task_.rules.result;
    result_.scored.reference = task_.reference->text();
    if (has_values()) result_.scored.kind_of_reference = reference_kind::values;
  }

  void fill(std::uint64_t first, std::size_t count, std::span<void* const> values) const {
    for (std::size_t at = 0; at < columns_.size(); ++at) columns_[at].read(first, count, values[at]);
    if (model_ != nullptr) model_->kernel(model_->launch, count, {values.data(), inputs_.names.size()}, values.back());
  }

  void observe(const scored_batch& batch, observed& part) {
    part.bad.add(task_, batch, threshold_);
    if (!band_) return;
    const auto start_of = [&](const void* values, dtype type) {
      return static_cast<const std::byte*>(values) + (batch.first - batch.values.first) * size_of(type);
    };
    std::vector<const void*> columns;
    for (const void* values : batch.values.inputs) columns.push_back(start_of(values, task_.inputs[columns.size()]));
    auto& places = places_.own();
    band_->locate(batch.count, std::span(columns).first(inputs_.names.size()), columns.back(),
                  start_of(batch.values.results, task_.rules.result), places.data());
    for (std::size_t lane = 0; lane < batch.count; ++lane) {
      part.with_model.add(batch.first + lane, places[lane]);
      if (std::isinf(batch.errors[lane]) && places[lane] == device_band::place::beyond) ++part.own_specials;
    }
  }

  scoring_task own_task() const {
    scoring_task own = task_;
    own.inputs.resize(inputs_.names.size());
    return own;
  }

  void drop_helper_columns(std::optional<element>& found) const {
    if (found) found->inputs.resize(inputs_.names.size());
  }

  void decide(const observed& total) {
    const cell& scored = result_.scored;
    std::vector<objection>& failures = result_.failures;
    for (const limit& each : criterion_.own)
      std::ranges::move(objections_to(scored, each), std::back_inserter(failures));
    if (tally_) {
      const standard_verdict judged = tally_->verdict();
      judged.passed ? void(result_.criterion += ": " + judged.text) : failures.push_back({judged.text});
    }
    if (!failures.empty())
      result_.advice = advice_for(std::array{judged_cell{scored, criterion_}}, options_.limits).text();
    if (criterion_.by_contract) {
      std::ranges::move(objections_to(scored, *criterion_.by_contract), std::back_inserter(failures));
      const auto is_mismatch = [](const objection& each) {
        return each.witness && each.witness->kind == outcome::special_mismatch;
      };
      // A contract admits the model's special mismatches, and must not excuse the device's own.
      if (total.own_specials != 0 && std::ranges::none_of(failures, is_mismatch))
        failures.push_back({fmt::format("special_mismatches that the model does not share: {}", total.own_specials)});
    }
    result_.passed = failures.empty();
  }

  void list_worst(const bad_results& bad) {
    std::vector<std::uint64_t> indices;
    for (const auto& leader : bad.leaders) indices.push_back(leader.second);
    // The worst element may be missing from the list, which ranks special mismatches first and errors only roughly.
    const std::optional<element>& worst = result_.scored.measured.worst;
    if (result_.scored.measured.max_ulp() != 0 && std::ranges::count(indices, worst->index) == 0)
      indices.push_back(worst->index);

    for (const std::uint64_t index : indices) {
      std::vector<std::uint64_t> tuple(inputs_.names.size());
      std::uint64_t bits = 0;
      for (std::size_t at = 0; at < tuple.size(); ++at) columns_[at].read(index, 1, &tuple[at]);
      actual_->read(index, 1, &bits);
      result_.worst.push_back(score_precisely(own_task(), unit_of::result, tuple, bits));
      result_.worst.back().index = index;
    }
    std::ranges::sort(result_.worst, {}, [](const element& found) {
      return std::pair(found.error ? -found.error->value() : -HUGE_VAL, found.index);
    });
  }

  const check_options& options_;
  named_tensors inputs_;
  std::optional<dtype> option_type_;
  std::optional<reduced_dump> reduced_;
  std::vector<column> columns_;
  std::optional<column> actual_;
  const cell_plan* model_ = nullptr;
  scoring_task task_;
  declared_behaviour declared_;
  criterion criterion_;
  std::optional<standard_tally> tally_;
  std::optional<device_band> band_;
  per_thread<std::array<device_band::place, reference::batch_length>> places_;  // Of the batch that a thread is at.
  float threshold_ = 1;
  check_result result_;
};

}  // namespace

check_result check_dump(const check_options& options) {
  const int references = static_cast<int>(!options.op.empty()) + static_cast<int>(!options.formula.empty()) +
                         static_cast<int>(!options.golden.empty());
  if (references != 1) throw usage_error("give exactly one of --op, --reference and --golden");
  if (!options.op.empty() && options.limits.by_contract) refuse_unknown_names(*options.limits.by_contract);
  return dump_check(options).run();
}

}  // namespace ulpgate
