// Declares the commands' options, and turns exceptions into exit statuses.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "impl/numeric/float_environment.h"
#include "validation/check/capture.h"
#include "validation/cli/commands.h"
#include "validation/cli/operator_cases.h"
#include "validation/cli/verdicts.h"
#include "validation/files/names.h"
#include "validation/suite/version.h"
#include "validation/sweep/host.h"
#include "validation/usage_error.h"

namespace ulpgate::cli {
namespace {

class command_line {
 public:
  command_line() {
    app_.set_version_flag("--version", std::string(version));
    app_.require_subcommand(1);
    app_.footer(
        "Exit status: 0 pass, 1 accuracy failed, 2 bad usage or input, 3 a kernel faulted, 4 it needs API that is not "
        "modelled, 5 an internal error.");
    given_.contract = shipped_file("contract.toml");
    given_.baseline = shipped_file("baseline.json");
    add_kernel_command();
    add_program_commands();
    add_suite_commands();
    add_dump_commands();
    add_lookup_commands();
  }

  int execute(std::vector<std::string> words) {
    if (!words.empty() && (words[0] == "exec" || words[0] == "compile")) {
      const auto dashes = std::ranges::find(words, "--");
      if (dashes != words.end()) given_.passed_on.assign(dashes + 1, words.end());
      words.erase(dashes, words.end());
    }
    // A space keeps values such as -inf from being read as options.
    for (std::string& word : words) {
      if (word == "-inf" || word == "-nan" || word.starts_with("-.")) word.insert(0, " ");
    }
    try {
      parse(words);
    } catch (const CLI::ParseError& error) {
      if (error.get_exit_code() != 0 && app_.get_subcommands().empty()) fmt::print(stderr, "{}", app_.help());
      return app_.exit(error) == 0 ? success : bad_usage;
    }
    if (chosen_ == kernel) given_.operator_cases = operator_cases(words);
    isa_.empty() ? select_default_isa_once() : select_isa(isa_);
    std::optional<active_capture> capture;
    if (!capture_.empty()) {
      given_.capture_identity = capture.emplace(capture_).identity();
      std::vector<std::string> archs = given_.check.arch.empty() ? given_.filter.archs : std::vector{given_.check.arch};
      const auto is_captured = [&](const std::string& name) {
        return std::to_string(architecture_named(name).id) == capture->arch();
      };
      if (!archs.empty() && !std::ranges::any_of(archs, is_captured))
        throw usage_error("{} is a capture of {}, which --arch leaves out", capture_.string(), capture->arch());
    }
    return chosen_(given_);
  }

 private:
  void parse(const std::vector<std::string>& words) { app_.parse(std::vector(words.rbegin(), words.rend())); }

  std::vector<arguments> operator_cases(const std::vector<std::string>& words) {
    for (const CLI::Option* option : app_.get_subcommand("kernel")->get_options()) {
      const std::string name = option->get_lnames().empty() ? "" : option->get_lnames()[0];
      if (name.empty() || name == "help" || name == "case") continue;
      typed_.options.push_back(name);
      if (option->count() != 0 && !option->get_trigger_on_parse()) typed_.settings.push_back({name});
    }
    return operator_cases_of(typed_, [&](const std::vector<std::string>& from_file) {
      std::vector<std::string> all = words;
      all.insert(all.begin() + 1, from_file.begin(), from_file.end());
      command_line whole;
      whole.parse(all);
      if (!whole.isa_.empty()) isa_ = whole.isa_;
      return whole.given_;
    });
  }

  CLI::App& add(const char* name, command* action, const char* purpose, const std::string& example) {
    CLI::App* sub = app_.add_subcommand(name, purpose);
    // Not a footer, which newer versions of CLI11 break into lines.
    sub->formatter_fn([example](const CLI::App* app, const std::string& path, CLI::AppFormatMode mode) {
      return CLI::Formatter().make_help(app, path, mode) + "\nExample:\n  ulpgate " + example + "\n";
    });
    sub->callback([this, action] { chosen_ = action; });
    return *sub;
  }

  static CLI::Option* add_text(CLI::App& sub, const char* name, std::string& value, const char* help,
                               const char* placeholder) {
    return sub.add_option(name, value, help)->type_name(placeholder);
  }

