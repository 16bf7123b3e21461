#include "validation/operator/references/golden_reference.h"

#include "validation/check/columns.h"
#include "validation/usage_error.h"

namespace ulpgate {

std::vector<expected_output> golden_reference::expected(const tensor_call& call) const {
  const host_tensor& output = call.outputs[output_];
  column golden(stored_, output.type, false);
  if (!golden.arrange(output.shape_in_files(), false)) {
    throw usage_error("{}: its {} values do not fit the shape {} of {}", file_, golden.stored_count(),
                      shape_text(output.shape.value()), output.name);
  }
  std::vector<expected_output> all;
  all.push_back(expecting_values(output_, golden.type(), output.values()));
  golden.read(0, output.values(), all[0].columns[0].data());
  return all;
}

}  // namespace ulpgate
