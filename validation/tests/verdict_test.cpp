// What `ulpgate kernel` passes and fails, on the forms of operators/forms.
#include <fmt/format.h>

#include <regex>

#include "validation/common/text.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

constexpr const char* silu = "x / (1 + exp(-x))";
constexpr const char* gelu = "0.5 * x * (1 + erf(x / sqrt(2)))";

struct forms : scratch_directory {
  forms() { shell("ln -s " + shell_word(ULPGATE_SOURCE_DIR) + "/validation/tests/operators/forms ."); }

  // The optional tensors are left out, unless the options count them.
  static std::string command(const std::string& form, const std::string& types, const std::string& options) {
    std::string line = fmt::format("ulpgate kernel forms --attr form={} --dtype {} {}", form, types, options);
    for (const char* name : {"b", "c", "copy"}) {
      if (options.find(fmt::format("--tensors {}=", name)) == std::string::npos)
        line += fmt::format(" --tensors {}=0", name);
    }
    return line;
  }
  command_result against(const std::string& formula, const std::string& form, const std::string& types,
                         const std::string& options = "") const {
    return shell(command(form, types, "--reference " + shell_word("y=" + formula) + " " + options));
  }
  command_result against_cpp(const std::string& function, const std::string& form, const std::string& types,
                             const std::string& options = "") const {
    return shell("FUNCTION=" + function + " " + command(form, types, "--reference forms/reference.cpp " + options));
  }

  // The options that a failure's advice offers. A contract is saved, and given as an option.
  std::vector<std::string> advised(const command_result& failed) const {
    BOOST_TEST_REQUIRE(ends_with(failed, 1, {"To accept these results"}));
    const std::string& text = failed.output;
    if (const std::size_t first = text.find("[[limit]]"); first != std::string::npos)
      return {"--contract " + write("advised.toml", text.substr(first, text.rfind("FAIL") - first))};
    std::vector<std::string> options;
    const std::size_t first = text.find("--", text.find("To accept"));
    const std::string line = text.substr(first, text.find('\n', first) - first);
    const std::regex separator(" or ");
    std::copy(std::sregex_token_iterator(line.begin(), line.end(), separator, -1), {}, std::back_inserter(options));
    return options;
  }

  command_result reproduced(const command_result& failed) const {
    std::smatch found;
    BOOST_TEST_REQUIRE(std::regex_search(failed.output, found, std::regex("reproduce: (.*)")));
    return shell(found[1]);
  }

  std::vector<cell> cells() const { return read_results(path("ulpgate-report")).cells; }
};

BOOST_FIXTURE_TEST_SUITE(verdicts, forms)

BOOST_AUTO_TEST_CASE(sound_formulas_pass) {
  BOOST_TEST(ends_with(against(silu, "silu", "f16,bf16,f32"), 0, {"for arithmetic in f32", "mixed tolerance holds"}));
  BOOST_TEST(ends_with(against("sigmoid(x)", "half_sigmoid", "f16"), 0, {"for arithmetic in f16"}));
  BOOST_TEST(
      ends_with(against("x + c * (b - x)", "half_lerp", "f16", "--tensors b=1 --tensors c=1 --range -100,100"), 0));
  BOOST_TEST(ends_with(against(gelu, "gelu_erf", "f16,bf16,f32", "--range -60000,60000"), 0));
  BOOST_TEST(ends_with(against("x ** b", "pow", "f32", "--tensors b=1 --range x=1e-3,1e3 --range b=-12,12"), 0));
  BOOST_TEST(ends_with(against("log(1 + x)", "log_one_plus", "f32"), 0));
}

BOOST_AUTO_TEST_CASE(unsound_formulas_fail) {
  const std::vector<std::string> beyond{"beyond the stepwise rule"};
  for (const char* form : {"silu_constant", "silu_through_half", "silu_estimate"})
    BOOST_TEST(ends_with(against(silu, form, "f32", "--range -80,80"), 1, beyond), form);
  BOOST_TEST(ends_with(against(silu, "half_silu", "f16"), 1, {"to -11.09", "absolute error at most 0.000169"}));
  for (const char* type : {"f16", "bf16", "f32"})
    BOOST_TEST(ends_with(against(gelu, "gelu_tanh", type, "--range -9,9"), 1, beyond), type);
  BOOST_TEST(ends_with(against("log1p(x)", "log_one_plus", "f32"), 1, beyond));
  BOOST_TEST(ends_with(against("tanh(x)", "clamp", "bf16"), 1, beyond));
  // A float result is held to float, whatever it went through.
  BOOST_TEST(ends_with(against("sigmoid(x)", "half_sigmoid", "f32", "--range 0.5,1"), 1, beyond));
}

