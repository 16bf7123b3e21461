#include "validation/tests/support.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdio>
#include <cstdlib>

#include "impl/lanes/isa.h"
#include "validation/files/disk.h"
#include "validation/report/text.h"
#include "validation/suite/suite.h"
#include "validation/sweep/host.h"

namespace ulpgate::test {

std::string data_file(const std::string& name) { return ULPGATE_SOURCE_DIR "/validation/tests/data/" + name; }

std::uint64_t model_bits(const cell_key& key, const std::vector<double>& inputs) {
  const std::vector<const cell_plan*> plans = plans_matching({{key.op}, {key.variant}, {key.dtype}, {key.arch}});
  BOOST_TEST_REQUIRE(plans.size() == 1U, "there is no cell " << key.text());
  input_table table(std::vector(inputs.size(), plans[0]->input));
  table.add_values(inputs);
  return table.run(subject_of(*plans[0]), plans[0]->rules.result)[0];
}

std::string failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "";
}

boost::test_tools::assertion_result mentions(const std::string& text, const std::vector<std::string>& phrases) {
  boost::test_tools::assertion_result result(true);
  for (const std::string& phrase : phrases) {
    if (text.find(phrase) != std::string::npos) continue;
    result = false;
    result.message() << "\n'" << phrase << "' is not in: " << text.substr(0, 2000);
  }
  return result;
}

void for_each_isa(const std::function<void()>& action) {
  const std::vector<std::string> names = available_isas();
  for (auto name = names.rbegin(); name != names.rend(); ++name) {  // The best comes last, and stays.
    select_isa(*name);
    BOOST_TEST_CONTEXT("on " << *name) { action(); }
  }
}

scratch_directory::scratch_directory() {
  std::string pattern = std::filesystem::temp_directory_path() / "ulpgate-test-XXXXXX";
  BOOST_TEST_REQUIRE(mkdtemp(pattern.data()) != nullptr);
  root_ = pattern;
}

scratch_directory::~scratch_directory() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string scratch_directory::write(const std::string& name, const std::string& contents) const {
  replace_files({{path(name), contents}});
  return path(name);
}

std::string scratch_directory::write_values(const std::string& name, dtype type,
                                            const std::vector<double>& values) const {
  std::string bytes(values.size() * size_of(type), '\0');
  for (std::size_t at = 0; at < values.size(); ++at) set_bits_at(type, bytes.data(), at, encode(type, values[at]));
  return write(name, bytes);
}

std::string scratch_directory::read(const std::string& name) const { return read_text(path(name)); }

command_result scratch_directory::shell(const std::string& command) const {
  // A private Python that comes first on the path does not see the system's NumPy.
  static const char* const for_numpy = std::system("python3 -c 'import numpy' 2>/dev/null") == 0 ? "" : "/usr/bin:";
  const std::string script =
      fmt::format("cd {} && export PATH={}:{}\"$PATH\" DATA={} XDG_CACHE_HOME={} && {{\n{}\n}} 2>&1",
                  shell_word(root_.string()), shell_word(ULPGATE_BIN_DIR), for_numpy, shell_word(data_file("")),
                  shell_word(ULPGATE_BIN_DIR "/../cache"), command);
  std::FILE* pipe = popen(script.c_str(), "r");
  BOOST_TEST_REQUIRE(pipe != nullptr);
  std::string output;
  char piece[4096];
  while (const std::size_t size = std::fread(piece, 1, sizeof piece, pipe)) output.append(piece, size);
  const int status = pclose(pipe);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, output};
}

boost::test_tools::assertion_result ends_with(const command_result& result, int status,
                                              const std::vector<std::string>& phrases) {
  if (result.status == status) return mentions(result.output, phrases);
  boost::test_tools::assertion_result failed(false);
  failed.message() << "\nthe status is " << result.status << ": " << result.output.substr(0, 2000);
  return failed;
}

}  // namespace ulpgate::test
