// The program as users start it.
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "validation/bench/bench.h"
#include "validation/bench/python.h"

namespace ulpgate::bench {
namespace {

namespace fs = std::filesystem;

const fs::path& workspace() {
  static const struct temporary_directory {
    temporary_directory() { fs::create_directory(path); }
    ~temporary_directory() { fs::remove_all(path); }
    fs::path path = fs::temp_directory_path() / fmt::format("ulpgate-bench-{}", getpid());
  } directory;
  return directory.path;
}

// Runs in the workspace, where `source` is the repository. A verdict of failure is as good as one of success.
double seconds_to_run(const std::string& arguments) {
  if (!fs::exists(workspace() / "source")) fs::create_directory_symlink(ULPGATE_SOURCE_DIR, workspace() / "source");
  const std::string command =
      fmt::format("cd '{}' && exec '{}' {} >/dev/null", workspace().string(), ULPGATE_PROGRAM, arguments);
  int status = 0;
  const double seconds = seconds_of([&] { status = std::system(command.c_str()); });
  if (!WIFEXITED(status) || WEXITSTATUS(status) > 1) throw std::runtime_error("failed: ulpgate " + arguments);
  return seconds;
}

// `role` is x for the inputs or y for the results of Exp. `form` ends the name.
std::string dump(const std::string& role, std::uint64_t count, const std::string& form) {
  const fs::path file = workspace() / fmt::format("{}_{}_f32{}", role, count, form);
  if (!fs::exists(file)) ask_python(fmt::format("write_dump\t{}\t{}", file.string(), count));
  return file.string();
}

trial checking(const std::string& reference, std::uint64_t count, const std::string& form = ".bin") {
  return [=] {
    const std::string arguments = fmt::format("check {} --max-ulp 8 --threads 1 --input '{}' --actual '{}'", reference,
                                              dump("x", count, form), dump("y", count, form));
    return nanoseconds_each(std::min(seconds_to_run(arguments), seconds_to_run(arguments)), count);
  };
}

void add_checks() {
  constexpr std::uint64_t gibibyte = 1 << 28;
  add({"Check", "1 GiB, `.bin`", "ulpgate"}, checking("--op exp", gibibyte));
  add({"Check", "1 GiB, `.bin`", "NumPy", true}, [] {
    const std::string files = dump("x", gibibyte, ".bin") + "\t" + dump("y", gibibyte, ".bin");
    return nanoseconds_each(ask_python("time_numpy_check\t" + files), gibibyte);
  });
  constexpr std::uint64_t count = 1 << 24;
  for (const std::string form :
       {".bin", ".npy", "_big_endian.npy", "_fortran.npy", ".npz", "_compressed.npz", ".safetensors", ".pt"})
    add({"Check", "64 MiB, `" + form + "`", "ulpgate"}, checking("--op exp", count, form));
  add({"Check", "64 MiB, `--reference 'exp(x)'`", "ulpgate"}, checking("--reference 'exp(x)'", count));
  add({"Check", "64 MiB, `--arch 3510`", "ulpgate"}, checking("--op exp --arch 3510", count));

  add({"Growth", "`ulpgate check`", "3 million"}, checking("--op exp", 3'000'001));
  add({"Growth", "`ulpgate check`", "30 million", true}, checking("--op exp", 30'000'010));
}

void add_command(const std::string& row, const std::string& arguments) {
  add({"Command", row, "Milliseconds"}, [=] { return 1000 * seconds_to_run(arguments); });
}

}  // namespace

void add_commands() {
  add_checks();

  const std::string exp = "run --depth full --op exp --dtype f32 --arch 2201 --threads ";
  add({"Threads", "All floats through Exp", "Two"}, [=] { return seconds_to_run(exp + "2"); });
  add({"Threads", "All floats through Exp", "One", true}, [=] { return seconds_to_run(exp + "1"); });

  const std::string data = "source/validation/tests/data/";
  add_command("Start-up", "--version");
  add_command(
      "`check` of 42 results",
      fmt::format("check --op exp --dtype bf16 --input {0}file-forms/x.npy --actual {0}file-forms/y.npy", data));
  for (const std::string formula : {"0.5 * x * (1 + erf(x / sqrt(2)))", "sin(x)"}) {
    add_command("`check` of all bf16 inputs against `" + formula + "`",
                fmt::format("check --reference '{0}' --dtype bf16 --input {1}gpu-dumps/x_bf16.npy "
                            "--actual {1}gpu-dumps/torch_gelu_bf16.npy",
                            formula, data));
  }
  add_command("`report` of the baseline", "report source/reports/baseline.json --out rendered");
  add_command("`run`", "run --out quick");
  const std::string kernel =
      "kernel source/docs/examples/operators/silu --reference 'x / (1 + exp(-x))' --dtype f32 --arch 2201";
  add_command("`kernel` of the SiLU example", kernel);
  add_command("The same at full depth", kernel + " --depth full");
  add_command("A third of the suite at full depth", "run --depth full --shard 0/3 --out full");
}

}  // namespace ulpgate::bench