BOOST_AUTO_TEST_CASE(sound_reductions_pass) {
  BOOST_TEST(ends_with(against_cpp("softmax", "softmax", "f16,bf16,f32", "--shape 64x16 --shape 3x1000"), 0));
  BOOST_TEST(ends_with(against_cpp("layer_norm", "layer_norm", "f16,f32"), 0));
  BOOST_TEST(ends_with(against_cpp("layer_norm", "layer_norm", "f32", "--shape 4x4096 --range 997,1003"), 0));
  BOOST_TEST(ends_with(against_cpp("sum", "sum", "f32", "--shape x=100003 --shape y=1"), 0));
}

BOOST_AUTO_TEST_CASE(unsound_reductions_fail) {
  const std::vector<std::string> beyond{"beyond the stepwise rule"};
  for (const char* type : {"f16", "bf16", "f32"})
    BOOST_TEST(ends_with(against_cpp("softmax", "softmax_zeros", type, "--shape 3x1000"), 1, beyond), type);
  for (const char* type : {"f16", "f32"})
    BOOST_TEST(ends_with(against_cpp("softmax", "softmax_estimate", type, "--shape 256x8"), 1, beyond), type);
  BOOST_TEST(
      ends_with(against_cpp("layer_norm", "layer_norm_one_pass", "f32", "--shape 4x4096"), 1, {"values around 1000"}));
  BOOST_TEST(ends_with(against_cpp("sum", "sum_half", "f16", "--shape x=4097 --shape y=1"), 1, beyond));
  BOOST_TEST(ends_with(against_cpp("sum", "sum_without_last", "f32", "--shape x=100003 --shape y=1"), 1, beyond));
}

BOOST_AUTO_TEST_CASE(reductions_in_a_formula_tell_sound_from_unsound) {
  const std::string softmax = "exp(x - max(x, axis=-1)) / sum(exp(x - max(x, axis=-1)), axis=-1)";
  const std::string norm = "(x - mean(x)) / sqrt(var(x) + 1e-5)";
  BOOST_TEST(ends_with(against(softmax, "softmax", "f16,f32"), 0));
  BOOST_TEST(ends_with(against(norm, "layer_norm", "f16,f32"), 0));
  BOOST_TEST(ends_with(against("x * rsqrt(mean(x ** 2) + 1e-5)", "rms_norm", "f32"), 0));
  BOOST_TEST(ends_with(against("sum(x)", "sum", "f32", "--shape x=100003 --shape y=1"), 0));

  const std::vector<std::string> beyond{"beyond the stepwise rule"};
  BOOST_TEST(ends_with(against(softmax, "softmax_zeros", "bf16", "--shape 3x1000"), 1, beyond));
  BOOST_TEST(ends_with(against("softmax(x)", "softmax_estimate", "f16", "--shape 256x8"), 1, beyond));
  BOOST_TEST(ends_with(against(norm, "layer_norm_one_pass", "f32", "--shape 4x4096"), 1, {"values around 1000"}));
  BOOST_TEST(ends_with(against(norm, "rms_norm", "f32", "--shape 4x4096"), 1, beyond));
  BOOST_TEST(ends_with(against("sum(x)", "sum_half", "f16", "--shape x=4097 --shape y=1"), 1, beyond));
  BOOST_TEST(ends_with(against("sum(x)", "sum_without_last", "f32", "--shape x=100003 --shape y=1"), 1, beyond));
}

