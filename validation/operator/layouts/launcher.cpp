#include "validation/operator/layouts/launcher.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cwchar>
#include <deque>

#include "framework/template_keys.h"
#include "impl/framework/host_errors.h"
#include "impl/framework/tiling_keys.h"
#include "impl/numeric/float16.h"
#include "validation/common/text.h"
#include "validation/operator/process/watch.h"
#include "validation/score/encoding.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

constexpr std::size_t largest_workspace = std::size_t{1} << 33;

std::vector<host_tensor> blank_tensors(const std::vector<parameter>& parameters) {
  std::vector<host_tensor> tensors;
  for (const parameter& each : parameters) {
    const dtype type = dtype_of(each.declared).value();
    for (const std::string& name : each.tensors)
      tensors.push_back({name, part_of(type), size_of(type), each.declared == ge::DT_BOOL});
  }
  return tensors;
}

// Calls visit(parameter, tensor) for each tensor.
template <class Tensors, class Visit>
void for_each_tensor(const std::vector<parameter>& parameters, Tensors& tensors, Visit visit) {
  auto next = tensors.begin();
  for (const parameter& each : parameters) {
    for (std::size_t index = 0; index < each.tensors.size(); ++index) visit(each, *next++);
  }
}

std::vector<gert::Tensor> described(const std::vector<parameter>& parameters, const std::vector<host_tensor>& tensors) {
  std::vector<gert::Tensor> all;
  for_each_tensor(parameters, tensors, [&](const parameter& place, const host_tensor& tensor) {
    gert::Tensor& one = all.emplace_back(gert::Tensor{{}, {place.format}, place.declared, tensor.bytes.data()});
    for (const std::uint64_t extent : tensor.shape.value_or(shape_type{}))
      one.shape.AppendDim(static_cast<std::int64_t>(extent));
  });
  return all;
}

// The word of this type that `filler` repeats to.
std::uint64_t filled_value(dtype type, std::uint16_t filler) { return 0x0001000100010001ULL * filler & all_ones(type); }

void fill(void* values, dtype type, std::size_t count, std::uint64_t bits) {
  visit_integer(size_of(type) == 1   ? dtype::u8
                : size_of(type) == 2 ? dtype::u16
                : size_of(type) == 4 ? dtype::u32
                                     : dtype::u64,
                [&](auto tag) {
                  using word = typename decltype(tag)::type;
                  std::fill_n(static_cast<word*>(values), count, static_cast<word>(bits));
                });
}

bool holds_filler(const host_tensor& output) {
  const std::uint64_t bits = filled_value(output.type, poison);
  if (size_of(output.type) != 4)
    return memmem(output.bytes.data(), output.bytes.size(), &bits, size_of(output.type)) != nullptr;
  return std::wmemchr(reinterpret_cast<const wchar_t*>(output.bytes.data()), static_cast<wchar_t>(bits),
                      output.values()) != nullptr;
}

// Hands out the call's allocations in order, and replaces one only where its size has changed.
class device_memory {
 public:
  device_memory(operator_call_data& call, const architecture& arch)
      : all_(call.memory), spare_bytes_(arch.spare_global_bytes) {}

  std::uint8_t* next(std::size_t bytes) {
    if (used_ == all_.size()) all_.emplace_back(bytes, global_allocation(bytes, spare_bytes_));
    if (all_[used_].first != bytes) all_[used_] = {bytes, global_allocation(bytes, spare_bytes_)};
    return all_[used_++].second.address();
  }

  std::uint8_t* copy_of(const void* data, std::size_t bytes) {
    std::uint8_t* place = next(bytes);
    if (bytes != 0) std::memcpy(place, data, bytes);
    return place;
  }

 private:
  std::vector<std::pair<std::size_t, global_allocation>>& all_;
  std::size_t spare_bytes_;
  std::size_t used_ = 0;
};

// The layout is the one that ListTensorDesc reads. All tensors are given the highest rank among them.
std::vector<std::uint64_t> tensor_list(std::span<const host_tensor> tensors, std::span<std::uint8_t* const> addresses) {
  std::size_t rank = 1;
  for (const host_tensor& each : tensors) rank = std::max(rank, each.shape.value().size());
  std::vector<std::uint64_t> words{8 * (1 + tensors.size() * (1 + rank))};
  for (const host_tensor& each : tensors) {
    words.push_back(tensors.size() << 32 | rank);
    words.insert(words.end(), rank - each.shape.value().size(), 1);
    std::ranges::copy(each.shape.value(), std::back_inserter(words));
  }
  for (std::uint8_t* address : addresses) words.push_back(reinterpret_cast<std::uint64_t>(address));
  return words;
}

}  // namespace

