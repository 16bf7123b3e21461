#pragma once

#include <fmt/format.h>

#include <stdexcept>

namespace ulpgate {

// Bad usage or bad input. The command line ends with status 2.
class usage_error : public std::invalid_argument {
 public:
  template <class... Arguments>
  explicit usage_error(fmt::format_string<const Arguments&...> cause, const Arguments&... arguments)
      : std::invalid_argument(fmt::format(cause, arguments...)) {}
};

}  // namespace ulpgate
