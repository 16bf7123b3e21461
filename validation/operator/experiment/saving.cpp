#include "validation/files/disk.h"
#include "validation/operator/experiment/samples.h"
#include "validation/operator/experiment/tensor_data.h"
#include "validation/usage_error.h"

namespace ulpgate {

void save_outputs(experiment& plan) {
  constexpr std::uint64_t open_length = 4097;
  const std::vector<std::string> names = tensor_names(plan.op.outputs);
  const named_values saves("--save", plan.options.saves, names, names.size() == 1);
  if (plan.shape_sets() > 1) throw usage_error("--save takes one launch: give one --shape for each tensor");
  operator_call_data call = plan.call_for(0, open_length);
  draw_inputs(plan, call, 0);
  plan.runner.run(call);

  std::vector<output_file> files;
  for (const host_tensor& output : call.outputs) {
    const std::optional<std::string> file = saves.find(output.name);
    if (!file) continue;
    for (const std::filesystem::path& read : plan.files_read()) {
      std::error_code absent;
      if (std::filesystem::equivalent(*file, read, absent))
        throw usage_error("--save {} would overwrite an input", *file);
    }
    const shape_type shape =
        output.element_bytes == size_of(output.type) ? output.shape.value() : shape_type{output.elements(), 2};
    files.push_back({*file, header_for(*file, output.type, shape)
                                .append(reinterpret_cast<const char*>(output.bytes.data()), output.bytes.size())});
  }
  replace_files(files);
}

}  // namespace ulpgate
