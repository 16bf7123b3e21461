// Strict access to JSON, for the few sources that read or write it.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "validation/files/results.h"
#include "validation/usage_error.h"

namespace ulpgate {

using json = nlohmann::ordered_json;

constexpr int results_format = 1;

// Refuses nesting beyond 32 levels.
json parse_json(std::string_view text);

// These throw std::invalid_argument, naming the field.
const json& field(const json& object, const char* name);
const json& list_field(const json& object, const char* name);
std::uint64_t count_field(const json& object, const char* name);
double error_field(const json& object, const char* name);
std::string text_field(const json& object, const char* name);
std::uint64_t hex_value(const json& text);
void check_format(const json& document);

// One line per member, and one per entry of a member that is a list of objects, so that differences read well.
std::string dump_by_lines(const json& document);

json json_of(const results& run, bool mergeable);
json json_of(const cell& one, bool mergeable);
json json_of(const cell_key& key);
cell_key key_from(const json& object);
results results_from(const json& document);

// Runs `read` on a file's document, and names the file in whatever it throws.
void read_json_file(const std::filesystem::path& file, std::string_view kind,
                    const std::function<void(const json&)>& read);

}  // namespace ulpgate