  static CLI::Option* add_path(CLI::App& sub, const char* name, std::filesystem::path& value, const char* help,
                               const char* placeholder = "FILE") {
    return sub
        .add_option_function<std::string>(
            name, [&value](const std::string& text) { value = text; }, help)
        ->take_last()
        ->type_name(placeholder);
  }

  static void add_number(CLI::App& sub, const char* name, std::optional<double>& value, const char* help) {
    const auto store = [&value, name](double number) {
      if (!(number >= 0) || std::isinf(number)) throw usage_error("{} must be a finite number, not below 0", name);
      value = number;
    };
    sub.add_option_function<double>(name, store, help)->take_last()->type_name("X");
  }

  using text_sink = std::function<void(const std::string&)>;

  static text_sink appending_to(std::vector<std::string>& values) {
    return [&values](const std::string& text) { values.push_back(text); };
  }

  // An empty list is more likely an unset variable than a wish for everything.
  static void add_list(CLI::App& sub, const char* name, const text_sink& take, const char* help) {
    const auto split = [take, name](const std::vector<std::string>& lists) {
      for (const std::string& text : lists) {
        std::vector<std::string> entries = CLI::detail::split(text, ',');
        for (std::string& entry : entries) CLI::detail::trim(entry);
        std::erase(entries, "");
        if (entries.empty()) throw usage_error("{} is empty", name);
        std::ranges::for_each(entries, take);
      }
    };
    sub.add_option_function<std::vector<std::string>>(name, split, help)->allow_extra_args(false)->type_name("LIST");
  }

  void add_filter(CLI::App& sub) {
    add_list(sub, "--op", appending_to(given_.filter.ops), "Ops, separated by commas");
    add_list(sub, "--dtype", appending_to(given_.filter.dtypes), "Types, such as f16,bf16,f32");
    add_list(sub, "--arch", appending_to(given_.filter.archs), "Architectures, by number or chip name");
    add_list(sub, "--variant", appending_to(given_.filter.variants), "Variants, such as default");
  }

  void add_depth(CLI::App& sub) {
    const auto store = [this](const std::string& depth) { given_.full_depth = depth == "full"; };
    sub.add_option_function<std::string>("--depth", store,
                                         "quick (the default) samples the 32-bit types; full tries every input")
        ->type_name("")
        ->check(CLI::IsMember({"quick", "full"}));
  }

  void add_host(CLI::App& sub) {
    sub.add_option("--threads", given_.threads, "Threads; the default is one per processor")
        ->check(CLI::Range(0, 4096));
    add_text(sub, "--isa", isa_, "The host's instruction set; `list` names them", "NAME");
  }

  void add_capture(CLI::App& sub) {
    add_path(sub, "--capture", capture_, "Use a device's own f16 tables, from `probe`");
  }

  void add_limits(CLI::App& sub, bool baseline_is_optional = true) {
    add_path(sub, "--contract", given_.contract, "The limits; the default comes with ulpgate");
    CLI::Option* baseline =
        add_path(sub, "--baseline", given_.baseline, "The accepted results; the default comes with ulpgate");
    if (baseline_is_optional)
      sub.add_flag("--no-baseline", given_.no_baseline, "Judge by the contract alone")->excludes(baseline);
  }

  void add_criterion(CLI::App& sub) {
    criterion_options& limits = given_.limits;
    add_number(sub, "--max-ulp", limits.max_ulp, "The largest error that passes");
    add_number(sub, "--abs-error", limits.abs_error, "An absolute error that passes, whatever it is in ULPs");
    add_text(sub, "--standard", limits.standard, "stepwise, mixed, mere-mare, L0, L1, L2 or isclose", "NAME");
    add_number(sub, "--rtol", limits.rtol, "For isclose");
    add_number(sub, "--atol", limits.atol, "For isclose");
    add_path(sub, "--contract", given_.contract, "Your limits, in place of the default, and your waivers");
  }

  static void add_declarations(CLI::App& sub, bool& flush, bool& saturate) {
    sub.add_flag("--flush", flush, "Declare that subnormals are flushed to zero");
    sub.add_flag("--saturate", saturate, "Declare that results saturate where they would overflow or wrap");
  }

