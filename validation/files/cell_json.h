// The parts of a cell, to and from JSON.
#pragma once

#include "validation/files/json.h"

namespace ulpgate {

json hex_inputs(const cell& owner, const element& found);
// What the worst element has beyond the fields that stand in the cell itself.
json details_of(const cell& owner, const element& found, bool mergeable);
json json_of(const cell& owner, const element& found, bool mergeable);
element details_from(const json& object, const json& inputs, std::optional<double> error);
element element_from(const json& object);

json json_of(const error_regions& regions);
error_regions regions_from(const json& object, const cell& owner);

json json_of(const cell& owner, const assessment& found);
assessment assessment_from(const json& object, const cell& owner);

json json_of(const finding& found);

json json_of(const operator_setup& setup);
operator_setup setup_from(const json& object);
json json_of(const operator_record& record);
operator_record record_from(const json& object);

}  // namespace ulpgate
