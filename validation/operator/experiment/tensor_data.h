// The values of whole input tensors.
#pragma once

#include "validation/operator/experiment/experiment.h"

namespace ulpgate {

// The lengths that an open shape is given: around one repeat of floats, and long enough for many cores.
constexpr std::uint64_t open_lengths[] = {1, 63, 64, 65, 4097, 100003};

// A draw is one set of values for a call's free inputs. Draws go through the families of data in turn.
std::size_t draws_for(const experiment& trial, const tensor_call& call);
bool is_everyday(const experiment& trial, std::size_t draw);

// Fills the free inputs. Returns the kind of data as " on ...", or nothing if all inputs are fixed.
std::string draw_inputs(const experiment& trial, tensor_call& call, std::size_t draw);

// Everyday values, far more quickly: a long tensor varies those of a short one. Returns the same.
std::string draw_quickly(const experiment& trial, tensor_call& call);

}  // namespace ulpgate