  void add_results(CLI::App& sub) {
    const auto store = [this](const std::vector<std::string>& files) {
      given_.results.assign(files.begin(), files.end());
    };
    sub.add_option_function<std::vector<std::string>>("RESULTS", store,
                                                      "A results.json or its directory, or all the shards of one run")
        ->required();
  }

  // One call for each use, since a list would split a value that is in brackets.
  void add_repeated(CLI::App& sub, const std::string& names, const text_sink& take, const char* help,
                    const char* placeholder) {
    const auto store = [this, take, long_name = names.substr(names.find("--") + 2)](const std::string& value) {
      take(value);
      typed_.settings.push_back({long_name, value});
    };
    sub.add_option_function<std::string>(names, store, help)->trigger_on_parse()->type_name(placeholder);
  }

  template <class Value>
  void add_named(CLI::App& sub, named_option<Value>& option, const char* help, const char* placeholder) {
    add_repeated(sub, option.flag(), std::bind_front(&named_option<Value>::add, &option), help, placeholder);
  }

  void add_kernel_command() {
    operator_options& options = given_.kernel;
    CLI::App& sub = add("kernel", kernel, "Build, run and score your operator's directory",
                        "kernel path/to/my_op --reference 'x / (1 + exp(-x))'");
    sub.add_option("DIRECTORY", typed_.directories, "Each holds op_host/ and op_kernel/, or an ulpgate.toml")
        ->type_name("")
        ->required();
    add_list(sub, "--case", appending_to(typed_.cases), "Cases of ulpgate.toml; the default is all");
    add_repeated(sub, "--reference", std::bind_front(&operator_options::add_reference, &options),
                 "A formula of the inputs' names, a C++ file, or FILE.py[:FUNCTION]", "[OUTPUT=]FORMULA");
    add_text(sub, "--python", options.python, "The interpreter for a Python reference; the default is python3",
             "PROGRAM");
    add_named(sub, options.scales, "For results that cancel: the size of what went into them", "[OUTPUT=]FORMULA");
    add_named(sub, options.ranges, "The operator's domain", "[INPUT=]LOW,HIGH");
    add_named(sub, options.shapes, "A shape to run; repeat it for more", "[TENSOR=]8x1024");
    add_named(sub, options.attributes, "An attribute", "NAME=VALUE");
    add_named(sub, options.values, "Fixes an input's values", "INPUT=1,2");
    add_named(sub, options.tensor_counts, "How many tensors a dynamic or optional parameter has", "NAME=N");
    add_list(sub, "--cores", std::bind_front(&operator_options::add_cores, &options),
             "The core counts that the tiling function sees; the default is the chip's");
    add_list(sub, "--ranks", std::bind_front(&operator_options::add_rank, &options),
             "The ranks to generate; the default is those of 1 to 5 that the operator takes");
    add_list(
        sub, "--leave-out", std::bind_front(&operator_options::add_left_out, &options),
        "What the operator is not meant for: nan, infinities, minus-zero, extremes, wide-integers, empty, broadcasts");
    add_named(sub, options.inputs, "Your own values, in place of generated ones", "[INPUT=]FILE");
    add_named(sub, options.goldens, "The exact results for --input", "[OUTPUT=]FILE");
    add_list(sub, "--unscored", appending_to(options.unscored), "Outputs that have no reference, and are left out");
    add_named(sub, options.saves, "Write the kernel's results", "[OUTPUT=]FILE");
    add_repeated(sub, "-I,--include", appending_to(options.include_paths), "Another directory of headers", "DIR");
    add_repeated(sub, "-D,--define", appending_to(options.macros), "A macro that your build defines", "NAME[=VALUE]");
    const auto store_auto_sync = [&options](const std::string& setting) { options.auto_sync = setting == "on"; };
    sub.add_option_function<std::string>("--auto-sync", store_auto_sync,
                                         "The compiler's automatic synchronisation; the default is your build's")
        ->take_last()
        ->type_name("")
        ->check(CLI::IsMember({"on", "off"}));
    add_filter(sub);
    add_depth(sub);
    add_declarations(sub, options.flush, options.saturate);
    add_criterion(sub);
    add_path(sub, "--baseline", given_.baseline, "Your accepted results");
    add_path(sub, "--out", given_.out, "Where to write; the default is ulpgate-report", "DIR");
    sub.add_flag("--json", given_.json, "Print the results in place of the summary");
    sub.add_option("--timeout", options.timeout, "Processor seconds after which a block counts as hung")
        ->check(CLI::Range(0.01, 1e6))
        ->capture_default_str();
    sub.add_flag("--debug", options.debug, "Build with -O0 -g and stay in one process, for gdb");
    add_path(sub, "--cache", options.cache, "Where builds are kept; the default is ~/.cache/ulpgate", "DIR");
    add_host(sub);
  }

