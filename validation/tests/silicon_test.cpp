// Every published device sample. data/README.md has the file's conventions.
#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <cmath>
#include <fstream>
#include <map>

#include "validation/suite/series.h"
#include "validation/suite/suite.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

struct sample {
  std::string op;
  std::string mode;  // After the colon.
  dtype type;
  std::string arch;
  std::string input;
  std::string second;
  std::string output;
  int digits;
};

std::vector<std::string> split(const std::string& text, const char* separator) {
  std::vector<std::string> parts;
  return boost::split(parts, text, boost::is_any_of(separator));
}

std::vector<sample> read_samples() {
  std::ifstream file(data_file("silicon-samples.csv"));
  std::vector<sample> samples;
  std::string line;
  for (std::getline(file, line); std::getline(file, line);) {
    const std::vector<std::string> fields = split(line, ",");
    const std::size_t colon = std::min(fields[0].find(':'), fields[0].size());
    samples.push_back({fields[0].substr(0, colon), fields[0].substr(colon),
                       fields[1] == "half" ? dtype::f16 : dtype::f32, fields[2] == "950" ? "3510" : "2201", fields[3],
                       fields[4], fields[5], fields[6].empty() ? 0 : std::stoi(fields[6])});
  }
  return samples;
}

double call(const sample& row, const std::string& op, const std::vector<double>& inputs,
            const std::string& variant = "default") {
  return decode(row.type,
                model_bits({op, row.mode == ":sat" ? "saturate" : variant, name_of(row.type), row.arch}, inputs))
      .high;
}

double sum(const sample& row, const std::string& variant, const std::vector<double>& values) {
  cell_plan plan = *plans_matching({{"reduce_sum"}, {variant}, {"f16"}, {row.arch}}).at(0);
  plan.launch.saturate = row.mode == ":sat";
  return values_of(plan.tensors.kernel(plan.launch, tensors_of({{values}}, plan.input))).at(0);
}

std::vector<double> listed_values(const std::string& text) {
  std::vector<double> values;
  for (const std::string& word : split(text, " ")) {
    const std::vector<std::string> parts = split(word, "*");
    values.insert(values.end(), parts.size() == 2 ? std::stoul(parts[0]) : 1, std::stod(parts.back()));
  }
  return values;
}

double model_result(const sample& row, double x, double y) {
  sample wide = row;
  wide.type = dtype::f32;
  const std::map<std::string, std::string> sums{{"ReduceSum", "default"},
                                                {"ReduceRepeatSum", "repeat"},
                                                {"ReduceDataBlockSum", "block"},
                                                {"BlockReduceSum", "block"}};
  if (sums.contains(row.op)) return sum(row, sums.at(row.op), listed_values(row.input));
  if (row.op == "PairReduceSum") return sum(row, "pair", {x, y});
  if (row.op == "Cast") return decode(dtype::i32, model_bits({"cast", "i32_ceil", "f16", row.arch}, {x})).high;
  if (row.op == "RsqrtOfMean") return call(row, "rsqrt", {call(row, "mul", {x, 1 / y})});
  if (row.op == "GateDenominator")
    return call(row, "add", {1, call(row, "exp", {std::copysign(call(row, "sqrt", {std::abs(x)}), -x)})});
  if (row.op == "ReciprocalNewton2") {
    double estimate = call(wide, "reciprocal", {x});
    for (int step = 0; step < 2; ++step)
      estimate = call(wide, "mul", {estimate, call(wide, "sub", {2, call(wide, "mul", {x, estimate})})});
    return nearest_in(row.type, estimate);
  }
  const std::string variant = row.mode.empty()                ? "default"
                              : row.mode == ":0ULP_FTZ_FALSE" ? "precision_0ulp_ftz_false"
                                                              : "precision_1ulp_ftz_false";
  return call(row, boost::to_lower_copy(row.op), row.op == "Div" ? std::vector{x, y} : std::vector{x}, variant);
}

// Some sources print too few digits to identify a value; those are compared as printed.
bool shows(const sample& row, double value) {
  if (row.output.starts_with("0x")) return encode(row.type, value) == std::stoull(row.output, nullptr, 16);
  const double printed = std::stod(row.output);
  if (!std::isfinite(printed) || printed == 0) return encode(row.type, printed) == encode(row.type, value);
  return nearest_in(row.type, printed) == value || std::stod(fmt::format("{:.{}g}", value, row.digits)) == printed;
}

// The values that an input may stand for.
std::vector<double> readings(const sample& row, const std::string& text) {
  const double printed = text.empty() || text.find_first_of(" *") != std::string::npos ? 0 : std::stod(text);
  const std::uint64_t nearest = encode(row.type, printed);
  std::vector<double> values{decode(row.type, nearest).high};
  for (const std::uint64_t neighbour : {nearest - 1, nearest + 1}) {
    const double value = decode(row.type, neighbour).high;
    if (row.op == "PairReduceSum" && fmt::format("{:.4g}", value) == text) values.push_back(value);
  }
  return values;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(silicon)

BOOST_AUTO_TEST_CASE(every_published_sample) {
  std::map<std::string, int> one_step_off;
  std::vector<std::string> deviations;
  const std::vector<sample> samples = read_samples();
  for (const sample& row : samples) {
    bool equal = false;
    double result = 0;
    for (const double x : readings(row, row.input)) {
      for (const double y : readings(row, row.second)) equal = shows(row, result = model_result(row, x, y)) || equal;
    }
    if (equal) continue;
    const std::uint64_t bits = encode(row.type, result);
    const bool bounded = row.op == "Exp" || row.op == "Ln" || row.op == "Sqrt" || row.op == "Div";
    if (bounded && (shows(row, decode(row.type, bits + 1).high) || shows(row, decode(row.type, bits - 1).high))) {
      ++one_step_off[fmt::format("{} {}", row.op, name_of(row.type))];
    } else {
      deviations.push_back(fmt::format("{} of {}: {} for {}", row.op, row.input, result, row.output));
    }
  }
  BOOST_TEST(samples.size() == 729U);
  // docs/architectures.md gives these counts.
  BOOST_TEST(one_step_off.size() == 3U);
  BOOST_TEST(one_step_off["Div f32"] == 3);
  BOOST_TEST(one_step_off["Sqrt f16"] == 2);
  BOOST_TEST(one_step_off["Sqrt f32"] == 2);
  const std::vector<std::string> known{"ReduceDataBlockSum of 15*1.0 inf: 65504 for 65344.0",
                                       "ReduceDataBlockSum of 15*1.0 -inf: -65504 for -65344.0"};
  BOOST_TEST(deviations == known, boost::test_tools::per_element());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