void host_tensor::reshape(const shape_type& extents) {
  if (element_count(extents) > most_tensor_elements)
    throw usage_error("{} would have {} elements, and the limit is {}", name, grouped(element_count(extents)),
                      grouped(most_tensor_elements));
  if (extents.size() > gert::Shape::kMaxDimNum)
    throw usage_error("{} would have {} axes, and the framework's shapes hold {}", name, extents.size(),
                      gert::Shape::kMaxDimNum);
  shape = extents;
  bytes.resize(elements() * element_bytes);
}

std::string operator_call_data::text() const {
  std::vector<std::string> parts;
  for (const host_tensor& input : inputs) {
    if (parts.empty() || input.shape != inputs[0].shape)
      parts.push_back(fmt::format("{}{}", parts.empty() ? "" : input.name + "=", fmt::join(input.shape.value(), "x")));
  }
  return fmt::format("{}{}{}--cores {}", parts.empty() ? "" : "--shape ", fmt::join(parts, " --shape "),
                     parts.empty() ? "" : " ", cores);
}

operator_call_data launcher::blank_call() const {
  return {blank_tensors(op_.inputs), blank_tensors(op_.outputs), op_.cores};
}

gert::TilingContext launcher::tiled(operator_call_data& call) const {
  const std::string occasion = ", with " + call.text();
  const auto require = [&](const char* function, auto invoke) {
    take_host_error();
    ge::graphStatus status = ge::GRAPH_FAILED;
    try {
      run_watched(function, occasion, [&] { status = invoke(); });
    } catch (const kernel_fault& fault) {
      throw kernel_fault(fault.what() + occasion);
    }
    if (status == ge::GRAPH_SUCCESS) return;
    const std::string logged = take_host_error();
    throw refused_call(fmt::format("{} refuses {}{}", function, call.text(), logged.empty() ? "" : ": " + logged));
  };
  const architecture& arch = *op_.arch;
  tiling_platform() = {arch.id, arch.is_regbase, static_cast<std::uint32_t>(call.cores), arch.tiling_ub_bytes,
                       arch.system_workspace_bytes};

  gert::InferShapeContext shapes{
      {op_.definition->cores.op.c_str(), described(op_.inputs, call.inputs), described(op_.outputs, call.outputs)}};
  for (const parameter& each : op_.inputs) {
    const gert::AnchorInstanceInfo last =
        shapes.input_places.empty() ? gert::AnchorInstanceInfo{} : shapes.input_places.back();
    shapes.input_places.push_back({last.first + last.count, each.tensors.size()});
  }
  std::deque<gert::ContinuousVector> lists;
  for (const auto& attribute : op_.attributes) {
    shapes.attributes.values.push_back(std::visit(
        [&]<class T>(const T& value) -> const void* {
          if constexpr (std::is_same_v<T, std::string>)
            return value.c_str();
          else if constexpr (std::is_arithmetic_v<T>)
            return &value;
          else
            return &lists.emplace_back(gert::ContinuousVector{value.size(), value.data()});
        },
        attribute.second));
  }

  const host_functions& functions = op_.functions();
  const bool infers = functions.infer_shape != nullptr &&
                      std::ranges::any_of(call.outputs, [](const host_tensor& output) { return !output.shape; });
  const auto infer = [&] { require("the shape function", [&] { return functions.infer_shape(&shapes); }); };
  if (infers) infer();
  // Some shape functions set nothing. A second call tells them from those that mean a scalar.
  if (infers && !shapes.inputs.empty() &&
      std::ranges::all_of(shapes.outputs, [](const gert::Tensor& output) { return output.shape.IsScalar(); })) {
    for (gert::Tensor& output : shapes.outputs) output.shape = shapes.inputs[0].shape;
    infer();
  }
  for (std::size_t at = 0; at < call.outputs.size(); ++at) {
    host_tensor& output = call.outputs[at];
    const gert::Shape& inferred = shapes.outputs[at].shape;
    const std::span<const std::int64_t> extents(&inferred[0], inferred.GetDimNum());
    if (!output.shape &&
        (infers ? std::ranges::any_of(extents, [](std::int64_t extent) { return extent < 0; }) : call.inputs.empty())) {
      throw usage_error("the operator does not say what shape {0} has; give it with --shape {0}=...", output.name);
    }
    output.reshape(output.shape ? *output.shape
                   : infers     ? shape_type(extents.begin(), extents.end())
                                : call.inputs[0].shape.value());
  }

  gert::TilingContext tiling{{shapes}};
  tiling.outputs = described(op_.outputs, call.outputs);
  std::shared_ptr<void> compile_info;  // Its constructor and destructor are the operator's code too.
  if (functions.parse != nullptr) {
    require("TilingParse", [&] {
      compile_info = functions.new_compile_info();
      tiling.compile_info = compile_info.get();
      return functions.parse(&tiling);
    });
  }
  require("the tiling function", [&] {
    const std::shared_ptr<void> owner = std::move(compile_info);
    return functions.tile(&tiling);
  });
  const auto fault = [&](std::string_view cause) {
    throw kernel_fault(fmt::format("the tiling function {}{}", cause, occasion));
  };
  if (tiling.blocks < 1 || tiling.blocks > 65535) fault(fmt::format("sets {} blocks", tiling.blocks));
  if (tiling.key == invalid_tiling_key) fault("chooses template arguments that are not declared");
  if (tiling.workspaces[0] > largest_workspace)
    fault(fmt::format("asks for {} bytes of workspace", grouped(tiling.workspaces[0])));
  return tiling;
}

