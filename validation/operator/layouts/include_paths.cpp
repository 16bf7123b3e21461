#include "validation/operator/layouts/include_paths.h"

#include "validation/operator/layouts/host_code.h"

namespace ulpgate {
namespace fs = std::filesystem;

std::vector<std::string> include_paths_for(const operator_options& options) {
  std::vector<std::string> paths = options.include_paths;
  for (const char* part : {"op_host", "op_kernel"}) {
    if (!fs::is_directory(options.directory / part)) continue;
    for (const fs::path& nested : operator_folders_in(options.directory / part)) paths.push_back(nested);
  }
  for (fs::path folder = fs::canonical(options.directory); folder.has_relative_path(); folder = folder.parent_path()) {
    const bool has_shared_headers = fs::is_directory(folder / "common/inc");
    if (has_shared_headers) paths.insert(paths.end(), {folder, folder / "common/inc"});
    if (has_shared_headers || fs::exists(folder / ".git")) break;
  }
  return paths;
}

}  // namespace ulpgate
