#include "validation/operator/layouts/signature.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "impl/arch/chips.h"
#include "validation/files/names.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

constexpr std::size_t most_combinations = 4096;
constexpr int most_listed_tensors = 64;

std::string type_name(ge::DataType declared) {
  const std::string name = ge::TypeUtils::DataTypeToSerialString(declared);
  return find_dtype(name) ? name_of(*find_dtype(name)) : boost::to_lower_copy(name.substr(3));
}

const ops::OpDef& the_definition(const host_code& host, const operator_options& options) {
  const std::vector<std::string>& wanted = options.filter.ops;
  if (std::ranges::any_of(wanted, [&](const std::string& name) { return folded(name) != folded(wanted[0]); }))
    throw usage_error("--op takes one operator here, since the reference is one operator's; measure each by itself");
  std::vector<std::string> names;
  for (const ops::OpDef& each : host.definitions) {
    if (wanted.empty() ? host.definitions.size() == 1 : folded(wanted[0]) == folded(each.cores.op)) return each;
    names.push_back(each.cores.op);
  }
  if (names.empty()) throw usage_error("op_host/ defines no operator: it has no OP_ADD{}", host.left_out());
  throw usage_error("op_host/ defines {}; choose one with --op", fmt::to_string(fmt::join(names, ", ")));
}

// The chips' names, one for each architecture.
std::vector<std::string> chosen_chips(const ops::OpDef& definition, const operator_options& options) {
  std::vector<std::string> chips = options.filter.archs;
  for (const ops::OpAICoreConfig& config : definition.cores.configs) {
    if (options.filter.archs.empty() && find_architecture(config.chip) != nullptr) chips.push_back(config.chip);
  }
  if (chips.empty())
    throw usage_error("{} declares no chip that ulpgate knows; choose one with --arch", definition.cores.op);
  const auto id_of = [](const std::string& chip) { return architecture_named(chip).id; };
  std::ranges::stable_sort(chips, {}, id_of);
  const auto same = [&](const std::string& a, const std::string& b) {
    if (id_of(a) != id_of(b) || options.filter.archs.empty() || folded(a) == folded(b)) return id_of(a) == id_of(b);
    throw usage_error(
        "--arch {} and {} are both architecture {}, which has one cell; give one, and the other's cores with --cores",
        a, b, id_of(a));
  };
  chips.erase(std::unique(chips.begin(), chips.end(), same), chips.end());
  return chips;
}

// The configuration of the chip's own family, or else the first of its architecture.
const ops::OpAICoreConfig* config_for(const ops::OpDef& definition, const std::string& chip) {
  const ops::OpAICoreConfig* found = nullptr;
  for (const ops::OpAICoreConfig& config : definition.cores.configs) {
    if (find_architecture(config.chip) != &architecture_named(chip)) continue;
    if (folded(chip).starts_with(folded(config.chip)) || folded("ascend" + chip).starts_with(folded(config.chip)))
      return &config;
    if (found == nullptr) found = &config;
  }
  return found;
}

bool declare_the_same(const ops::OpAICoreConfig& a, const ops::OpAICoreConfig& b) {
  const auto same = [](const ops::OpParamDef& x, const ops::OpParamDef& y) {
    return x.name == y.name && x.types == y.types;
  };
  return a.file == b.file && a.entry == b.entry && std::ranges::equal(a.inputs, b.inputs, same) &&
         std::ranges::equal(a.outputs, b.outputs, same);
}

// The declared chips for which no cell stands.
std::vector<unavailable_entry> chips_left_out(const ops::OpDef& definition, const std::vector<std::string>& chips) {
  std::vector<unavailable_entry> entries;
  for (const ops::OpAICoreConfig& config : definition.cores.configs) {
    const auto chosen = std::ranges::find(chips, find_architecture(config.chip), find_architecture);
    unavailable_entry entry{.op = snake_case(definition.cores.op), .arch = config.chip, .dtypes = {"all types"}};
    if (chosen == chips.end()) {
      entry.reason = "ulpgate does not know this chip";
    } else if (!declare_the_same(config, *config_for(definition, *chosen))) {
      entry.reason =
          fmt::format("its definition differs from that of {}; measure it with --arch {}", *chosen, config.chip);
    }
    if (!entry.reason.empty()) entries.push_back(std::move(entry));
  }
  return entries;
}

attribute_value parsed_like(const attribute_value& kind, const std::string& name, const std::string& text) {
  const std::string option = "--attr " + name;
  const auto whole = [&](double number) { return whole_number(option, number, -0x1p53, 0x1p53); };
  if (std::holds_alternative<std::string>(kind)) return text;
  const std::string lower = boost::to_lower_copy(text);
  const std::vector<double> numbers = parse_numbers(option, lower == "true" ? "1" : lower == "false" ? "0" : text);
  if (std::holds_alternative<std::vector<float>>(kind)) return std::vector<float>(numbers.begin(), numbers.end());
  if (std::holds_alternative<std::vector<std::int64_t>>(kind)) {
    std::vector<std::int64_t> list;
    std::ranges::transform(numbers, std::back_inserter(list), whole);
    return list;
  }
  if (numbers.size() != 1) throw usage_error("{} takes one value, not '{}'", option, text);
  if (std::holds_alternative<float>(kind)) return static_cast<float>(numbers[0]);
  if (std::holds_alternative<bool>(kind)) return whole_number(option, numbers[0], 0, 1) != 0;
  return whole(numbers[0]);
}

