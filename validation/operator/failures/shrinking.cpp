#include "validation/operator/failures/shrinking.h"

#include <algorithm>

#include "validation/tensors/sparse.h"

namespace ulpgate {
namespace {

// An axis of the largest input.
struct cut_axis {
  shape_type whole;
  std::size_t position;

  std::uint64_t extent() const { return whole[position]; }

  // The same axis of another tensor. It is counted from the right, as in broadcasting, or else from the left.
  std::optional<std::size_t> in(const shape_type& shape) const {
    for (const std::size_t own : {position + shape.size() - whole.size(), position}) {
      if (own < shape.size() && shape[own] == extent()) return own;
    }
    return {};
  }
};

void cut(host_tensor& tensor, std::size_t axis, element_span kept) {
  shape_type& shape = tensor.shape.value();
  const std::uint64_t step = row_major_strides(shape)[axis] * tensor.element_bytes();
  std::vector<std::byte> bytes;
  for (std::uint64_t start = 0; start < tensor.bytes.size(); start += shape[axis] * step) {
    const std::byte* first = &tensor.bytes[start + kept.first * step];
    bytes.insert(bytes.end(), first, first + kept.count * step);
  }
  shape[axis] = kept.count;
  tensor.bytes = std::move(bytes);
}

class shrinker {
 public:
  shrinker(tensor_call call, call_failure failure, const shrinking_rules& rules)
      : call_(std::move(call)), failure_(std::move(failure)), rules_(rules) {}

  tensor_call run() && {
    for (std::uint64_t before = UINT64_MAX; element_count(largest()) < before;) {
      before = element_count(largest());
      for (std::size_t axis = 0; before != 0 && axis < largest().size(); ++axis) shrink(axis);
    }
    return std::move(call_);
  }

 private:
  shape_type largest() const {
    return call_
        .inputs[std::ranges::max(rules_.inputs, {}, [&](std::size_t at) { return call_.inputs[at].elements(); })]
        .shape.value();
  }

  // Goes on with the smaller call if it still fails.
  bool try_keeping(std::size_t position, element_span kept) {
    const cut_axis axis{largest(), position};
    const std::uint64_t work = element_count(axis.whole) / axis.extent() * kept.count;
    if (kept.count >= axis.extent() || work > work_left_) return false;
    work_left_ -= work;
    tensor_call smaller = call_.without_results();
    const auto cut_if_it_has_the_axis = [&](host_tensor& tensor) {
      if (const std::optional<std::size_t> own = tensor.shape ? axis.in(*tensor.shape) : std::nullopt)
        cut(tensor, *own, kept);
    };
    for (const std::size_t at : rules_.inputs) cut_if_it_has_the_axis(smaller.inputs[at]);
    for (host_tensor& output : smaller.outputs)
      rules_.cuts_outputs ? cut_if_it_has_the_axis(output) : output.shape.reset();
    std::optional<call_failure> failure = rules_.failure_of(smaller);
    if (!failure) return false;
    call_ = std::move(smaller);
    failure_ = std::move(*failure);
    return true;
  }

  void shrink(std::size_t axis) {
    const auto extent = [&] { return largest()[axis]; };
    if (const std::optional<std::size_t> own = cut_axis{largest(), axis}.in(failure_.output_shape)) {
      const std::uint64_t wrong = failure_.place[*own];
      if (!try_keeping(axis, {wrong, 1})) try_keeping(axis, {0, wrong + 1});
    }
    const bool has_slack = extent() > 1 && try_keeping(axis, {0, extent() - 1});
    // Both ends, both aligned and ragged.
    std::uint64_t passing = 0;
    for (std::uint64_t power = 1; power < extent() / (has_slack ? 1 : 4) || (power < extent() && power < 4096);
         power *= 2) {
      for (const std::uint64_t count : {power, power + 1}) {
        if (count < extent() && !try_keeping(axis, {0, count}) && !try_keeping(axis, {extent() - count, count}))
          passing = count;
      }
    }
    while (has_slack && passing + 1 < extent()) {
      const std::uint64_t middle = (passing + extent()) / 2;
      if (!try_keeping(axis, {0, middle})) passing = middle;
    }
  }

  tensor_call call_;
  call_failure failure_;
  const shrinking_rules& rules_;
  std::uint64_t work_left_ = 1 << 24;  // In elements. It is about a second.
};

}  // namespace

tensor_call shrunk(tensor_call call, call_failure failure, const shrinking_rules& rules) {
  return shrinker(std::move(call), std::move(failure), rules).run();
}

}  // namespace ulpgate
