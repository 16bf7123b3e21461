// Keeps the C library's inexact functions out of kernels. Their results are the host's, and say nothing about a device.
#pragma once

#include <string_view>
#include <vector>

namespace ulpgate {

// A module that is linked with --wrap=NAME for each of these gets an unavailable_call where a kernel calls one. Its
// host code gets the C library's result. Functions that IEEE 754 defines to the bit, such as sqrt and fma, are not
// among them.
std::vector<std::string_view> host_math_functions();

}  // namespace ulpgate
