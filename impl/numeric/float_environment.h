#pragma once

#include <cfenv>

namespace ulpgate {

// Round-to-nearest with subnormals kept, for one scope of one thread. The caller's state comes back afterwards.
class default_float_environment {
 public:
  default_float_environment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~default_float_environment() { std::fesetenv(&saved_); }
  default_float_environment(const default_float_environment&) = delete;
  default_float_environment& operator=(const default_float_environment&) = delete;

 private:
  std::fenv_t saved_{};
};

}  // namespace ulpgate
