#include "validation/operator/settings/description_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

#include "validation/common/spelling.h"
#include "validation/files/names.h"

namespace ulpgate {
namespace {

constexpr std::size_t most_arguments = 64;
constexpr std::size_t most_fields = 1000;
constexpr std::size_t longest_expression = 1000;

class description_reader {
 public:
  explicit description_reader(const toml_file& file) : file_(file) {}

  std::vector<kernel_argument> arguments_of(const toml::node& list) {
    if (!list.is_array_of_tables() || list.as_array()->size() > most_arguments)
      file_.fail(list, "arguments must be a list of up to 64 tables, such as { name = \"x\", input = \"f16\" }");
    for (const toml::node& each : *list.as_array()) add_name(*each.as_table());
    std::vector<kernel_argument> all;
    for (const toml::node& each : *list.as_array()) all.push_back(argument_of(*each.as_table()));
    const auto is_output = [](const kernel_argument& each) {
      return std::holds_alternative<tensor_argument>(each.role) && std::get<tensor_argument>(each.role).is_output;
    };
    if (std::ranges::none_of(all, is_output))
      file_.fail(list, "no argument is an output; an input that is overwritten takes output = true");
    const auto count_of = [&](const char* key) {
      return std::ranges::count_if(*list.as_array(),
                                   [&](const toml::node& each) { return each.as_table()->contains(key); });
    };
    if (count_of("workspace") > 1 || count_of("tiling") > 1)
      file_.fail(list, "there can be one workspace and one tiling struct");
    return all;
  }

  // Its names are checked here, where a message can be plainer than the compiler's.
  shape_expression expression_of(const toml::node& value) const {
    static const std::regex name(R"((^|[^\w.])([A-Za-z_]\w*))");
    shape_expression found = unchecked_expression_of(value);
    for (auto each = std::sregex_iterator(found.text.begin(), found.text.end(), name); each != std::sregex_iterator();
         ++each) {
      if (const std::string word = (*each)[2]; std::ranges::count(names_, word) == 0)
        file_.fail(value, fmt::format("unknown name '{}'; {}", word, suggestion_for(word, names_)));
    }
    return found;
  }

  std::filesystem::path source_of(const toml::node& value) const {
    std::filesystem::path source = std::filesystem::absolute(file_.resolved(file_.text_of(value)));
    if (!std::filesystem::is_regular_file(source))
      file_.fail(value, fmt::format("there is no file {}", source.string()));
    return source;
  }

 private:
  shape_expression unchecked_expression_of(const toml::node& value) const {
    shape_expression found{file_.text_of(value), static_cast<int>(value.source().begin.line)};
    if (found.text.empty() || found.text.size() > longest_expression)
      file_.fail(value, "an expression must have from 1 to 1,000 characters");
    return found;
  }

  void add_name(const toml::table& table) {
    static const std::regex identifier(R"([A-Za-z_]\w{0,63})");
    file_.check_keys(table,
                     {"name", "input", "output", "shape", "value", "workspace", "tiling", "fields", "call", "source"});
    const std::string name = table["name"].value_or("");
    if (!std::regex_match(name, identifier))
      file_.fail(table, "an argument needs a name, of letters, digits and underscores");
    if (!arguments_.insert(name).second || name == "blocks")
      file_.fail(table, fmt::format("the name '{}' is taken", name));
    names_.push_back(name);
  }

  kernel_argument argument_of(const toml::table& table) const {
    const bool is_tensor = table.contains("input") || table.contains("output");
    const std::array roles{is_tensor, table.contains("value"), table.contains("workspace"), table.contains("tiling")};
    if (std::ranges::count(roles, true) != 1)
      file_.fail(table, "an argument needs one of input, output, value, workspace and tiling");
    for (const auto& [key, fits] :
         {std::pair{"shape", is_tensor}, {"fields", roles[3]}, {"call", roles[3]}, {"source", roles[3]}}) {
      if (table.contains(key) && !fits)
        file_.fail(table, fmt::format("'{}' does not apply to this kind of argument", key));
    }
    const std::string name = table["name"].value_or("");
    if (is_tensor) return {name, tensor_of(table)};
    if (table.contains("workspace")) return {name, workspace_argument{expression_of(table.at("workspace"))}};
    if (table.contains("tiling")) return {name, tiling_of(table)};
    const toml::node& value = table.at("value");
    if (const auto* whole = value.as_integer()) return {name, constant_argument{whole->get()}};
    if (const auto* real = value.as_floating_point()) return {name, constant_argument{real->get()}};
    if (const auto* truth = value.as_boolean()) return {name, constant_argument{truth->get()}};
    return {name, computed_argument{expression_of(value)}};
  }