BOOST_AUTO_TEST_CASE(a_golden_file_may_cancel_too) {
  // The two large values leave the small one 10 bits.
  write_values("x.bin", dtype::f32, {1000, 0.0625 / 3, -1000});
  write_values("right.bin", dtype::f32, {0.0625 / 3});
  write_values("wrong.bin", dtype::f32, {0.1});
  const std::string files = "--input x.bin --shape y=1 --golden y=";
  BOOST_TEST(ends_with(shell(command("sum", "f32", files + "right.bin")), 0));
  BOOST_TEST(cells()[0].measured.max_ulp() > 1000);
  BOOST_TEST(ends_with(shell(command("sum", "f32", files + "wrong.bin")), 1));
}

BOOST_AUTO_TEST_CASE(a_rounded_float_may_be_either_neighbour_only_at_a_boundary) {
  // 0.3F lies above 0.3, so 0.3 * 15 is a tie for the reference alone.
  const std::string options = "-D QUANTISES --range -1000,1000";
  BOOST_TEST(ends_with(against("rint(0.3 * x)", "scale", "f16", options), 0));
  BOOST_TEST(cells()[0].measured.max_ulp() == 1);
  BOOST_TEST(ends_with(against("0.3 * x", "scale", "f16", options), 0));
  BOOST_TEST(ends_with(against_cpp("quantise", "scale", "f16", options + " --shape 50000"), 0));
  BOOST_TEST(cells()[0].measured.max_ulp() == 1);
  BOOST_TEST(ends_with(against("rint(0.3 * x)", "scale_chop", "f16", options), 1, {"off by up to 1"}));
  BOOST_TEST(ends_with(against_cpp("quantise", "scale_chop", "f16", options + " --shape 5000"), 1));
  BOOST_TEST(ends_with(against("rint(0.3 * x)", "scale", "f16", options + " --standard mixed"), 1, {"exact results"}));
}

BOOST_AUTO_TEST_CASE(a_directed_cast_fails_only_if_it_biases_the_output) {
  BOOST_TEST(ends_with(against("0.3 * x", "scale_up", "f16"), 1, {"forms.cpp:", "CAST_CEIL biases the output upward"}));
  BOOST_TEST(ends_with(against("0.3 * x", "scale_chop", "bf16"), 1, {"CAST_TRUNC biases the output toward zero"}));
  BOOST_TEST(ends_with(against("0.3 * x", "scale_away", "f16"), 0, {"CAST_ROUND rounds ties away from zero"}));
  BOOST_TEST(ends_with(against("0.3 * x", "scale_in_two_parts", "f16,f32", "--range -1e4,1e4"), 0));
  BOOST_TEST(ends_with(against("quantize(0.3 * x, 11, 15, ceil)", "scale_up", "f16", "--range 1,2"), 0));
}

BOOST_AUTO_TEST_CASE(bit_patterns_dilute_no_standard) {
  for (const char* standard : {"mixed", "mere-mare", "L0"}) {
    BOOST_TEST(ends_with(against("tanh(x)", "clamp", "bf16", fmt::format("--standard {}", standard)), 1), standard);
    BOOST_TEST(ends_with(against("0.3 * x", "scale", "bf16,f32", fmt::format("--standard {}", standard)), 0), standard);
  }
  // It is wrong for 3% of the values from -5 to 5, and for 0.6% of the bit patterns from 1/16 to 8.
  const std::string band = "x * (1 + 0.0015 * (x > 4.7) * (x < 5))";
  BOOST_TEST(ends_with(against(band, "copy", "f32", "--standard mixed"), 1, {"on everyday values"}));
  BOOST_TEST(ends_with(against(silu, "half_silu", "f16", "--standard mixed"), 0));
}

