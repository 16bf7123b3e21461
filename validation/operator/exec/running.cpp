#include "validation/operator/exec/running.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <system_error>

#include "framework/program.h"
#include "validation/operator/process/isolation.h"

namespace ulpgate {
namespace {

using main_function = int (*)(int, char**, char**);

main_function main_of(const std::filesystem::path& module) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // What it printed before a crash is not lost.
  const main_function found = *static_cast<main_function*>(dlsym(compiler::load(module), "ulpgate_main"));
  if (found == nullptr) throw usage_error("no source defines main; `ulpgate kernel` runs a kernel that has no program");
  return found;
}

// An exception that leaves main ends the program, as it does anywhere.
[[noreturn]] void call_and_exit(main_function entry, command_words& words) noexcept {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  std::exit(entry(static_cast<int>(words.size()), arguments.data(), environ));
}

}  // namespace

void become_program(const std::filesystem::path& module, command_words words) { call_and_exit(main_of(module), words); }

int run_main(const std::filesystem::path& module, command_words words, const file_owners& owners, double timeout) {
  const auto unmap = [](watch_record* shared) { munmap(shared, sizeof *shared); };
  const std::unique_ptr<watch_record, decltype(unmap)> record(static_cast<watch_record*>(
      mmap(nullptr, sizeof(watch_record), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)));
  std::fflush(nullptr);
  const pid_t child = record.get() == MAP_FAILED ? -1 : fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    record_crashes_in(*record, timeout);
    expect_own_main();
    run_blocks_through(
        [](const std::function<void()>& kernel, std::int64_t block) { run_watched("the kernel", "", kernel, block); });
    // If it does not load, the error goes up to main in this process, and sets its status.
    become_program(module, std::move(words));
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFSIGNALED(status) || record->cause[0] != '\0') throw kernel_fault(crash_report(*record, status, owners));
  return WEXITSTATUS(status);
}

}  // namespace ulpgate
