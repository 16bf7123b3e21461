// check, eval and probe.
#include <fmt/format.h>

#include "validation/check/capture.h"
#include "validation/check/operands.h"
#include "validation/cli/verdicts.h"
#include "validation/files/names.h"
#include "validation/suite/suite.h"
#include "validation/sweep/host.h"
#include "validation/usage_error.h"

namespace ulpgate::cli {
namespace {

void refuse_to_overwrite(const std::filesystem::path& target, const std::filesystem::path& input) {
  std::error_code absent;
  if (std::filesystem::equivalent(target, input, absent))
    throw usage_error("--save {} would overwrite an input", target.string());
}

}  // namespace

exit_status check(const arguments& given) {
  check_options options = given.check;
  if (!given.capture_identity.empty() && options.arch.empty()) throw usage_error("--capture needs --op and --arch");
  options.limits = criterion_options_of(given);
  options.shipped_contract = shipped_file("contract.toml");
  options.threads = given.threads;
  const check_result result = check_dump(options);
  fmt::print("{}", given.json ? check_json(result) : check_text(result));
  return result.passed ? success : inaccurate;
}

exit_status eval(const arguments& given) {
  const check_options& options = given.check;
  named_tensors inputs = open_inputs(options.inputs);
  for (const tensor& input : inputs.tensors) refuse_to_overwrite(given.save, input.file);
  const std::optional<dtype> option = options.dtype.empty() ? std::nullopt : std::optional(dtype_named(options.dtype));
  const cell_plan& plan = plan_for(options.op, input_type_for(options.op, option, inputs.tensors[0], inputs.tensors),
                                   options.variant, options.arch);
  order_for(*plan.op, inputs);

  std::vector<column> columns;
  for (tensor& input : inputs.tensors) columns.emplace_back(std::move(input), stored_input_type(plan), true);
  std::vector<column*> arranged;
  arranged.reserve(columns.size());
  for (column& each : columns) arranged.push_back(&each);
  const shape_type shape = arrange_all(arranged, {}, shape_option(options.shape));
  const std::uint64_t count = element_count(shape);
  const dtype result = stored_input_type(plan) == plan.input ? plan.rules.result : stored_input_type(plan);

  std::vector<output_file> saved{{given.save, header_for(given.save, result, shape)}};
  std::string& bytes = saved[0].contents;
  const std::size_t start = bytes.size();
  bytes.resize(start + count * size_of(result));
  parallel_for((count + chunk_length - 1) / chunk_length, given.threads, [&](std::size_t index, unsigned) {
    const std::uint64_t first = index * chunk_length;
    const std::size_t length = std::min<std::uint64_t>(chunk_length, count - first);
    std::vector<std::byte> values(columns.size() * length * size_of(plan.input));
    std::vector<const void*> pointers;
    for (const column& each : columns) {
      std::byte* own = &values[pointers.size() * length * size_of(plan.input)];
      each.read(first, length, own);
      pointers.push_back(own);
    }
    plan.kernel(plan.launch, length, pointers, &bytes[start + first * size_of(result)]);
  });
  replace_files(saved);
  fmt::print("Wrote {} of {} to {} (evidence: {})\n", counted(count, "result"), plan.key.text(), given.save.string(),
             name_of(describe(plan, false).blank.grade.value()));
  return success;
}

exit_status probe(const arguments& given) {
  if (given.dumps.empty()) {
    if (given.out.empty())
      throw usage_error(
          "give --out DIR to write the inputs, or --arch, --actual and --save to import a device's results");
    replace_files(probe_inputs(given.out));
    fmt::print(
        "Wrote x_f16.bin and x_f32.bin to {}.\n"
        "On the device, run Exp, Ln, Sqrt, Reciprocal and Rsqrt over them, with a count and default settings. Then:\n"
        "  ulpgate probe --arch ARCH --actual exp=FILE --actual ln=FILE ... --save capture.json\n",
        given.out.string());
    return success;
  }
  const imported_capture imported = import_capture(given.check.arch, given.dumps);
  for (const std::filesystem::path& input : imported.read) refuse_to_overwrite(given.save, input);
  replace_files({{given.save, imported.contents}});
  fmt::print("{}Wrote {}. Pass it as --capture.\n", imported.comparison, given.save.string());
  return success;
}

}  // namespace ulpgate::cli
