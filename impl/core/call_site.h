// Where a kernel made a call. Kernels include this, so it stays C++17.
#pragma once

namespace ulpgate {

struct call_site {
  const char* file;  // Without a line, the address that the call returns to.
  int line;

  static constexpr call_site here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
  static call_site returning_to(const void* address) { return {static_cast<const char*>(address), 0}; }
};

// By the file's name, of which each module has a copy.
inline bool operator==(const call_site& a, const call_site& b) {
  return a.line == b.line && (a.file == b.file || (a.line != 0 && __builtin_strcmp(a.file, b.file) == 0));
}

// With a file and a line. A return address gets them from its module's debug information, which takes some 10 ms the
// first time. Without that information, the module stands for the file, and the offset in it for the line.
call_site located(const call_site& site);

struct caller {
  const char* name;  // Of the API function.
  call_site site;
};

}  // namespace ulpgate
