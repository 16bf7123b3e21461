#include "impl/framework/host_errors.h"

#include <cstdarg>
#include <cstdio>
#include <utility>

#include "framework/logging.h"

namespace ulpgate {
namespace {

thread_local std::string first_error;

}  // namespace

void log_host_error(const char* format, ...) {
  char text[512];
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  if (first_error.empty()) first_error = text;
}

std::string take_host_error() { return std::exchange(first_error, ""); }

}  // namespace ulpgate
