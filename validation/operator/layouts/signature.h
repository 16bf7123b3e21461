// An operator on one chip with one of its declared combinations of types: what becomes a cell.
#pragma once

#include "validation/operator/layouts/host_code.h"

namespace ulpgate {

// A place in the definition. A dynamic one holds several tensors, and an optional one may hold none.
struct parameter {
  const ops::OpParamDef* definition;
  ge::DataType declared;
  ge::Format format;
  std::vector<std::string> tensors;  // Their names: x, or x0, x1 and so on.
};

struct signature {
  cell_key key;
  const architecture* arch;
  int cores;
  const host_code* host;
  const ops::OpDef* definition;
  const ops::OpAICoreConfig* config;  // Null on a chip that the operator does not declare.
  std::vector<parameter> inputs;
  std::vector<parameter> outputs;
  std::vector<std::pair<std::string, attribute_value>> attributes;

  const host_functions& functions() const { return host->functions.at(definition->cores.op); }
};

struct signature_choice {
  std::vector<signature> chosen;               // By architecture, and then as they are declared.
  std::vector<unavailable_entry> unavailable;  // What else the operator declares, and the options do not exclude.
};

// Throws if a value of the options' filter selects nothing.
signature_choice signatures_of(const compiler& tools, const operator_options& options);

// The first value of --dtype, --variant or --arch that none of them has, as "--dtype f16".
std::optional<std::string> unmet_request(const std::vector<signature>& signatures, const operator_options& options);

std::vector<std::string> tensor_names(const std::vector<parameter>& parameters);

// Calls visit(parameter, tensor) for each tensor.
template <class Tensors, class Visit>
void for_each_tensor(const std::vector<parameter>& parameters, Tensors& tensors, Visit visit) {
  auto next = tensors.begin();
  for (const parameter& each : parameters) {
    for (std::size_t index = 0; index < each.tensors.size(); ++index) visit(each, *next++);
  }
}

// A bool is a byte. Empty for a type that the model has no values of.
std::optional<dtype> dtype_of(ge::DataType declared);
ge::DataType data_type_named(const std::string& typed);
std::string kernel_type_of(ge::DataType declared);

// As cells and --dtype spell it.
std::string type_name(std::string_view typed);

}  // namespace ulpgate