BOOST_AUTO_TEST_CASE(each_advice_makes_the_run_pass) {
  struct failing {
    std::string formula, form, types, options;
    std::size_t alternatives;
  };
  const failing runs[] = {{silu, "half_silu", "f16", "", 2},
                          {silu, "silu_constant", "bf16,f32", "", 2},
                          {silu, "silu_estimate", "f16,f32", "--range -80,80", 2},
                          {silu, "silu", "f32", "--max-ulp 3", 2},
                          {"log1p(x)", "log_one_plus", "f32", "", 1},
                          {"0.3 * x", "scale_up", "f16", "", 1},
                          {"x + c * (b - x)", "half_lerp", "f16", "--tensors b=1 --tensors c=1", 1},
                          {"where(abs(x) < 2, x, nan)", "copy", "f32", "", 1},
                          {"where(x == 0.5, nan, -x)", "copy", "f16", "", 1}};
  for (const auto& [formula, form, types, options, alternatives] : runs) {
    const std::vector<std::string> advice = advised(against(formula, form, types, options));
    BOOST_TEST(advice.size() == alternatives, form << " against " << formula);
    for (const std::string& each : advice)
      BOOST_TEST(ends_with(against(formula, form, types, options + " " + each), 0), each);
  }
  const std::string shape = "--shape 256x8 ";
  for (const std::string& each : advised(against_cpp("softmax", "softmax_estimate", "f32", shape)))
    BOOST_TEST(ends_with(against_cpp("softmax", "softmax_estimate", "f32", shape + each), 0), each);
  for (const std::string& each : advised(against("tanh(x)", "clamp", "bf16", "--standard mixed")))
    BOOST_TEST(ends_with(against("tanh(x)", "clamp", "bf16", each), 0), each);
}

BOOST_AUTO_TEST_CASE(the_summary_leads_with_regions_and_names_each_cause_once) {
  BOOST_TEST(ends_with(against(silu, "silu", "f32"), 0,
                       {"at most 1.", "ULP, except for x from -1", "to -88.8", "absolute error at most 2."}));
  const command_result nothing = against("sqrt(-1 - abs(x))", "copy", "f16,bf16", "--range 1,1");
  BOOST_TEST(ends_with(nothing, 1, {"no finite result", "also in:   forms bf16", "FAIL: 2 failures"}));
  BOOST_TEST(mentions(read("ulpgate-report/2201.md"), {"| none |"}));
}

BOOST_AUTO_TEST_CASE(no_output_and_no_input_is_left_out_unsaid) {
  const std::string both = "--tensors copy=1 ";
  BOOST_TEST(ends_with(against("x", "copy", "f16", both), 2, {"the output copy has no reference"}));
  BOOST_TEST(
      ends_with(against_cpp("softmax", "softmax", "f16", both + "--shape 8"), 2, {"the output copy has no reference"}));
  BOOST_TEST(ends_with(against("x", "copy", "f16", both + "--unscored copy"), 0, {"the output copy was not scored"}));
  BOOST_TEST(ends_with(against("x", "copy", "f16", both + "--reference copy=-x"), 1, {"(form=copy+copy)"}));

  BOOST_TEST(ends_with(against("min(x, 60000)", "copy", "f16", "--save y=y.bin"), 1));
  BOOST_TEST(read("y.bin").size() == 2 * 4097U);
  BOOST_TEST(ends_with(shell(command("copy", "f16", "--input y.bin --save y=y.bin")), 2, {"would overwrite an input"}));

  BOOST_TEST(ends_with(against("x", "even_bits", "f16", "--max-ulp 0 --shape 8"), 1, {"exhaustive  65,536"}));
  BOOST_TEST(ends_with(against("x", "copy", "f32", "--shape 64 --depth full"), 1, {"it was sampled, although"}));
  BOOST_TEST(ends_with(shell("ulpgate gate ulpgate-report --partial --require full"), 1));

  for (const char* unusable :
       {"--value b=1 --tensors b=1 --range b=0,1", "--abs-error 1 --standard mixed", "--unscored z"})
    BOOST_TEST(ends_with(against("x", "copy", "f16", unusable), 2), unusable);
  BOOST_TEST(ends_with(against_cpp("sum", "sum", "f16", "--scale x"), 2, {"call.scale()"}));
}

// Two signatures in one process, each with a sweep of its own.
BOOST_AUTO_TEST_CASE(full_depth_finds_one_wrong_float_and_keeps_the_signatures_apart) {
  const std::string options = "--depth full --debug --range 1,1.25 --max-ulp 0 --tensors copy=1 --reference copy=x";
  BOOST_TEST(
      ends_with(against("where(x == 1 + 2 ** -4 + 2 ** -23, 2, x)", "copy", "f32", options + " --arch 2201,3002"), 1,
                {"in 1 result for x = 1.0625"}));
  for (const cell& one : cells())
    BOOST_TEST((one.exhaustive && one.measured.count == (1U << 21) + 1 &&
                (one.measured.max_ulp() == 0) == one.key.variant.ends_with("+copy")));
}

