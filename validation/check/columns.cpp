#include "validation/check/columns.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

#include "reference/tensors/extents.h"
#include "validation/files/stored_type.h"
#include "validation/files/text_tensor.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

using reference::broadcast;

bool is_16_bit_float(dtype type) { return type == dtype::f16 || type == dtype::bf16; }
bool may_be_float_bits(const tensor& source) { return source.type == dtype::i16 || source.type == dtype::u16; }

// A word of the file's name such as bf16, float32 or half. A name with two of them says nothing.
std::optional<dtype> type_in_name(const tensor& source) {
  std::set<dtype> types;
  std::string word;
  for (const unsigned char letter : source.file.stem().string() + " ") {
    if (std::isalnum(letter) != 0) {
      word += static_cast<char>(letter);
      continue;
    }
    const std::optional<dtype> type =
        word.find_first_of("2468") != std::string::npos || word == "half" || word == "bool" ? find_stored_dtype(word)
                                                                                            : std::nullopt;
    if (type && !is_complex(*type)) types.insert(*type);
    word.clear();
  }
  return types.size() == 1 ? std::optional(*types.begin()) : std::nullopt;
}

// As the vendor's test kit writes it: output_0_float16__shape_2x8.bin.
std::optional<shape_type> shape_in_name(const tensor& source) {
  const std::string stem = source.file.stem().string();
  const std::size_t at = stem.rfind("__shape_");
  return at == std::string::npos ? std::nullopt : parse_shape(std::string_view(stem).substr(at + 8));
}

bool holds_exactly_or_padded(std::uint64_t bytes, std::uint64_t needed) {
  return bytes == needed || bytes == (needed + 31) / 32 * 32;
}

// The shapes that the results could have, likeliest first.
std::vector<shape_type> candidates(std::span<column* const> inputs, std::span<column* const> outputs) {
  std::uint64_t longest = 0;
  for (const column* input : inputs) longest = std::max(longest, input->stored_count());
  std::vector<shape_type> shapes;
  for (const bool with_flat : {true, false}) {
    std::optional<shape_type> joint = shape_type{};
    bool complete = !inputs.empty();
    for (const column* input : inputs) {
      const std::optional<shape_type>& own = input->source().shape;
      const bool left_out = !own || (!with_flat && own->size() == 1 && (*own)[0] == longest);
      if (!left_out && joint) joint = broadcast(*joint, *own);
      complete = complete && (own || input->stored_count() == 1);
    }
    if (joint && (complete || !joint->empty())) shapes.push_back(*joint);
  }
  for (const column* output : outputs) {
    const std::optional<shape_type>& own = output->source().shape;
    if (own && (inputs.empty() || element_count(*own) <= longest)) shapes.push_back(*own);
  }
  // Raw files may be padded. The shortest is taken to have the true length.
  for (const column* output : outputs)
    longest = longest == 0 ? output->stored_count() : std::min(longest, output->stored_count());
  for (const column* input : inputs)
    longest = input->stored_count() > 1 ? std::min(longest, input->stored_count()) : longest;
  shapes.push_back({longest});
  return shapes;
}

// A short file and a padded one look like a truncated file and a whole one. A shape tells them apart. The results'
// own shape does not count, since a program that wrote too few results wrote that shape too.
void refuse_unexplained_padding(std::span<column* const> all, const column* results, std::uint64_t count) {
  shape_type joint;
  for (const column* each : all) {
    const std::optional<shape_type>& own = each->source().shape;
    if (each == results || !own) continue;
    joint = broadcast(joint, *own).value_or(joint);
    if (each->stored_count() == count || element_count(joint) == count) return;
  }
  for (const column* each : all) {
    if (each->stored_count() <= count) continue;
    throw usage_error(
        "{} has {} values and another file only {}, so one is padded or the other truncated; if it is padding, give "
        "--shape {}",
        each->source().label(), each->stored_count(), count, count);
  }
}

}  // namespace

std::optional<dtype> stated_type(const tensor& source) {
  const std::optional<dtype> named = type_in_name(source);
  if (!named) return source.type;
  if (source.element_size == 0) return named;
  return is_16_bit_float(*named) && (!source.type || may_be_float_bits(source)) ? named : source.type;
}

