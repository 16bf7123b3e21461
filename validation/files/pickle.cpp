// The opcodes are those of protocols 2 to 5 (Python's pickletools). Values refer to each other by position, so a
// cycle or a deep chain costs nothing until it is walked, and the walk visits each container once.
#include "validation/files/pickle.h"

#include <cstring>
#include <map>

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
  std::vector<std::uint32_t> items;  // A dictionary's keys and values in turn; a call's function and arguments.
  bool walked = false;
};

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
      case 'b': pop(); return true;  // An object's state.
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

  void walk_call(const value& call, const std::string& name, int depth) {
    const std::string_view function = values_[call.items[0]].text;
    const value& arguments = values_[call.items[1]];
    if ((function.starts_with("_rebuild_parameter")) && !arguments.items.empty())
      return walk(arguments.items[0], name, depth + 1);
    if (function != "_rebuild_tensor_v2") return;
    const value& storage = item(arguments, 0, kind::sequence);
    found_.push_back({name, std::string(item(storage, 1, kind::global).text.substr(0, longest_name)),
                      std::string(item(storage, 2, kind::text).text.substr(0, longest_name)), size_at(arguments, 1),
                      sizes(item(arguments, 2, kind::sequence)), sizes(item(arguments, 3, kind::sequence)),
                      arguments.items.size() > 6 && !values_[arguments.items[6]].items.empty()});
  }

  void walk(std::uint32_t position, const std::string& name, int depth) {
    if (depth > deepest) throw usage_error("its containers are nested more than {} deep", deepest);
    if (name.size() > longest_name) throw usage_error("it has a name of more than {} characters", longest_name);
    if (found_.size() > most_values / 16) throw usage_error("it has more than {} tensors", most_values / 16);
    value& current = values_[position];
    if (current.is == kind::call) return walk_call(current, name, depth);
    if ((current.is != kind::sequence && current.is != kind::dictionary) || current.walked) return;
    current.walked = true;
    const std::size_t step = current.is == kind::dictionary ? 2 : 1;
    for (std::size_t at = 0; at + step <= current.items.size(); at += step) {
      const value& key = values_[current.items[at]];
      const std::string part = step == 1                 ? std::to_string(at)
                               : key.is == kind::integer ? std::to_string(key.number)
                                                         : std::string(key.text.substr(0, longest_name + 1));
      walk(current.items[at + step - 1], name.empty() ? part : fmt::format("{}.{}", name, part), depth + 1);
    }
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
