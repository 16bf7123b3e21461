// The one Python process of a run. The processes that this one forks can all call it.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <span>

#include "validation/files/json.h"
#include "validation/operator/options/options.h"

namespace ulpgate {

// Python cannot answer any call. A usage_error would pass for the refusal of one shape.
class python_failure : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

class python_process {
 public:
  // Returns at once. `op` is one of the names that the function may have.
  python_process(const operator_options& options, const std::string& op);
  ~python_process();
  python_process(const python_process&) = delete;
  python_process& operator=(const python_process&) = delete;

  // One request and its answer. serve_reference.py has the other side.
  class exchange {
   public:
    explicit exchange(const python_process& python);

    void send(const json& header);
    void send(std::span<const std::byte> values);
    json receive_header();
    void receive(std::span<std::byte> values);

   private:
    [[noreturn]] void fail() const;

    const python_process& python_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_{nullptr, std::fclose};
  };

  const std::string& label() const { return label_; }  // Starts a message.

 private:
  std::string label_;
  double timeout_;
  int control_ = -1;
  pid_t id_ = 0;
};

}  // namespace ulpgate
