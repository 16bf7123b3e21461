// Writes the files of --save, from one launch.
#pragma once

#include "validation/files/disk.h"
#include "validation/operator/experiment/experiment.h"

namespace ulpgate {

// In the form that the path's extension names.
output_file file_of(const host_tensor& tensor, const std::filesystem::path& path);

void save_outputs(experiment& trial);

}  // namespace ulpgate