BOOST_AUTO_TEST_CASE(a_contract_limits_by_range_and_its_mistakes_fail) {
  const auto under = [&](const std::string& tables, const std::string& options = "") {
    write("own.toml", std::regex_replace(tables, std::regex(R"(\|)"), "\n[[limit]]\nreason = 'r'\n"));
    return against(silu, "silu", "f32", "--contract own.toml " + options);
  };
  const std::string corner = "|range = [-109, -88.72]\nmax_abs_error = 2.7e-37";
  const command_result tight = under("|max_ulp = 3");
  BOOST_TEST(ends_with(tight, 1, {"accept:    max_ulp = 1", "at own.toml:2"}));
  BOOST_TEST(ends_with(reproduced(tight), 1, {"exceeds the limit of 3"}));
  BOOST_TEST(ends_with(under("|max_ulp = 3" + corner), 0));
  BOOST_TEST(ends_with(shell("ulpgate gate ulpgate-report --partial --contract own.toml"), 0));
  BOOST_TEST(ends_with(under("|max_ulp = 3\nmax_abs_error = 2.7e-37"), 0));
  BOOST_TEST(ends_with(under("|max_ulp = 3|result_magnitude = [0, 3e-37]\nmax_abs_error = 3e-37"), 0));
  BOOST_TEST(ends_with(under("|standard = 'stepwise'"), 0));
  BOOST_TEST(ends_with(under("|max_ulp = 3|range = [-109, -90]\nmax_abs_error = 1e-30"), 1, {"for x from -89."}));
  BOOST_TEST(ends_with(under(corner), 1, {"have no limit"}));
  BOOST_TEST(ends_with(under(corner, "--range -100,-89"), 0));

  const std::string loose = "|max_ulp = 1e9";
  BOOST_TEST(ends_with(under(loose + "|dtype = 'flaot'\nmax_ulp = 3"), 2, {"own.toml:", "'flaot' is no dtype"}));
  BOOST_TEST(ends_with(under(loose + "|arch = [2201, 2210]\nmax_ulp = 1e9"), 2, {"'2210' is no architecture"}));
  BOOST_TEST(ends_with(under(loose + "|variant = 'from=silu'\nmax_ulp = 3"), 1, {"is it misspelt"}));
  BOOST_TEST(ends_with(under(loose + "|variant = 'form=gelu'\nmax_ulp = 3"), 0, {"1 limit applied to no cell"}));

  // The gate's command must judge as the gate did.
  BOOST_TEST(ends_with(against(silu, "silu", "f32"), 0));
  write("own.toml", "[[limit]]\nmax_ulp = 3\nreason = 'r'\n");
  BOOST_TEST(ends_with(reproduced(shell("ulpgate gate ulpgate-report --partial --contract own.toml")), 1));
}

BOOST_AUTO_TEST_CASE(other_options_are_not_changed_bits) {
  const std::string baseline = " --baseline b.json";
  BOOST_TEST(ends_with(against("x", "copy", "f16", "--range -8,8"), 0));
  BOOST_TEST(ends_with(shell("ulpgate accept ulpgate-report" + baseline), 0));
  BOOST_TEST(ends_with(against("x + 0", "copy", "f16", "--range 0,8" + baseline), 1,
                       {"its options differ from the baseline's", "--range 0,8", "the baseline has", "--range -8,8"}));
  BOOST_TEST(ends_with(against("1 * x", "copy", "f16", "--range -8,8" + baseline), 0, {"equal to the baseline"}));

  const std::string given = "--input x.bin --reference y=x";
  write_values("x.bin", dtype::f16, {1, 2});
  BOOST_TEST(ends_with(shell(command("copy", "f16", given) + " && ulpgate accept ulpgate-report" + baseline), 0));
  write_values("x.bin", dtype::f16, {1, 3});
  BOOST_TEST(ends_with(shell(command("copy", "f16", given + baseline)), 1, {"its inputs or golden values differ"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace ulpgate::test
