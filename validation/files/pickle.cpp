// The opcodes are those of protocols 2 to 5 (Python's pickletools). Values refer to each other by position, so a
// cycle or a deep chain costs nothing until it is walked, and the walk visits each container once.
#include "validation/files/pickle.h"

#include <cstring>
#include <map>
#include <span>
#include <utility>

#include "validation/usage_error.h"

namespace ulpgate {
namespace {

constexpr int deepest = 16;
constexpr std::size_t most_values = 1 << 22;
constexpr std::size_t longest_name = 1000;

enum class kind : std::uint8_t { other, integer, text, global, sequence, dictionary, call };

struct value {
  kind is = kind::other;
  std::int64_t number = 0;
  std::string_view text;
  // A dictionary's keys and values in turn. A call's function and arguments, and then any keys and values.
  std::vector<std::uint32_t> items;
  std::optional<std::uint32_t> state;  // An object's attributes.
  bool walked = false;
};

// The functions whose arguments begin with a storage, an offset, a shape and strides. torch_npu saves the plain layout,
// whichever format it then notes for the device.
struct tensor_builder {
  std::optional<std::size_t> type_at;
  std::optional<std::size_t> flags_at;
};
const std::map<std::string_view, tensor_builder> tensor_builders{{"_rebuild_tensor", {}},
                                                                 {"_rebuild_tensor_v2", {.flags_at = 6}},
                                                                 {"_rebuild_tensor_v3", {.type_at = 6, .flags_at = 7}},
                                                                 {"_rebuild_npu_tensor", {}}};

// These hold no plain values, or have tensors inside that are not what they mean.
const std::map<std::string_view, std::string_view> refusals{
    {"_rebuild_sparse_tensor", "the tensor is sparse; save it after to_dense()"},
    {"_rebuild_qtensor", "the tensor is quantised; save it after dequantize() or int_repr()"},
    {"_rebuild_nested_tensor", "the tensor is nested; save its parts after unbind()"},
    {"_rebuild_meta_tensor_no_storage", "the tensor is on the meta device, and has no values"},
    {"_rebuild_wrapper_subclass", "the tensor only wraps others; save a plain tensor"},
    {"_rebuild_device_tensor_from_numpy", "the tensor was pickled through NumPy; save it after cpu()"},
    {"_reconstruct",
     "it is a NumPy array inside a PyTorch file; save it with numpy.save, or after torch.from_numpy()"}};

[[noreturn]] void damaged(std::string_view cause) { throw usage_error("its pickle is damaged: {}", cause); }

class unpickler {
 public:
  explicit unpickler(std::string_view pickle) : rest_(pickle) {}

  std::vector<pickled_tensor> tensors() {
    for (char opcode = take(1)[0]; opcode != '.'; opcode = take(1)[0]) {
      if (!push_scalar(opcode) && !build(opcode))
        throw usage_error("its pickle has the opcode 0x{:02x}, which tensors and dicts of tensors do not need",
                          opcode & 0xff);
    }
    walk(pop(), "", 0);
    return std::move(found_);
  }

 private:
  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) damaged("it ends too soon");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::uint64_t number(std::size_t size) {
    std::uint64_t result = 0;
    std::memcpy(&result, take(size).data(), std::min(size, sizeof result));
    return result;
  }

  std::int64_t signed_number(std::size_t size) {
    const std::uint64_t bits = number(size);
    if (size == 0 || size > 8) return size == 0 ? 0 : -1;  // No size is that large, and none is negative.
    return static_cast<std::int64_t>(bits << (64 - 8 * size)) >> (64 - 8 * size);
  }

  std::string_view line() {
    const std::string_view text = take(rest_.find('\n'));
    take(1);
    return text;
  }

  bool push(value made) {
    if (values_.size() == most_values) throw usage_error("its pickle has more than {} values", most_values);
    stack_.push_back(static_cast<std::uint32_t>(values_.size()));
    values_.push_back(std::move(made));
    return true;
  }

  std::uint32_t top() const {
    if (stack_.empty()) damaged("a value is missing");
    return stack_.back();
  }

  std::uint32_t pop() { return pop_many(1)[0]; }

