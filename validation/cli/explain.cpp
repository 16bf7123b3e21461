// One input on every architecture, beside the exact value.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cfenv>
#include <charconv>
#include <cstdlib>

#include "validation/cli/commands.h"
#include "validation/files/cell_text.h"
#include "validation/files/names.h"
#include "validation/report/matrix.h"
#include "validation/suite/launch_search.h"
#include "validation/suite/measure.h"
#include "validation/suite/series.h"
#include "validation/usage_error.h"

namespace ulpgate::cli {
namespace {

template <class Integer>
std::optional<Integer> whole_number(std::string_view text, int base) {
  Integer value = 0;
  return std::from_chars(text.begin(), text.end(), value, base) == std::from_chars_result{text.end(), {}}
             ? std::optional(value)
             : std::nullopt;
}

// Rounded to odd, so that rounding it again to a narrower type is the same as rounding once.
std::optional<double> real_number(const std::string& text) {
  char* end = nullptr;
  std::fesetround(FE_DOWNWARD);
  const double below = std::strtod(text.c_str(), &end);
  std::fesetround(FE_UPWARD);
  const double above = std::strtod(text.c_str(), &end);
  std::fesetround(FE_TONEAREST);
  if (text.empty() || *end != '\0') return {};
  return (encode(dtype::f64, below) & 1) != 0 ? below : above;
}

std::uint64_t parse_value(dtype type, std::string text) {
  std::erase(text, ' ');
  if (folded(text).starts_with("0x") && text[0] == '0' && text.find_first_of(".pP") == std::string::npos) {
    const auto bits = whole_number<std::uint64_t>(std::string_view(text).substr(2), 16);
    if (!bits || *bits > all_ones(type))
      throw usage_error("'{}' is not a bit pattern of {}, which has {} bits", text, name_of(type), bit_count(type));
    return *bits;
  }
  if (is_integer(type)) {
    const auto bits = is_unsigned(type) ? whole_number<std::uint64_t>(text, 10)
                                        : std::optional<std::uint64_t>(whole_number<std::int64_t>(text, 10));
    if (!bits || decimal_of(type, *bits & all_ones(type)) != text)
      throw usage_error("'{}' is not a value of {}", text, name_of(type));
    return *bits & all_ones(type);
  }
  const std::optional<double> value = real_number(text);
  if (!value) throw usage_error("'{}' is not a decimal (1.5), a hex float (0x1.8p0) or a bit pattern (0x3e00)", text);
  return encode(type, *value);
}

// Architectures that agree share a row.
class comparison_table {
 public:
  void add(const cell& one, const element& scored) {
    const std::vector<std::string> row{
        one.key.variant,
        value_text(one.result, scored.result),
        scored.exact,
        scored.error ? fmt::format("{:.7g}", scored.error->value()) : "-",
        std::string(scored.kind == outcome::special_mismatch ? "special mismatch" : name_of(scored.kind)),
        std::string(name_of(one.grade.value()))};
    const auto same = std::ranges::find_if(
        rows_, [&](const auto& other) { return std::equal(row.begin(), row.end(), other.begin()); });
    (same != rows_.end() ? same->back() : rows_.emplace_back(row).emplace_back()) += one.key.arch + " ";
  }
  std::string text() const { return aligned(rows_); }

 private:
  text_table rows_{{"variant", "result", "exact", "ULP", "outcome", "evidence", "architectures"}};
};

void explain_tuple(const std::vector<const cell_plan*>& plans, std::span<const std::string> values) {
  input_table tuple(std::vector(values.size(), plans[0]->input));
  std::vector<std::uint64_t> bits;
  for (const std::string& text : values) bits.push_back(parse_value(plans[0]->input, text));
  tuple.add_bits(bits);
  comparison_table table;
  for (const cell_plan* plan : plans) {
    const element scored =
        score_precisely(task_of(*plan), unit_of::result, bits, tuple.run(subject_of(*plan), plan->rules.result)[0]);
    table.add(describe(*plan, false).blank, scored);
  }
  fmt::print("{} {} of {}\n{}\n", plans[0]->key.op, plans[0]->key.dtype,
             inputs_text(describe(*plans[0], false).blank, {.inputs = bits}), table.text());
}

// The search depends on the results, so a sample belongs to one cell.
void explain_sample(const cell_plan& plan, std::uint64_t wanted, bool full_depth) {
  launch_record record(plan);
  search_launches(plan.tensors, search_passes(full_depth), record);
  if (wanted >= record.rows()) throw usage_error("{} has the samples 0 to {}", plan.key.text(), record.rows() - 1);
  const series found = series_in(record.inputs_of(wanted).tensors);
  const auto print = [](std::string_view name, dtype type, const std::vector<double>& values) {
    std::string line;
    for (const double value : values)
      line += " " + (is_integer(type) ? fmt::to_string(value) : hex_of(type, encode(type, value)));
    if (!values.empty()) fmt::print("{}:{}\n", name, line);
  };
  fmt::print("{}, sample {}: {}{}\n", plan.key.text(), wanted, record.inputs_of(wanted).note,
             found.lanes == 0 ? "" : ", in " + counted(found.lanes, "lane"));
  print(found.data.counts.empty() ? "values" : "means", plan.input, found.data.means);
  print("deviations", dtype::f32, found.data.deviations);
  print("counts", dtype::i32, found.data.counts);
  comparison_table table;
  table.add(describe(plan, false).blank, record.score(wanted, unit_of::result));
  fmt::print("{}\n", table.text());
}

}  // namespace

exit_status explain(const arguments& given) {
  const cell_filter filter = resolved(given.filter);
  if (filter.ops.size() != 1 || filter.dtypes.size() != 1) throw usage_error("explain takes one --op and one --dtype");
  const std::vector<const cell_plan*> plans = plans_matching(filter);
  if (!plans[0]->kernel) {
    if (!given.sample || !given.values.empty())
      throw usage_error("{} reduces a series: give --sample with an index from the results, and no values",
                        filter.ops[0]);
    for (const cell_plan* plan : plans) explain_sample(*plan, *given.sample, given.full_depth);
    return success;
  }
  const std::vector<std::string>& variables = plans[0]->op->variables;
  if (given.sample || given.values.empty() || given.values.size() % variables.size() != 0) {
    throw usage_error("{} takes a value for each of: {}", filter.ops[0], fmt::to_string(fmt::join(variables, ", ")));
  }
  for (std::size_t first = 0; first < given.values.size(); first += variables.size())
    explain_tuple(plans, std::span(given.values).subspan(first, variables.size()));
  return success;
}

}  // namespace ulpgate::cli
