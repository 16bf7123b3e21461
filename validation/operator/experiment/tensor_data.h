// The values of whole input tensors.
#pragma once

#include "validation/operator/experiment/experiment.h"

namespace ulpgate {

// Around a repeat of floats, and long enough for many cores.
constexpr std::uint64_t open_lengths[] = {1, 63, 64, 65, 4097, 100003};

// How many different data a call's free inputs are given.
std::size_t draws_for(const experiment& plan, const operator_call_data& call);
bool is_everyday(const experiment& plan, std::size_t draw);

// Fills the free inputs. Returns the kind of data as " on ...", or nothing if all inputs are fixed.
std::string draw_inputs(const experiment& plan, operator_call_data& call, std::size_t draw);

std::vector<double> values_of(const host_tensor& tensor);

}  // namespace ulpgate