  std::vector<std::uint32_t> pop_many(std::size_t count) {
    if (count > stack_.size()) damaged("a value is missing");
    std::vector<std::uint32_t> taken(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return taken;
  }

  std::vector<std::uint32_t> pop_to_mark() {
    if (marks_.empty()) damaged("a mark is missing");
    const std::size_t mark = marks_.back();
    marks_.pop_back();
    return pop_many(stack_.size() - mark);
  }

  bool extend(const std::vector<std::uint32_t>& more) {
    std::vector<std::uint32_t>& items = values_[top()].items;
    items.insert(items.end(), more.begin(), more.end());
    return true;
  }

  bool remember(std::uint64_t key) {
    if (memo_.size() == most_values) throw usage_error("its pickle has more than {} values", most_values);
    memo_[key] = top();
    return true;
  }

  bool recall(std::uint64_t key) {
    if (!memo_.contains(key)) damaged("it refers to a value that it never stored");
    stack_.push_back(memo_[key]);
    return true;
  }

  bool push_scalar(char opcode) {
    switch (opcode) {
      case 'N':
      case '\x88':
      case '\x89': return push({});
      case 'G': return push({.text = take(8)});
      case 'K': return push({kind::integer, static_cast<std::int64_t>(number(1))});
      case 'M': return push({kind::integer, static_cast<std::int64_t>(number(2))});
      case 'J': return push({kind::integer, signed_number(4)});
      case '\x8a': return push({kind::integer, signed_number(number(1))});
      case '\x8c':
      case 'U':
      case 'C': return push({kind::text, 0, take(number(1))});
      case 'X':
      case 'T':
      case 'B': return push({kind::text, 0, take(number(4))});
      case '\x8b': return push({kind::integer, signed_number(number(4))});
      case '\x8d':
      case '\x8e':
      case '\x96': return push({kind::text, 0, take(number(8))});
      case 'c': line(); return push({kind::global, 0, line()});
      case '\x93': return push({kind::global, 0, values_[pop_many(2)[1]].text});
      case '\x80': return !take(1).empty();
      case '\x95': return !take(8).empty();
      default: return false;
    }
  }

  bool build(char opcode) {
    switch (opcode) {
      case '(': marks_.push_back(stack_.size()); return true;
      case ')':
      case ']':
      case '\x8f': return push({kind::sequence});
      case '}': return push({kind::dictionary});
      case '0': pop(); return true;
      case '1': pop_to_mark(); return true;
      case '\x91':
      case 't': return push({.is = kind::sequence, .items = pop_to_mark()});
      case '\x85':
      case '\x86':
      case '\x87': return push({.is = kind::sequence, .items = pop_many((opcode & 0xff) - 0x84)});
      case 'a': return extend(pop_many(1));
      case 's': return extend(pop_many(2));
      case 'e':
      case 'u':
      case '\x90': return extend(pop_to_mark());
      case 'q': return remember(number(1));
      case 'r': return remember(number(4));
      case '\x94': return remember(memo_.size());
      case 'h': return recall(number(1));
      case 'j': return recall(number(4));
      case 'Q': top(); return true;  // A storage's description stands for the storage.
      case 'b': {
        const std::uint32_t state = pop();
        values_[top()].state = state;
        return true;
      }
      case '\x92': pop(); [[fallthrough]];  // Its keyword arguments.
      case 'R':
      case '\x81': {
        std::vector<std::uint32_t> parts = pop_many(2);
        return values_[parts[0]].text == "OrderedDict" ? push({kind::dictionary})
                                                       : push({.is = kind::call, .items = std::move(parts)});
      }
      default: return false;
    }
  }

  const value& item(const value& container, std::size_t position, kind expected) const {
    if (position >= container.items.size() || values_[container.items[position]].is != expected)
      damaged("a tensor's description is not as PyTorch writes it");
    return values_[container.items[position]];
  }

  std::uint64_t size_at(const value& container, std::size_t position) const {
    const std::int64_t size = item(container, position, kind::integer).number;
    if (size < 0) damaged("a size is negative");
    return size;
  }

  shape_type sizes(const value& tuple) const {
    shape_type all;
    for (std::size_t at = 0; at < std::min(tuple.items.size(), highest_rank + 1); ++at)
      all.push_back(size_at(tuple, at));
    return all;
  }

  void add_tensor(const tensor_builder& builder, const value& arguments, const std::string& name) {
    const value& storage = item(arguments, 0, kind::sequence);
    const value& type =
        builder.type_at ? item(arguments, *builder.type_at, kind::global) : item(storage, 1, kind::global);
    const bool has_flags = builder.flags_at && *builder.flags_at < arguments.items.size() &&
                           !values_[arguments.items[*builder.flags_at]].items.empty();
    found_.push_back(
        {name, std::string(type.text.substr(0, longest_name)),
         std::string(item(storage, 2, kind::text).text.substr(0, longest_name)), size_at(arguments, 1),
         sizes(item(arguments, 2, kind::sequence)), sizes(item(arguments, 3, kind::sequence)),
         has_flags ? "the tensor has a pending negation or conjugation; save it after resolve_neg()" : ""});
  }

  // False if the call makes no tensor.
  bool walk_tensor(std::string_view function, const value& arguments, const std::string& name, int depth) {
    if (depth > deepest) throw usage_error("its containers are nested more than {} deep", deepest);
    const std::vector<std::uint32_t>& given = arguments.items;
    if (const auto builder = tensor_builders.find(function); builder != tensor_builders.end()) {
      add_tensor(builder->second, arguments, name);
    } else if (const auto refusal = refusals.find(function); refusal != refusals.end()) {
      found_.push_back({.name = name, .refusal = refusal->second});
    } else if (function.starts_with("_rebuild_from_type") && given.size() > 2) {  // A subclass, or one with attributes.
      return walk_tensor(values_[given[0]].text, values_[given[2]], name, depth + 1);
    } else if ((function.starts_with("_rebuild_parameter") || function == "_rebuild_device_tensor_from_cpu_tensor") &&
               !given.empty()) {
      walk(given[0], name, depth + 1);
    } else {
      return false;
    }
    return true;
  }

  // A named tuple has its fields as arguments, without their names. One of torch.return_types has them as the first.
  void walk_object(const value& call, const std::string& name, int depth) {
    const std::vector<std::uint32_t>& given = values_[call.items[1]].items;
    const bool has_fields_first = given.size() == 2 && values_[given[0]].is == kind::sequence &&
                                  values_[given[1]].is == kind::dictionary && values_[given[1]].items.empty();
    walk(has_fields_first ? given[0] : call.items[1], name, depth + 1);
    walk_items(std::span(call.items).subspan(2), 2, name, depth);
    if (call.state) walk(*call.state, name, depth + 1);
  }

  // With a step of 2, each value has a key before it.
  void walk_items(std::span<const std::uint32_t> items, std::size_t step, const std::string& name, int depth) {
    for (std::size_t at = 0; at + step <= items.size(); at += step) {
      const value& key = values_[items[at]];
      const std::string part = step == 1                 ? std::to_string(at)
                               : key.is == kind::integer ? std::to_string(key.number)
                                                         : std::string(key.text.substr(0, longest_name + 1));
      walk(items[at + step - 1], name.empty() ? part : fmt::format("{}.{}", name, part), depth + 1);
    }
  }

  void walk(std::uint32_t position, const std::string& name, int depth) {
    if (depth > deepest) throw usage_error("its containers are nested more than {} deep", deepest);
    if (name.size() > longest_name) throw usage_error("it has a name of more than {} characters", longest_name);
    if (found_.size() > most_values / 16) throw usage_error("it has more than {} tensors", most_values / 16);
    value& current = values_[position];
    if (current.is == kind::call && walk_tensor(values_[current.items[0]].text, values_[current.items[1]], name, depth))
      return;
    if (std::exchange(current.walked, true)) return;
    if (current.is == kind::call) walk_object(current, name, depth);
    if (current.is == kind::sequence) walk_items(current.items, 1, name, depth);
    if (current.is == kind::dictionary) walk_items(current.items, 2, name, depth);
  }

  std::string_view rest_;
  std::vector<value> values_;
  std::vector<std::uint32_t> stack_;
  std::vector<std::size_t> marks_;
  std::map<std::uint64_t, std::uint32_t> memo_;
  std::vector<pickled_tensor> found_;
};

}  // namespace

std::vector<pickled_tensor> tensors_in_pickle(std::string_view pickle) { return unpickler(pickle).tensors(); }

}  // namespace ulpgate
