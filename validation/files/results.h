// The contents of results.json. docs/formats.md describes the file.
#pragma once

#include <array>
#include <compare>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "impl/arch/api.h"
#include "impl/sync/finding.h"
#include "validation/files/traits.h"
#include "validation/score/measurement.h"

namespace ulpgate {

struct cell_key {
  std::string op;
  std::string variant = "default";
  std::string dtype;
  std::string arch;

  auto operator<=>(const cell_key&) const = default;
  std::string text() const;
};

struct named_input {
  std::string name;
  dtype type;
};

// One way in which a cell breaks what it is held to.
struct objection {
  std::string cause;
  std::string input;   // The witness, in words.
  std::string remedy;  // The change of a contract that would accept it.
  std::optional<element> witness;
};

// What decides an operator's figures, apart from its code.
struct operator_setup {
  std::vector<std::string> options;  // Each as it is typed.
  std::uint64_t inputs_digest = 0;   // Of the generated or given inputs, and of any golden file.

  bool operator==(const operator_setup&) const = default;
};

// What the launches of an operator have covered, and what they have left out.
struct coverage {
  std::set<std::uint64_t> ranks;
  std::set<std::uint64_t> cores;
  std::uint64_t most_elements = 0;
  bool has_broadcasts = false;
  bool has_special_values = false;
  std::vector<std::string> left_out;  // Each completes "Not covered: ".

  void leave_out(const std::string& what);
};

// One launch that fails by itself, made as small as was possible.
struct failing_case {
  std::string description;  // Its shapes, its failure and its files.
  std::string command;      // Runs it alone. Empty if its files were not saved.
};

// What the launches of a user's operator showed, beside their errors.
struct operator_record {
  std::string command;      // Measures the cell again.
  std::string fault;        // What stopped the kernel.
  std::string unsupported;  // What it needs and the model lacks.
  std::vector<std::string> unwritten;
  std::string criterion;              // The limit or standard of the command line,
  std::vector<objection> objections;  // and how the results break it.
  std::string mixed_tolerance;        // Whether CANN's holds, in words. Empty if it was not looked at.
  std::vector<std::string> notes;
  // The headline error with the bounded instructions rounded down, up and at random.
  std::optional<std::array<double, 3>> spread;
  std::set<std::uint64_t> keys_run;
  std::set<std::uint64_t> keys_never_run;
  std::uint64_t launches = 0;
  std::uint64_t most_blocks = 0;
  std::vector<std::string> names;  // Of its tensors and attributes, which its variants are made of.
  std::optional<operator_setup> setup;
  std::vector<finding> findings;  // On synchronisation and memory.
  std::string auto_sync;          // The setting and its source, in words.
  std::optional<coverage> covered;
  std::optional<failing_case> smallest_failure;
};

// A golden file and a C++ reference give the exact values themselves, and a result then has no inputs of its own.
enum class reference_kind : std::uint8_t { formula, values };
// What files and reports show in place of a formula.
constexpr const char* given_values_name = "golden";

struct cell {
  cell_key key;
  std::optional<evidence> grade;  // A dump or a user's function has none.
  bool exhaustive = false;
  bool can_be_exhaustive = false;
  bool is_series = false;  // Its one input stands for any number of values.
  std::vector<named_input> inputs;
  dtype result = dtype::f32;
  std::string reference;
  reference_kind kind_of_reference = reference_kind::formula;
  trait_set traits;
  measurement measured;
  std::vector<element> hazards;  // Known bad cases, shown and not counted.
  std::optional<operator_record> record;

  bool was_stopped() const { return record && !(record->fault.empty() && record->unsupported.empty()); }
  bool has_formula() const { return kind_of_reference == reference_kind::formula; }
  dtype input_type(std::size_t position) const { return inputs[std::min(position, inputs.size() - 1)].type; }
};

// Empty lists match everything.
struct cell_filter {
  std::vector<std::string> ops;
  std::vector<std::string> variants;
  std::vector<std::string> dtypes;
  std::vector<std::string> archs;

  bool operator==(const cell_filter&) const = default;
  bool empty() const { return *this == cell_filter{}; }
  bool matches(const cell_key& key) const;
  std::string options() const;  // As they are typed.
};

struct arch_entry {
  std::string id;
  std::string product;
  std::string stand_in;  // Empty if its own numerics are published.
};

struct unavailable_entry {
  std::string op;
  std::string arch;
  std::vector<std::string> dtypes;
  std::string reason;
};

struct results {
  std::string version;
  std::string source;  // A hash of the source code that measured them, and of any capture.
  std::string depth = "quick";
  cell_filter filter;
  unsigned shard_index = 0;
  unsigned shard_count = 1;
  std::vector<arch_entry> archs;
  std::vector<unavailable_entry> unavailable;
  std::vector<cell> cells;

  bool is_of_operator() const { return !cells.empty() && cells[0].record; }
  // The filter, less what only says which operator and attributes were measured.
  cell_filter narrowing() const {
    return is_of_operator() ? cell_filter{.dtypes = filter.dtypes, .archs = filter.archs} : filter;
  }
};

// In order of first appearance; dtypes have the floats first.
std::vector<std::string> distinct(const results& run, std::string cell_key::*part);

std::string_view name_of(evidence grade);

// `mergeable` adds the digits that joining shards needs.
std::string to_json(const results& run, bool mergeable = false);
std::string to_json(const cell& one);
results read_results(const std::filesystem::path& file);

// One file is returned as it is. Several must be all the shards of one run.
results read_merged(const std::vector<std::filesystem::path>& files);

// The largest error among the inputs of one sign whose exponents run from `first` to `last`.
// Zero and the subnormals have the exponent below the smallest normal one.
struct binade_run {
  bool negative;
  int first;
  int last;
  double error;
};
std::vector<binade_run> binade_runs(const cell& one);

}  // namespace ulpgate