  // One value stands for a list of one.
  static std::vector<const toml::node*> items_of(const toml::node& value) {
    if (!value.is_array()) return {&value};
    std::vector<const toml::node*> items;
    for (const toml::node& each : *value.as_array()) items.push_back(&each);
    return items;
  }

  tensor_argument tensor_of(const toml::table& table) const {
    tensor_argument tensor{.is_input = table.contains("input"),
                           .is_output = table["output"].value_exact<bool>().value_or(table.contains("output"))};
    if (tensor.is_input && table.contains("output") && !table["output"].is_boolean())
      file_.fail(table, "an input that is overwritten takes output = true, and keeps its type");
    const toml::node& types = table.at(tensor.is_input ? "input" : "output");
    for (const toml::node* each : items_of(types)) {
      const std::string name = file_.text_of(*each);
      if (!find_dtype(name) && folded(name) != "bool")
        file_.fail(*each, fmt::format("'{}' is not a type such as f16, bf16, f32 or i32", name));
      tensor.types.push_back(name);
    }
    if (tensor.types.empty()) file_.fail(types, "a tensor needs a type");
    if (!table.contains("shape")) return tensor;
    for (const toml::node* each : items_of(table.at("shape"))) tensor.shape.push_back(expression_of(*each));
    return tensor;
  }

  tiling_argument tiling_of(const toml::table& table) const {
    tiling_argument tiling{.type = file_.text_of(table.at("tiling"))};
    if (table.contains("fields") == table.contains("call") || table.contains("call") != table.contains("source"))
      file_.fail(table, "a tiling struct needs its fields, or else a call and the source that has the function");
    if (table.contains("call"))
      return {.type = tiling.type,
              .call = unchecked_expression_of(table.at("call")),
              .source = source_of(table.at("source"))};
    if (!table["fields"].is_table() || table["fields"].as_table()->size() > most_fields)
      file_.fail(table, "fields must be a table of up to 1,000 entries, such as { length = \"size(x)\" }");
    for (const auto& [key, value] : *table["fields"].as_table())
      tiling.fields.push_back({std::string(key.str()), expression_of(value)});
    return tiling;
  }

  const toml_file& file_;
  std::set<std::string> arguments_;
  // Those of prelude/described_host.h, and then the arguments'.
  std::vector<std::string> names_{"size", "bytes", "rank",  "dim",    "rows",     "columns", "ceil_div", "align_up",
                                  "min",  "max",   "cores", "blocks", "ub_bytes", "true",    "false"};
};

}  // namespace

std::vector<std::string> description_keys() { return {"source", "entry", "blocks", "requires", "arguments"}; }

std::optional<bare_kernel> read_description(const toml_file& file,
                                            const std::function<const toml::node*(const char* key)>& value_of) {
  const std::vector<std::string> keys = description_keys();
  const auto given =
      std::ranges::find_if(keys, [&](const std::string& key) { return value_of(key.c_str()) != nullptr; });
  if (given == keys.end()) return {};
  for (const char* key : {"source", "entry", "blocks", "arguments"}) {
    if (value_of(key) == nullptr)
      file.fail(*value_of(given->c_str()),
                fmt::format("'{}' describes a bare kernel, which also needs '{}'", *given, key));
  }
  description_reader reader(file);
  bare_kernel kernel{.described_in = file.path(),
                     .source = reader.source_of(*value_of("source")),
                     .entry = file.text_of(*value_of("entry")),
                     .arguments = reader.arguments_of(*value_of("arguments"))};
  kernel.blocks = reader.expression_of(*value_of("blocks"));
  if (value_of("requires") != nullptr) kernel.requirement = reader.expression_of(*value_of("requires"));
  return kernel;
}

}  // namespace ulpgate
