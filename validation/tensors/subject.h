// The code under test, where it takes and gives whole tensors.
#pragma once

#include <stdexcept>

#include "impl/core/core.h"
#include "validation/files/results.h"
#include "validation/tensors/sparse.h"

namespace ulpgate {

// Attributes that are strings mean nothing to a reference, and are left out.
struct numeric_attribute {
  std::string name;
  std::vector<double> values;
  bool is_list = false;
};

// What is known about a subject before it runs.
struct subject_description {
  cell_key key;
  const architecture* arch = nullptr;
  int cores = 1;                    // Unless a call says otherwise.
  std::vector<host_tensor> inputs;  // These two have no shapes or values.
  std::vector<host_tensor> outputs;
  std::vector<numeric_attribute> attributes;
  std::vector<std::string> notes;
  // The inputs whose shapes follow from those of the others, and what works them out for all of a call's inputs.
  std::vector<std::string> derived_inputs;
  std::function<std::vector<shape_type>(const tensor_call&)> derive_shapes;
};

// The subject will not take these shapes or attributes.
class refused_call : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A launch that is run only to compare its results with the plain one's.
struct launch_variation {
  perturbation perturbed = perturbation::none;
  std::optional<call_site> nearest_cast_at;

  bool is_plain() const { return perturbed == perturbation::none && !nearest_cast_at; }
};

// What a subject decides from a call's shapes, before it computes anything.
struct launch_plan {
  std::uint64_t key = 0;
  std::uint32_t blocks = 1;
  std::vector<std::uint32_t> data;  // The tiling data, as words.

  bool operator==(const launch_plan&) const = default;
};

class tensor_subject {
 public:
  virtual ~tensor_subject() = default;

  virtual const subject_description& description() const = 0;

  // Gives the outputs their shapes and values. Throws refused_call or kernel_fault. Any thread may call it.
  virtual void run(tensor_call& call, const launch_variation& variation) = 0;

  // Far cheaper than a run, and throws as a run does. The inputs need no values, and the outputs get only shapes.
  virtual launch_plan plan(tensor_call& /*call*/) const { return {}; }

  // Throws as a run does. The outputs get only shapes.
  virtual sparse_results run_sparsely(tensor_call& /*call*/) { throw refused_call("it cannot run so large a shape"); }

  // These two tell what the runs so far have shown.
  virtual const instruction_trace& trace() const = 0;
  virtual void add_findings(operator_record& /*record*/) const {}
};

}  // namespace ulpgate