dtype common_type(std::optional<dtype> option, const tensor& main, std::span<const tensor> others) {
  if (option) return *option;
  std::set<dtype> types;
  bool any_opaque = !stated_type(main) && main.element_size != 0;
  for (const tensor& other : others) {
    if (const auto type = stated_type(other)) types.insert(*type);
    any_opaque = any_opaque || (!stated_type(other) && other.element_size != 0);
  }
  const bool beside_floats = std::ranges::any_of(types, [](dtype type) { return !is_integer(type); });
  const std::optional<dtype> chosen = stated_type(main)   ? stated_type(main)
                                      : types.size() == 1 ? std::optional(*types.begin())
                                                          : std::nullopt;
  // NumPy has a type for f16, so two opaque bytes are not one unless the user says so.
  if (!chosen || (any_opaque && chosen != dtype::bf16) ||
      (chosen == main.type && may_be_float_bits(main) && beside_floats)) {
    const auto opaque = std::ranges::find_if(others, [](const tensor& other) { return !stated_type(other); });
    throw usage_error(
        "{}: the dtype is ambiguous; give it with --dtype, for example f16, bf16 or f32",
        (stated_type(main) && !may_be_float_bits(main) && opaque != others.end() ? *opaque : main).label());
  }
  return *chosen;
}

column::column(tensor source, dtype common, bool exactly)
    : source_(std::move(source)), stored_(stated_type(source_).value_or(common)) {
  if (is_unread_text(source_)) {
    source_ = read_text_tensor(source_, stored_);
    if (exactly && is_integer(stored_) && source_.type != stored_)
      throw usage_error("{}: not all its numbers are values of {}", source_.label(), name_of(stored_));
    stored_ = source_.type.value();
  }
  if (may_be_float_bits(source_) && is_integer(stored_) && is_16_bit_float(common)) stored_ = common;
  type_ = exactly ? common : stored_;
  const bool widened = !is_integer(stored_) && !is_integer(type_) && size_of(stored_) > size_of(type_);
  if (stored_ != type_ && !widened)
    throw usage_error("{}: it holds {}, not {}", source_.label(), name_of(stored_), name_of(type_));

  const std::size_t bytes = source_.storage.bytes.size();
  if (source_.element_size != 0 && source_.element_size != size_of(stored_)) {
    throw usage_error("{}: its elements have {} bytes, and {} has {}", source_.label(), source_.element_size,
                      name_of(stored_), size_of(stored_));
  }
  if (source_.element_size != 0) return;
  if (bytes % size_of(stored_) != 0)
    throw usage_error("{}: it is truncated: {} bytes are no whole number of {} values", source_.label(), bytes,
                      name_of(stored_));
  source_.shape = shape_in_name(source_);
  if (!source_.shape) return;
  source_.strides = row_major_strides(*source_.shape);
  if (!holds_exactly_or_padded(bytes, element_count(*source_.shape) * size_of(stored_))) {
    throw usage_error("{}: its {} bytes do not fit the shape {} in its name", source_.label(), bytes,
                      shape_text(*source_.shape));
  }
}

std::uint64_t column::stored_count() const {
  return source_.shape ? element_count(*source_.shape) : source_.storage.bytes.size() / size_of(stored_);
}

bool column::arrange(const shape_type& target, bool may_broadcast) {
  const std::uint64_t count = element_count(target);
  if (!source_.shape) {
    const bool whole = holds_exactly_or_padded(source_.storage.bytes.size(), count * size_of(stored_));
    extents_ = {count};
    strides_ = {whole ? 1U : 0U};
    return whole || (may_broadcast && stored_count() == 1);
  }
  const shape_type& own = *source_.shape;
  shape_type extents = own;
  shape_type strides = source_.strides;
  if (stored_count() != count || (own.size() != 1 && target.size() != 1 && broadcast(own, target) != target)) {
    if (!may_broadcast || broadcast(own, target) != target) return false;
    for (std::size_t axis = 0; axis < own.size(); ++axis) strides[axis] = own[axis] == 1 ? 0 : strides[axis];
    strides.insert(strides.begin(), target.size() - own.size(), 0);
    extents = target;
  }
  // Axes that follow on from each other become one, so that a row is as long as it can be.
  extents_ = {1};
  strides_ = {1};
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (extents[axis] == 1) continue;
    if (extents_.back() != 1 && strides_.back() != strides[axis] * extents[axis]) {
      extents_.push_back(1);
      strides_.push_back(0);
    }
    extents_.back() *= extents[axis];
    strides_.back() = strides[axis];
  }
  return true;
}

