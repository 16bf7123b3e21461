#include "validation/check/reduced_dump.h"

#include <algorithm>

#include "validation/usage_error.h"

namespace ulpgate {
namespace {

// A raw file has none of its own. It takes the first of these that it fits, or else is one row.
shape_type arranged(column& values, const std::vector<std::optional<shape_type>>& likely) {
  for (const std::optional<shape_type>& shape : likely) {
    if (shape && values.arrange(*shape, false)) return *shape;
  }
  values.arrange({values.stored_count()}, false);
  return {values.stored_count()};
}

reference::input_tensor read_all(const column& values, const shape_type& shape) {
  std::vector<std::byte> bytes(element_count(shape) * size_of(values.type()));
  values.read(0, element_count(shape), bytes.data());
  return formula_input(values.source().label(), values.type(), shape, bytes.data());
}

}  // namespace

reduced_dump::reduced_dump(const std::string& formula, const named_tensors& inputs, column actual,
                           const std::optional<shape_type>& shape, const std::string& scale, dtype common)
    : formula_(formula, inputs.names), actual_(std::move(actual)) {
  std::vector<std::optional<shape_type>> likely{shape};
  for (const tensor& input : inputs.tensors) {
    column values(input, common, false);
    const std::optional<shape_type> own = values.source().shape;
    const bool is_flat = !own || own->size() == 1;
    likely.emplace_back(arranged(values, {is_flat ? shape : own, own, actual_.source().shape}));
    inputs_.push_back(read_all(values, likely.back().value()));
    types_.push_back(values.type());
  }
  if (shape && std::ranges::count(inputs_, *shape, &reference::input_tensor::shape) == 0)
    throw usage_error("with a formula that reduces, --shape is that of an input, and none fits {}", shape_text(*shape));
  likely.front() = actual_.source().shape;
  shape_ = arranged(actual_, likely);
  exact_ = formula_.exact(inputs_, shape_, actual_.type());
  if (!scale.empty()) scales_ = reducing_formula(scale, inputs.names).exact(inputs_, shape_, dtype::bf16);
}

named_tensors reduced_dump::as_columns() const {
  named_tensors columns;
  for (const auto& [name, values] : {std::pair{given_values_name, &exact_}, std::pair{"scale", &scales_}}) {
    if (values->empty()) continue;
    columns.names.emplace_back(name);
    columns.tensors.push_back(
        {.storage = {{reinterpret_cast<const char*>(values->data()), values->size() * sizeof(double)}},
         .type = dtype::f64,
         .element_size = sizeof(double),
         .shape = shape_,
         .strides = row_major_strides(shape_)});
  }
  return columns;
}

std::vector<double> reduced_dump::allowances(const working_precision& working) const {
  const reference::input_tensor& largest =
      *std::ranges::max_element(inputs_, {}, [](const reference::input_tensor& each) { return each.values.size(); });
  const std::uint64_t row = largest.shape.empty() ? 1 : largest.shape.back();
  return cancellation_allowances(
      {.type = actual_.type(),
       .results = read_all(actual_, shape_).values,
       .exact = exact_,
       .given_scales = scales_,
       .evaluate = [this](const input_move& move) { return formula_.moved(inputs_, types_, shape_, move); },
       .largest_input = largest.values,
       .longest_sum = std::max<std::uint64_t>(row, largest.values.size() / exact_.size())},
      working);
}

}  // namespace ulpgate
