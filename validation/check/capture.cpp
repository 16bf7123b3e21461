#include "validation/check/capture.h"

#include <numeric>

#include "impl/core/core.h"
#include "validation/check/agreement.h"
#include "validation/check/operands.h"
#include "validation/files/json.h"
#include "validation/files/names.h"
#include "validation/suite/suite.h"
#include "validation/sweep/digest.h"

namespace ulpgate {
namespace {

constexpr std::size_t probe_length = 65536;

// The float sample is part of the format: a capture holds only the results.
std::uint64_t probe_input(dtype type, std::uint64_t index) {
  return type == dtype::f16 ? index : index << 16 | (index % 128 == 0 ? 0 : index * 40503 % 65536);
}

std::string probe_bytes(dtype type) {
  std::string bytes(probe_length * size_of(type), '\0');
  for (std::uint64_t index = 0; index < probe_length; ++index)
    set_bits_at(type, bytes.data(), index, probe_input(type, index));
  return bytes;
}

struct probe_comparison {
  agreement close;
  std::uint64_t far = 0;  // Results that do not share even their first six bits with the model's.
};

probe_comparison compare_with_model(const cell_plan& plan, const void* device) {
  const dtype type = plan.input;
  const std::string probe = probe_bytes(type);
  const std::array<const void*, 1> inputs{probe.data()};
  std::vector<std::uint32_t> model(probe_length);
  plan.kernel(plan.launch, probe_length, inputs, model.data());
  std::vector<device_band::place> places(probe_length);
  device_band(plan).locate(probe_length, inputs, model.data(), device, places.data());

  probe_comparison found;
  for (std::size_t index = 0; index < probe_length; ++index) {
    found.close.add(index, places[index]);
    if (places[index] != device_band::place::beyond) continue;
    const std::optional<std::int64_t> ours = rank_of(type, bits_at(type, model.data(), index));
    const std::optional<std::int64_t> theirs = rank_of(type, bits_at(type, device, index));
    if (!ours || !theirs || std::abs(*ours - *theirs) > 1 << (format_of(type).precision - 6)) ++found.far;
  }
  return found;
}

constexpr std::string_view captured_ops[] = {"exp", "ln", "sqrt", "reciprocal", "rsqrt"};

const cell_plan& probed_plan(const std::string& op, dtype type, const std::string& arch) {
  const std::string name = resolved({{op}}).ops[0];
  if (std::ranges::count(captured_ops, name) == 0)
    throw usage_error("a capture holds exp, ln, sqrt, reciprocal and rsqrt, not {}", name);
  return plan_for(name, type, "default", arch);
}

}  // namespace

std::vector<output_file> probe_inputs(const std::filesystem::path& directory) {
  std::vector<output_file> files;
  for (const dtype type : {dtype::f16, dtype::f32})
    files.push_back({directory / fmt::format("x_{}.bin", name_of(type)), probe_bytes(type)});
  return files;
}

imported_capture import_capture(const std::string& arch, const std::vector<std::string>& dumps) {
  json document{
      {"format", results_format}, {"arch", std::to_string(architecture_named(arch).id)}, {"dumps", json::array()}};
  imported_capture imported;
  for (const std::string& dump : dumps) {
    named_tensors opened = open_inputs({dump});
    if (opened.names[0].empty()) throw usage_error("write --actual OP=FILE, not '{}'", dump);
    const tensor& source = opened.tensors[0];
    const dtype type =
        stated_type(source) == dtype::f32 || (!stated_type(source) && source.storage.bytes.size() == 4 * probe_length)
            ? dtype::f32
            : dtype::f16;
    const cell_plan& plan = probed_plan(opened.names[0], type, arch);
    column device(source, type, true);
    if (!device.arrange({probe_length}, false))
      throw usage_error("{}: it has {} results, and the probe has {} inputs", source.label(), device.stored_count(),
                        probe_length);
    std::vector<std::uint32_t> values(probe_length);
    device.read(0, probe_length, values.data());

    const auto [close, far] = compare_with_model(plan, values.data());
    if (far > probe_length / 4) {
      throw usage_error("{}: these are not the results of {} for x_{}.bin: {} of them are far from it", source.label(),
                        plan.key.op, name_of(type), grouped(far));
    }
    for (const json& earlier : document["dumps"]) {
      if (earlier["op"] == plan.key.op && earlier["dtype"] == plan.key.dtype)
        throw usage_error("{} is given twice", plan.key.text());
    }
    std::string hex;
    for (std::size_t index = 0; index < probe_length; ++index)
      hex += hex_of(type, bits_at(type, values.data(), index)).substr(2);
    document["dumps"].push_back({{"op", plan.key.op}, {"dtype", plan.key.dtype}, {"results", hex}});
    imported.comparison += fmt::format("{}: {}\n", plan.key.text(), close.text());
    imported.read.push_back(source.file);
  }
  imported.contents = dump_by_lines(document);
  return imported;
}

active_capture::active_capture(const std::filesystem::path& file) : tables_(std::make_unique<device_tables>()) {
  read_json_file(file, "capture", [&](const json& document) {
    check_format(document);
    arch_ = std::to_string(architecture_named(text_field(document, "arch")).id);
    std::uint64_t hash = 0;
    for (const json& dump : list_field(document, "dumps")) {
      if (text_field(dump, "dtype") != "f16") continue;
      const std::string hex = text_field(dump, "results");
      if (hex.size() != 4 * probe_length)
        throw usage_error("'results' must have four hexadecimal digits for each of {} inputs", probe_length);
      auto& [step, table] = tables_->tables.emplace_back();
      step = describe(probed_plan(text_field(dump, "op"), dtype::f16, arch_), false).identity.steps.front().step;
      for (std::size_t at = 0; at < hex.size(); at += 4)
        table.push_back(static_cast<std::uint16_t>(hex_value(hex.substr(at, 4))));
      hash = hash_bytes(hex.data(), hex.size(), hash);
    }
    identity_ = fmt::format("+{:016x}", hash);
  });
  use_device_tables(std::stoi(arch_), tables_.get());
}

active_capture::~active_capture() { use_device_tables(std::stoi(arch_), nullptr); }

}  // namespace ulpgate
