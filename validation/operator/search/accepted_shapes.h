// Works out which ranks an operator takes, and how the shapes of its inputs must then be related.
#pragma once

#include "validation/operator/experiment/planner.h"

namespace ulpgate {

// An input's shape, as it follows from the leading shape, which at least one input has.
enum class shape_relation : std::uint8_t { same, last_axis, one_element, one_column, leading_axes, one_row };

struct shape_family {
  shape_type example;                     // An accepted leading shape. All others have its rank.
  std::vector<shape_relation> relations;  // For each free input.
  bool plans_as_flat = false;             // The host code looks only at the number of elements.

  std::size_t rank() const { return example.size(); }
};

class accepted_shapes {
 public:
  // The trial must have open shapes.
  explicit accepted_shapes(experiment& trial);

  // By rank.
  const std::vector<shape_family>& families() const { return families_; }
  // The one of the lowest rank above 1.
  const shape_family* family_with_rows() const;

  call_shapes shapes_for(const shape_family& family, const shape_type& leading, int cores) const;
  // If the host code refuses it, the last axis is made a multiple of ever larger powers of two.
  std::optional<planned_call> nearest(const shape_family& family, shape_type leading, int cores) const;

 private:
  // Launches the kernel, to see whether it reads only one row of an input whose shape the host code ignores.
  void find_unchecked_weights();
  std::vector<shape_type> examples_of_rank(std::size_t rank) const;
  std::optional<shape_family> family_of_rank(std::size_t rank) const;
  std::optional<shape_family> related_family(const std::vector<shape_type>& examples) const;
  planned_call plan_example(const shape_family& family) const;
  bool plans_as_flat(const shape_family& family) const;
  bool reads_one_row(const shape_family& family, std::size_t column) const;

  experiment& trial_;
  std::vector<std::size_t> open_;  // The columns whose shapes are open.
  std::vector<shape_family> families_;
};

}  // namespace ulpgate
