// Works out the types and shapes of users' tensors, and reads them element by element in row-major order.
#pragma once

#include <span>

#include "validation/files/tensor.h"
#include "validation/sweep/sweep.h"

namespace ulpgate {

// What the header or the name says, if either does. A header's 16-bit integers may be the bits of a float.
std::optional<dtype> stated_type(const tensor& source);

// The type that files without one are read as: `option`, else what `main` states, else the one that `others` state.
dtype common_type(std::optional<dtype> option, const tensor& main, std::span<const tensor> others);

class column {
 public:
  // A file that has no type of its own is read as `common`. With `exactly`, so is one that was widened from it.
  column(tensor source, dtype common, bool exactly);

  dtype type() const { return type_; }
  const tensor& source() const { return source_; }
  std::uint64_t stored_count() const;

  // False if the tensor does not have that shape, or cannot be broadcast to it where that is allowed.
  bool arrange(const shape_type& target, bool may_broadcast);

  void read(std::uint64_t first, std::size_t count, void* values) const;

 private:
  void gather(std::uint64_t first, std::size_t count, std::byte* values) const;

  tensor source_;
  dtype stored_;
  dtype type_;
  shape_type extents_;  // Of the walk over the target.
  shape_type strides_;
};

std::optional<shape_type> shape_option(const std::string& text);

// Arranges all of them, and returns the shape of the results. The inputs broadcast; the outputs do not.
// The first output is the one that is judged.
shape_type arrange_all(std::span<column* const> inputs, std::span<column* const> outputs,
                       const std::optional<shape_type>& option);

}  // namespace ulpgate