void launcher::launch(operator_call_data& call, const gert::TilingContext& tiling, const launch_variation& variation,
                      std::uint16_t filler) {
  device_memory memory(call, *op_.arch);
  std::vector<std::uint8_t*> places;  // Of the inputs, and then of the outputs.
  for (const host_tensor& input : call.inputs) places.push_back(memory.copy_of(input.bytes.data(), input.bytes.size()));
  for_each_tensor(op_.outputs, call.outputs, [&](const parameter& place, const host_tensor& output) {
    // An output with an input's name is that input.
    const auto input = std::ranges::find(call.inputs, output.name, &host_tensor::name);
    const bool in_place = input != call.inputs.end() && input->bytes.size() == output.bytes.size();
    places.push_back(in_place ? places[input - call.inputs.begin()] : memory.next(output.bytes.size()));
    const std::optional<double>& initial = place.definition->initial_value;
    if (!in_place)
      fill(places.back(), output.type, output.values(),
           initial ? encode(output.type, *initial) : filled_value(output.type, filler));
  });

  std::vector<std::uint8_t*> addresses;
  std::size_t first = 0;
  for (const auto& [parameters, tensors] :
       {std::pair{&op_.inputs, &call.inputs}, std::pair{&op_.outputs, &call.outputs}}) {
    const host_tensor* next = tensors->data();
    for (const parameter& each : *parameters) {
      const std::size_t count = each.tensors.size();
      addresses.push_back(count == 0 ? nullptr : places[first]);
      if (each.definition->presence == ops::DYNAMIC) {
        const std::vector<std::uint64_t> list = tensor_list({next, count}, {&places[first], count});
        addresses.back() = memory.copy_of(list.data(), list.size() * sizeof list[0]);
      }
      first += count;
      next += count;
    }
  }
  addresses.resize(op_.definition->inputs.size() + op_.definition->outputs.size());
  // The size includes the system's part, which the model does not use. The kernel may run into it.
  const std::size_t workspace = tiling.workspaces[0];
  const std::size_t system = op_.arch->system_workspace_bytes;
  addresses.push_back(memory.next(workspace));
  fill(addresses.back(), dtype::u16, (workspace >= system ? workspace - system : workspace) / 2, filler);
  addresses.push_back(memory.copy_of(tiling.tiling.bytes.data(), gert::TilingData::capacity));

  const kernel_entry entry = code_.entry_for(tiling.key);
  const std::string occasion = fmt::format(", with {} and tiling key {}", call.text(), tiling.key);
  instruction_trace seen;
  try {
    launch_on(op_.arch->id, tiling.blocks,
              [&] {
                run_watched(
                    "the kernel", occasion, [&] { entry(addresses.data()); }, core::running->block_index);
              },
              {.threads = 1,
               .cores = call.cores,
               .trace = &seen,
               .perturbed = variation.perturbed,
               .nearest_cast_at = variation.nearest_cast_at,
               .workspace = addresses.end()[-2],
               .ignore_declared_sizes = true});
  } catch (const kernel_fault& fault) {
    throw kernel_fault(fault.what() + occasion);
  } catch (const unavailable_call& reached) {
    throw unsupported_error(fmt::format("{}; {}", reached.what(), code_.unavailable_calls(tiling.key)));
  }
  if (!variation.is_plain()) seen.narrowing_casts.clear();
  if (!seen.exhaustion.empty()) seen.exhaustion += occasion;
  for (std::size_t at = 0; at < call.outputs.size(); ++at)
    std::copy_n(reinterpret_cast<const std::byte*>(places[call.inputs.size() + at]), call.outputs[at].bytes.size(),
                call.outputs[at].bytes.begin());

  const std::scoped_lock lock(mutex_);
  trace_.merge(seen);
  most_blocks_ = std::max(most_blocks_, tiling.blocks);
  ++launches_;
}

