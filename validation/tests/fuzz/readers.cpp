// libFuzzer target for one reader: npy, safetensors, archive or pickle, as ULPGATE_READER says.
#include <algorithm>

#include "validation/check/columns.h"
#include "validation/files/pickle.h"

namespace {

using namespace ulpgate;

// Reading both ends lets the sanitizer see a shape or stride that leaves the file.
void read_ends(const tensor& loaded) {
  const std::uint64_t count = element_count(loaded.shape.value());
  column values(loaded, loaded.type.value_or(dtype::bf16), false);
  if (count == 0 || !values.arrange(*loaded.shape, false)) return;
  std::uint64_t buffer[64];
  const std::size_t length = std::min<std::uint64_t>(count, std::size(buffer));
  values.read(0, length, buffer);
  values.read(count - length, length, buffer);
}

void parse(std::string_view reader, const byte_view& file) {
  if (reader == "npy") return read_ends(parse_npy(file));
  if (reader == "pickle") {
    tensors_in_pickle(file.bytes);
    return;
  }
  for (const tensor_entry& entry : reader == "archive" ? parse_archive(file) : parse_safetensors(file))
    read_ends(entry.load());
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    parse(ULPGATE_READER, {{reinterpret_cast<const char*>(data), size}});
  } catch (const std::invalid_argument&) {  // A clear refusal. Any other exception is a finding.
  }
  return 0;
}