// Gives each attribute its value. Returns labels for those that the user gave, which tell cells apart.
std::vector<std::string> resolve_attributes(signature& op, const operator_options& options) {
  std::vector<std::string> names;
  for (const ops::OpAttrDef& each : op.definition->attributes) names.push_back(each.name);
  options.attributes.check_names(names, entry_names::required);
  std::vector<std::string> labels;
  std::vector<std::string> lacking;
  for (const ops::OpAttrDef& each : op.definition->attributes) {
    const std::optional<std::string> text = options.attributes.one_for(each.name);
    if (text) labels.push_back(each.name + "=" + *text);
    if (!text && !each.has_value && each.is_required) lacking.push_back(each.name);
    op.attributes.emplace_back(each.name, text ? parsed_like(each.value, each.name, *text) : each.value);
  }
  if (!lacking.empty())
    throw usage_error("these attributes have no default, so each needs --attr NAME=VALUE: {}",
                      fmt::to_string(fmt::join(lacking, ", ")));
  return labels;
}

// The inputs and then the outputs, without types.
std::vector<parameter> parameters_of(const signature& op, const operator_options& options) {
  std::vector<parameter> all;
  std::vector<std::string> variable;
  for (const auto list : {&ops::tensor_definitions::inputs, &ops::tensor_definitions::outputs}) {
    for (const ops::OpParamDef& general : op.definition->*list) {
      const auto& overrides = op.config != nullptr ? op.config->*list : op.definition->*list;
      const auto own = std::ranges::find(overrides, general.name, &ops::OpParamDef::name);
      all.push_back({own != overrides.end() ? &*own : &general});
      if (all.back().definition->presence != ops::REQUIRED) variable.push_back(general.name);
    }
  }
  options.tensor_counts.check_names(variable, entry_names::required);
  for (parameter& each : all) {
    const bool dynamic = each.definition->presence == ops::DYNAMIC;
    const std::vector<double> given =
        options.tensor_counts.one_for(each.definition->name).value_or(std::vector{dynamic ? 2.0 : 1.0});
    const std::int64_t count = whole_number("--tensors", given.size() == 1 ? given[0] : -1, dynamic ? 1 : 0,
                                            dynamic ? most_listed_tensors : 1);
    for (int index = 0; index < count; ++index)
      each.tensors.push_back(each.definition->name + (dynamic ? std::to_string(index) : ""));
  }
  return all;
}

struct type_combination {
  std::vector<parameter> typed;
  bool has_other_formats = false;
};

// The distinct ways to give each parameter a type.
std::vector<type_combination> type_combinations(const std::vector<parameter>& untyped) {
  std::size_t columns = 1;
  std::size_t crossings = 1;
  for (const parameter& each : untyped) {
    const std::size_t count = each.definition->types.size();
    if (count == 0 && each.definition->follows.empty())
      throw usage_error("the definition gives '{}' no DataType", each.definition->name);
    each.definition->types_combine ? crossings *= count : columns = std::max(columns, count);
    if (columns * crossings > most_combinations)
      throw usage_error("the definition has more than {} combinations of types", most_combinations);
  }
  std::vector<type_combination> found;
  for (std::size_t number = 0; number < columns * crossings; ++number) {
    std::vector<parameter> typed = untyped;
    std::size_t crossing = number / columns;
    for (parameter& each : typed) {
      const ops::OpParamDef& definition = *each.definition;
      const auto pick = [&](const auto& list, std::size_t index) { return list[std::min(index, list.size() - 1)]; };
      each.format = definition.formats.empty() ? ge::FORMAT_ND : pick(definition.formats, number % columns);
      if (definition.types.empty()) {
        const auto leader =
            std::ranges::find(typed, definition.follows, [](const parameter& other) { return other.definition->name; });
        if (leader == typed.end())
          throw usage_error("'{}' follows '{}', which is not defined", definition.name, definition.follows);
        each.declared = leader->declared;
        continue;
      }
      each.declared =
          pick(definition.types, definition.types_combine ? crossing % definition.types.size() : number % columns);
      if (definition.types_combine) crossing /= definition.types.size();
    }
    const auto same = [&](const auto& other) {
      return std::ranges::equal(other.typed, typed, {}, &parameter::declared, &parameter::declared);
    };
    const auto known = std::ranges::find_if(found, same);
    if (known == found.end()) {
      found.push_back({std::move(typed)});
    } else if (!std::ranges::equal(known->typed, typed, {}, &parameter::format, &parameter::format)) {
      known->has_other_formats = true;
    }
  }
  return found;
}

