#include "validation/operator/references/python_process.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstring>
#include <system_error>

#include "serve_reference.h"

namespace ulpgate {
namespace {

// Importing PyTorch from a slow disk takes longer than any block of a kernel.
constexpr double timeouts_for_python = 6;

std::array<int, 2> socket_pair(int type) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a socket");
  return ends;
}

bool send_descriptor(int over, int descriptor) {
  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof descriptor)] = {};
  msghdr message{.msg_iov = &data, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  *header = {.cmsg_len = CMSG_LEN(sizeof descriptor), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
  return sendmsg(over, &message, MSG_NOSIGNAL) == 1;
}

}  // namespace

python_process::python_process(const operator_options& options, const std::string& op)
    : label_("--reference " + options.python_reference.value().file.string()),
      timeout_(timeouts_for_python * options.timeout) {
  const auto& [file, function] = options.python_reference.value();
  if (!std::filesystem::is_regular_file(file)) throw usage_error("{}: there is no such file", label_);
  const std::string program = options.python.empty() ? "python3" : options.python;
  const char* const words[] = {program.c_str(),  "-c",       serve_reference, file.c_str(),
                               function.c_str(), op.c_str(), nullptr};
  const auto [own, theirs] = socket_pair(SOCK_SEQPACKET);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, theirs, STDIN_FILENO);
  const int error = posix_spawnp(&id_, words[0], &actions, nullptr, const_cast<char* const*>(words), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(theirs);
  control_ = own;
  if (error == 0) return;
  close(own);
  throw usage_error("{}: cannot start {}: {}; name an interpreter with --python", label_, program,
                    std::string(std::strerror(error)));
}

python_process::~python_process() {
  close(control_);
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

python_process::exchange::exchange(const python_process& python) : python_(python) {
  const auto [own, theirs] = socket_pair(SOCK_STREAM);
  stream_.reset(fdopen(own, "r"));
  const timeval limit{static_cast<time_t>(std::ceil(python.timeout_)), 0};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) setsockopt(own, SOL_SOCKET, option, &limit, sizeof limit);
  const bool is_sent = send_descriptor(python.control_, theirs);
  close(theirs);
  if (!is_sent) fail();
  if (const std::string error = receive_header().at("error"); !error.empty())
    throw python_failure(fmt::format("{}: {}", python.label_, error));
}

void python_process::exchange::send(const json& header) {
  const std::string line = header.dump(-1, ' ', true, json::error_handler_t::replace) + "\n";
  send(std::as_bytes(std::span(line)));
}

void python_process::exchange::send(std::span<const std::byte> values) {
  while (!values.empty()) {
    const ssize_t sent = ::send(fileno(stream_.get()), values.data(), values.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) fail();
    values = values.subspan(std::max<ssize_t>(sent, 0));
  }
}

json python_process::exchange::receive_header() {
  std::string line;
  errno = 0;
  for (int next = 0; (next = std::fgetc(stream_.get())) != '\n'; line.push_back(static_cast<char>(next))) {
    if (next == EOF) fail();
  }
  return parse_json(line);
}

void python_process::exchange::receive(std::span<std::byte> values) {
  if (std::fread(values.data(), 1, values.size(), stream_.get()) != values.size()) fail();
}

void python_process::exchange::fail() const {
  if (errno != EAGAIN)
    throw python_failure(python_.label_ + ": Python ended without an answer; --debug shows what it printed");
  throw python_failure(fmt::format("{}: Python gave no answer within {} s, which is {} times --timeout", python_.label_,
                                   python_.timeout_, timeouts_for_python));
}

}  // namespace ulpgate
