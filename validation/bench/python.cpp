#include "validation/bench/python.h"

#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

namespace ulpgate::bench {
namespace {

// Returns a socket that is the script's input and output. The script ends when this program closes it.
int start_python() {
  std::string interpreter = std::getenv("ULPGATE_BENCH_PYTHON") != nullptr ? std::getenv("ULPGATE_BENCH_PYTHON") : "";
  std::string script = ULPGATE_SOURCE_DIR "/validation/bench/peers.py";
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) throw std::runtime_error("no socket for Python");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  char* const arguments[] = {interpreter.data(), script.data(), nullptr};
  const int failure = posix_spawnp(nullptr, arguments[0], &actions, nullptr, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (failure == 0) return ends[0];
  close(ends[0]);
  throw std::runtime_error("ULPGATE_BENCH_PYTHON must name a Python that has PyTorch and NumPy");
}

}  // namespace

double ask_python(const std::string& request) {
  static const int python = start_python();
  const std::string line = request + "\n";
  std::string answer;
  const bool sent = send(python, line.data(), line.size(), MSG_NOSIGNAL) == std::ssize(line);
  for (char letter = 0; sent && read(python, &letter, 1) == 1; answer += letter) {
    if (letter == '\n') return std::stod(answer);
  }
  throw std::runtime_error("peers.py ended without an answer");
}

}  // namespace ulpgate::bench