// Labels for the types that the first parameter's type does not determine.
std::vector<std::string> distinguishing_types(const std::vector<parameter>& typed,
                                              const std::vector<type_combination>& all) {
  std::vector<std::string> labels;
  for (std::size_t at = 1; at < typed.size(); ++at) {
    const auto differs = [&](const auto& other) {
      return other.typed[0].declared == typed[0].declared && other.typed[at].declared != typed[at].declared;
    };
    if (std::ranges::any_of(all, differs))
      labels.push_back(typed[at].definition->name + "_" + type_name(typed[at].declared));
  }
  return labels;
}

}  // namespace

std::string type_name(std::string_view typed) {
  const std::optional<dtype> known = folded(typed) == "bool" ? std::nullopt : find_dtype(typed);
  return known ? name_of(*known) : boost::to_lower_copy(std::string(typed));
}

std::optional<dtype> dtype_of(ge::DataType declared) {
  return declared == ge::DT_BOOL ? dtype::u8 : find_dtype(type_name(declared));
}

ge::DataType data_type_named(const std::string& typed) {
#define ULPGATE_DATA_TYPE(name, number, bits, type) \
  if (type_name(static_cast<ge::DataType>(number)) == type_name(typed)) return static_cast<ge::DataType>(number);
  ULPGATE_FOR_EACH_DATA_TYPE(ULPGATE_DATA_TYPE)
#undef ULPGATE_DATA_TYPE
  throw usage_error("the framework has no type {}", typed);
}

std::string kernel_type_of(ge::DataType declared) {
#define ULPGATE_DATA_TYPE(name, number, bits, type) \
  if (declared == (number)) return #type;
  ULPGATE_FOR_EACH_DATA_TYPE(ULPGATE_DATA_TYPE)
#undef ULPGATE_DATA_TYPE
  return "void";
}

std::vector<std::string> tensor_names(const std::vector<parameter>& parameters) {
  std::vector<std::string> names;
  for (const parameter& each : parameters) std::ranges::copy(each.tensors, std::back_inserter(names));
  return names;
}

std::optional<std::string> unmet_request(const std::vector<signature>& signatures, const operator_options& options) {
  const auto is_met = [&](const cell_filter& wanted) {
    return std::ranges::any_of(signatures, [&](const signature& op) { return wanted.matches(op.key); });
  };
  for (const std::string& name : options.filter.dtypes) {
    if (!is_met({.dtypes = {type_name(name)}})) return "--dtype " + name;
  }
  for (const std::string& name : options.filter.variants) {
    if (!is_met({.variants = {name}})) return "--variant " + name;
  }
  for (const std::string& name : options.filter.archs) {
    if (!is_met({.archs = {std::to_string(architecture_named(name).id)}})) return "--arch " + name;
  }
  return std::nullopt;
}

signature_choice signatures_of(const compiler& tools, const operator_options& options) {
  const host_code& shared = load_host_code(tools, options, nullptr);
  cell_filter wanted{.variants = options.filter.variants};
  for (const std::string& name : options.filter.dtypes) wanted.dtypes.push_back(type_name(name));

  const std::vector<std::string> chips = chosen_chips(the_definition(shared, options), options);
  signature_choice choice;
  if (options.filter.archs.empty()) choice.unavailable = chips_left_out(the_definition(shared, options), chips);
  std::vector<std::string> declared;
  for (const std::string& chip : chips) {
    signature op{.arch = &architecture_named(chip), .cores = core_count(chip)};
    op.host = &load_host_code(tools, options, op.arch);
    op.definition = &the_definition(*op.host, options);
    op.config = config_for(*op.definition, chip);
    if (op.definition->outputs.empty() && op.definition->inputs.empty())
      throw usage_error("{} defines no tensor", op.definition->cores.op);
    const std::vector<std::string> attributes = resolve_attributes(op, options);

    const auto combinations = type_combinations(parameters_of(op, options));
    for (const auto& [typed, has_other_formats] : combinations) {
      const auto first_output = typed.begin() + std::ssize(op.definition->inputs);
      op.inputs.assign(typed.begin(), first_output);
      op.outputs.assign(first_output, typed.end());
      if (op.outputs.empty()) op.outputs = {typed[0]};  // It works in place.
      std::vector<std::string> labels = distinguishing_types(typed, combinations);
      if (!options.case_name.empty()) labels.insert(labels.begin(), options.case_name);
      std::ranges::copy(attributes, std::back_inserter(labels));
      op.key = {snake_case(op.definition->cores.op),
                labels.empty() ? "default" : fmt::to_string(fmt::join(labels, "+")), type_name(typed[0].declared),
                std::to_string(op.arch->id)};
      declared.push_back(op.key.text());
      if (!wanted.matches(op.key)) continue;
      choice.chosen.push_back(op);
      if (has_other_formats)
        choice.unavailable.push_back({op.key.op,
                                      op.key.arch,
                                      {op.key.dtype + " in its other formats"},
                                      "only the first that it declares is run"});
    }
  }
  if (const std::optional<std::string> request = unmet_request(choice.chosen, options)) {
    throw usage_error("nothing matches {}; the operator has: {}",
                      choice.chosen.empty() ? options.filter.options() : *request,
                      fmt::to_string(fmt::join(declared, ", ")));
  }
  return choice;
}

}  // namespace ulpgate
