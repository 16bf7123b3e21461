// The peers that live in Python. One process of peers.py answers all requests, under the interpreter that
// ULPGATE_BENCH_PYTHON names.
#pragma once

#include <string>

namespace ulpgate::bench {

// A request is a function of peers.py and its arguments, separated by tabs. Throws if there is no answer.
double ask_python(const std::string& request);

}  // namespace ulpgate::bench