// A kernel may well compute the filler's value. What was never written follows the filler to another.
void launcher::find_unwritten(operator_call_data& call, const gert::TilingContext& tiling) {
  constexpr std::uint16_t other_filler = 0x7faa;
  const std::vector<host_tensor> first = call.outputs;
  launch(call, tiling, {}, other_filler);
  for (std::size_t at = 0; at < first.size(); ++at) {
    const dtype type = first[at].type;
    std::uint64_t count = 0;
    std::uint64_t lowest = 0;
    for (std::uint64_t index = first[at].values(); index-- > 0;) {
      if (bits_at(type, first[at].bytes.data(), index) != filled_value(type, poison) ||
          bits_at(type, call.outputs[at].bytes.data(), index) != filled_value(type, other_filler))
        continue;
      ++count;
      lowest = index;
    }
    const std::scoped_lock lock(mutex_);
    const auto known = unwritten_.find(first[at].name);
    if (count == 0 || (known != unwritten_.end() && known->second.first <= first[at].values())) continue;
    unwritten_[first[at].name] = {
        first[at].values(), fmt::format("{} of {} in {} {} never written, from index {}, with {} and tiling key {}",
                                        grouped(count), counted(first[at].values(), "element"), first[at].name,
                                        count == 1 ? "was" : "were", lowest, call.text(), tiling.key)};
  }
  call.outputs = first;
}

void launcher::run(operator_call_data& call, const launch_variation& variation) {
  const gert::TilingContext tiling = tiled(call);
  launch(call, tiling, variation, poison);
  if (variation.is_plain() && std::ranges::any_of(call.outputs, holds_filler)) find_unwritten(call, tiling);
}

void launcher::describe(operator_record& record) const {
  for (const auto& entry : unwritten_) record.unwritten.push_back(entry.second.second);
  record.keys_run = code_.keys_used();
  record.keys_never_run = declared_tiling_keys();
  record.launches = launches_;
  if (record.fault.empty()) record.fault = trace_.exhaustion;
  for (const std::uint64_t key : record.keys_run) {
    if (!record.keys_never_run.empty() && !record.keys_never_run.contains(key))
      record.notes.push_back(fmt::format("the tiling function chose key {}, which the kernel does not declare", key));
  }
  record.most_blocks = most_blocks_;
  for (const auto& [site, writes] : trace_.overruns) {
    record.notes.push_back(fmt::format("{}:{} {} past the end of a global tensor, within its allocation's padding",
                                       std::filesystem::path(site.file).filename().string(), site.line,
                                       writes ? "writes" : "reads"));
  }
  for (const call_site& site : trace_.stagings) {
    record.notes.push_back(fmt::format(
        "{}:{} stages an operand of Select at byte {} of the unified buffer, inside one of the kernel's buffers",
        std::filesystem::path(site.file).filename().string(), site.line, op_.arch->staging_offset));
  }
  if (trace_.has_atomics)
    record.notes.emplace_back(
        "atomics were applied in the order of the blocks; a device's order varies, and a float sum with it");
}

}  // namespace ulpgate