void column::gather(std::uint64_t first, std::size_t count, std::byte* values) const {
  const std::size_t size = size_of(stored_);
  for (std::size_t done = 0; done < count;) {
    std::uint64_t offset = 0;
    std::uint64_t rest = first + done;
    for (std::size_t axis = extents_.size(); axis-- > 0; rest /= extents_[axis])
      offset += rest % extents_[axis] * strides_[axis];
    const std::size_t row = std::min<std::uint64_t>(count - done, extents_.back() - (first + done) % extents_.back());
    const char* from = source_.storage.bytes.data() + offset * size;
    const auto copy_strided = [&]<class Word>(Word) {
      for (std::size_t at = 0; at < row; ++at)
        std::memcpy(values + (done + at) * sizeof(Word), from + at * strides_.back() * sizeof(Word), sizeof(Word));
    };
    if (strides_.back() == 1) {
      std::memcpy(values + done * size, from, row * size);
    } else {
      size == 4   ? copy_strided(float{})
      : size == 2 ? copy_strided(short{})
      : size == 8 ? copy_strided(double{})
                  : copy_strided(char{});
    }
    done += row;
  }
  if (!source_.big_endian) return;
  const auto swap_each = [&]<std::size_t Size>() {
    for (std::byte* item = values; item != values + count * Size; item += Size) std::reverse(item, item + Size);
  };
  if (size == 2) swap_each.operator()<2>();
  if (size == 4) swap_each.operator()<4>();
  if (size == 8) swap_each.operator()<8>();
}

void column::read(std::uint64_t first, std::size_t count, void* values) const {
  if (stored_ == type_) return gather(first, count, static_cast<std::byte*>(values));
  std::vector<std::byte> wide(count * size_of(stored_));
  gather(first, count, wide.data());
  for (std::size_t at = 0; at < count; ++at) {
    const std::uint64_t bits = bits_at(stored_, wide.data(), at);
    const double value = decode(stored_, bits).high;
    const std::uint64_t narrow = encode(type_, value);
    if (decode(type_, narrow).high != value && !std::isnan(value)) {
      throw usage_error("{}: it holds {}, and element {} ({}) is not a value of {}", source_.label(), name_of(stored_),
                        first + at, decimal_of(stored_, bits), name_of(type_));
    }
    set_bits_at(type_, values, at, narrow);
  }
}

std::optional<shape_type> shape_option(const std::string& text) {
  if (!text.empty() && !parse_shape(text)) throw usage_error("--shape must be sizes such as 6x7, not '{}'", text);
  return parse_shape(text);
}

shape_type arrange_all(std::span<column* const> inputs, std::span<column* const> outputs,
                       const std::optional<shape_type>& option) {
  std::vector<column*> all(inputs.begin(), inputs.end());
  all.insert(all.end(), outputs.begin(), outputs.end());
  // Tensors that have shapes must also agree with each other, or a flat target would accept a matrix and its transpose.
  const auto shapes_agree = [&](const shape_type& target) {
    const shape_type* seen = nullptr;
    for (const column* each : all) {
      const std::optional<shape_type>& own = each->source().shape;
      if (!own || own->size() < 2 || each->stored_count() != element_count(target)) continue;
      if (seen != nullptr && element_count(broadcast(*seen, *own).value_or(shape_type{0})) != element_count(target))
        return false;
      seen = &*own;
    }
    return true;
  };
  for (const shape_type& target : option ? std::vector(1, *option) : candidates(inputs, outputs)) {
    if (element_count(target) != 0 && shapes_agree(target) &&
        std::ranges::all_of(inputs, [&](column* input) { return input->arrange(target, true); }) &&
        std::ranges::all_of(outputs, [&](column* output) { return output->arrange(target, false); })) {
      if (!option) refuse_unexplained_padding(all, outputs.empty() ? nullptr : outputs.front(), element_count(target));
      return target;
    }
  }
  std::string sizes = option ? "\n  --shape is " + shape_text(*option) : "";
  for (const column* each : all) {
    const tensor& source = each->source();
    sizes += fmt::format("\n  {} has {}", source.label(),
                         source.shape ? "the shape " + shape_text(*source.shape)
                                      : fmt::format("{} values of {}", each->stored_count(), name_of(each->type())));
  }
  throw usage_error("the sizes or shapes disagree:{}", sizes);
}

}  // namespace ulpgate