  void add_program_commands() {
    operator_options& options = given_.kernel;
    CLI::App& running = add("exec", exec, "Build and run a program that has its own main, with every check on",
                            "exec add.asc -D TILE=256 --arch 3510 -- its own arguments");
    running.add_option("FILE", given_.sources, "Its .asc and .cpp sources")->type_name("")->required();
    add_repeated(running, "-I,--include", appending_to(options.include_paths), "Another directory of headers", "DIR");
    add_repeated(running, "-D,--define", appending_to(options.macros), "A macro", "NAME[=VALUE]");
    running.add_option("--timeout", options.timeout, "Processor seconds after which a block counts as hung")
        ->check(CLI::Range(0.01, 1e6))
        ->capture_default_str();
    running.add_flag("--debug", options.debug, "Build with -g and stay in one process, for gdb");
    add_path(running, "--cache", options.cache, "Where builds are kept; the default is ~/.cache/ulpgate", "DIR");

    CLI::App& compiling = add("compile", compile, "Run your build's compiler on one source of such a program",
                              "compile --arch 3510 -- g++ -o add.o -c add.asc");
    for (CLI::App* sub : {&running, &compiling}) {
      add_text(*sub, "--arch", given_.program_arch, "An architecture or a chip; the default is 2201", "ARCH");
      sub->add_option_function<std::string>(
             "--auto-sync", [&options](const std::string& setting) { options.auto_sync = setting == "on"; },
             "The compiler's automatic synchronisation; the default is on")
          ->type_name("")
          ->check(CLI::IsMember({"on", "off"}));
    }
  }

  void add_suite_commands() {
    CLI::App& measuring = add("run", run, "Measure the built-in ops; write results.json and the reports",
                              "run --op exp,rsqrt --arch 2201,3510 --depth full");
    add_filter(measuring);
    add_depth(measuring);
    add_path(measuring, "--out", given_.out, "Where to write; the default is ulpgate-report", "DIR");
    add_text(measuring, "--shard", given_.shard, "Do part I of N, counted from 0", "I/N");
    measuring.add_flag("--no-shortcuts", given_.no_shortcuts,
                       "Score every result by the plain methods, to check the fast ones");
    measuring.add_flag("--json", given_.json, "Print the results in place of the summary");
    measuring.preparse_callback([this](std::size_t) { given_.out = default_report; });
    add_limits(measuring);
    add_host(measuring);
    add_capture(measuring);

    CLI::App& gating = add("gate", gate, "Pass or fail results against the contract and the baseline",
                           "gate ulpgate-report/results.json --require full");
    add_results(gating);
    add_limits(gating);
    const auto require_full = [this](const std::string&) { given_.require_full = true; };
    gating
        .add_option_function<std::string>("--require", require_full,
                                          "Refuse sampled results where every input could be tried")
        ->type_name("")
        ->check(CLI::IsMember({"full"}));
    gating.add_flag("--partial", given_.partial, "Let a filtered run pass, as far as its filter reaches");
    gating.add_flag("--json", given_.json, "Print the verdict as JSON");

    CLI::App& accepting = add("accept", accept, "Make results the baseline, if they keep the contract",
                              "accept ulpgate-report/results.json --baseline baseline.json");
    add_results(accepting);
    add_limits(accepting, false);

    CLI::App& reporting =
        add("report", report, "Join shards and write the reports", "report shards/*/results.json --out merged");
    add_results(reporting);
    add_path(reporting, "--out", given_.out, "Where to write", "DIR")->required();
    reporting.add_flag("--markdown-only", given_.markdown_only, "Write only the Markdown pages and their plots");
    add_limits(reporting);
  }

