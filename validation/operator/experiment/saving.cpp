#include "validation/operator/experiment/saving.h"

#include "validation/files/disk.h"
#include "validation/operator/experiment/tensor_data.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

void refuse_to_overwrite_inputs(const std::string& saved, const operator_options& options) {
  for (const auto* option : {&options.inputs, &options.goldens}) {
    for (const std::string& read : option->values()) {
      std::error_code absent;
      if (std::filesystem::equivalent(saved, open_tensor(read).file, absent))
        throw usage_error("--save {} would overwrite an input", saved);
    }
  }
}

}  // namespace

output_file file_of(const host_tensor& tensor, const std::filesystem::path& path) {
  const shape_type shape = tensor.is_complex ? shape_type{tensor.elements(), 2} : tensor.shape.value();
  return {path, header_for(path, tensor.type, shape)
                    .append(reinterpret_cast<const char*>(tensor.bytes.data()), tensor.bytes.size())};
}

void save_outputs(experiment& trial) {
  constexpr std::uint64_t open_length = 4097;
  const std::vector<std::string> names = names_of(trial.tested.description().outputs);
  trial.options.saves.check_names(names, names.size() == 1 ? entry_names::optional : entry_names::required);
  if (trial.space.shape_sets() > 1) throw usage_error("--save takes one launch: give one --shape for each tensor");
  tensor_call call = trial.space.call_for(0, open_length);
  draw_inputs(trial, call, 0);
  trial.tested.run(call, {});

  std::vector<output_file> files;
  for (const host_tensor& output : call.outputs) {
    const std::optional<std::string> file = trial.options.saves.one_for(output.name);
    if (!file) continue;
    refuse_to_overwrite_inputs(*file, trial.options);
    files.push_back(file_of(output, *file));
  }
  replace_files(files);
}

}  // namespace ulpgate