  void add_tensor_options(CLI::App& sub, bool op_is_required) {
    check_options& options = given_.check;
    add_text(sub, "--op", options.op, "A built-in element-wise op", "NAME")->required(op_is_required);
    add_text(sub, "--arch", options.arch, "The architecture whose model to use", "ARCH")->required(op_is_required);
    add_text(sub, "--variant", options.variant, "The op's variant", "NAME");
    sub.add_option("--input", options.inputs, "FILE, FILE:TENSOR or NAME=FILE; once per input, in the op's order")
        ->type_name("FILE")
        ->required(op_is_required);
    add_text(sub, "--dtype", options.dtype, "The type, where a file does not say or was widened", "TYPE");
    add_text(sub, "--shape", options.shape, "The results' shape, where every file is raw and padded", "6x7");
    add_host(sub);
    add_capture(sub);
  }

  void add_dump_commands() {
    check_options& options = given_.check;
    CLI::App& checking = add("check", check, "Score a dump against an op, a formula or a golden file",
                             "check --reference 'x / (1 + exp(-x))' --input x.npy --actual y.bin --dtype bf16");
    add_tensor_options(checking, false);
    add_text(checking, "--actual", options.actual, "The results to score", "FILE")->required();
    add_text(checking, "--reference", options.formula, "A formula of x, or of the inputs' names", "FORMULA");
    add_text(checking, "--golden", options.golden, "A file that holds the exact results", "FILE");
    add_text(checking, "--scale", options.scale, "For results that cancel: the size of what went into them", "FORMULA");
    add_declarations(checking, options.flush, options.saturate);
    add_criterion(checking);
    add_text(checking, "--baseline-dump", options.baseline_dump, "Another device's results, for L0 to L2", "FILE");
    checking.add_flag("--json", given_.json, "Print one cell, with the verdict");

    CLI::App& evaluating = add("eval", eval, "Write the model's bits for your inputs",
                               "eval --op rsqrt --arch 2201 --input x.npy --save y.npy");
    add_tensor_options(evaluating, true);
    add_path(evaluating, "--save", given_.save, "A .npy, .safetensors or .bin file")->required();

    CLI::App& probing =
        add("probe", probe, "Write inputs for a device, or import its results as a capture",
            "probe --out probe\n  ulpgate probe --arch 2201 --actual exp=exp_f16.bin --save capture.json");
    CLI::Option* out = add_path(probing, "--out", given_.out, "Write the inputs here", "DIR");
    CLI::Option* arch = add_text(probing, "--arch", options.arch, "The device's architecture", "ARCH");
    CLI::Option* save = add_path(probing, "--save", given_.save, "The capture to write");
    probing.add_option("--actual", given_.dumps, "An op's results for one of the input files")
        ->type_name("OP=FILE")
        ->needs(arch, save)
        ->excludes(out);
  }

  void add_lookup_commands() {
    CLI::App& explaining = add("explain", explain, "Show one input on every architecture, beside the exact value",
                               "explain --op rsqrt --dtype f16 3 0x0043 0x1.8p-20");
    add_filter(explaining);
    explaining.add_option("VALUE", given_.values, "Decimals, hex floats or bit patterns, in the op's order");
    explaining.add_option_function<std::uint64_t>(
        "--sample", [this](std::uint64_t index) { given_.sample = index; },
        "For a sum or Welford: a sample's index in the results");
    add_depth(explaining);
    add_capture(explaining);

    CLI::App& listing = add("list", list, "Show the architectures, ops, types and instruction sets", "list --op rsqrt");
    add_filter(listing);
    listing.add_flag("--api", given_.api, "Show the Ascend C functions that a kernel may call");
  }

  CLI::App app_{"Measures the accuracy of Ascend C vector ops on a model of each NPU architecture.", "ulpgate"};
  arguments given_;
  typed_kernel_command typed_;
  std::string isa_;
  std::filesystem::path capture_;
  command* chosen_ = nullptr;
};

}  // namespace
}  // namespace ulpgate::cli

int main(int argc, char** argv) {
  using namespace ulpgate;
  const default_float_environment environment;
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit is then an error of the write, which cleans up.
  try {
    const int status = cli::command_line().execute({argv + 1, argv + argc});
    if (std::fflush(stdout) != 0) throw usage_error("cannot write to standard output");
    return status;
  } catch (const std::exception& error) {
    const cli::exit_status status = cli::status_of(error);
    std::fprintf(stderr, "ulpgate: %s%s\n", status == cli::internal_error ? "internal error: " : "", error.what());
    return status;
  }
}
