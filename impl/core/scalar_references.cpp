#include "impl/core/scalar_references.h"

#include <algorithm>
#include <cstring>

#include "impl/core/issue.h"

namespace ulpgate {
namespace {

// A statement has assigned to its reference before it takes this many more.
constexpr std::size_t most_open = 16;

// The headers have checked the index.
template <class Body>
void observe_scalar(const core& state, const caller& from, const scalar_place& place, use how, Body body) {
  local_view local = place.local != nullptr ? *place.local : local_view{};
  global_view global = place.global != nullptr ? *place.global : global_view{};
  local.data = global.data = place.data;
  const access element{.role = "the element",
                       .how = how,
                       .local = place.local != nullptr ? &local : nullptr,
                       .bytes = place.bytes,
                       .global = place.global != nullptr ? &global : nullptr};
  const issued_call call{from, pipe_id::scalar, {&element, 1}};
  for (const auto& each : state.observers) each->before(call);
  body();
  for (const auto& each : state.observers) each->after(call);
}

}  // namespace

__thread bool scalars_are_observed = false;

void scalar_references::add(core& state, const caller& from, const scalar_place& place) {
  if (open_.size() == 2 * most_open) resolve_oldest(state, most_open);
  reference taken{from, place.local != nullptr ? *place.local : local_view{},
                  place.global != nullptr ? *place.global : global_view{}, place.data};
  taken.bytes = std::min<std::int64_t>(place.bytes, taken.old_value.size());
  observe_scalar(state, from, place, use::reference, [] {});
  std::copy_n(place.data, taken.bytes, taken.old_value.begin());
  open_.push_back(taken);
}

void scalar_references::resolve_oldest(core& state, std::size_t count) {
  for (reference& each : std::span(open_).first(count)) {
    const bool is_global = each.global.data != nullptr;
    const scalar_place place{is_global ? nullptr : &each.local, is_global ? &each.global : nullptr, each.data,
                             each.bytes};
    if (std::memcmp(each.data, each.old_value.data(), each.bytes) == 0) {
      observe_scalar(state, each.from, place, use::read, [] {});
      continue;
    }
    // Observers see the old value before a write, and the new one after it.
    const auto exchange = [&] { std::swap_ranges(each.data, each.data + each.bytes, each.old_value.begin()); };
    exchange();
    observe_scalar(state, each.from, place, use::write, exchange);
  }
  open_.erase(open_.begin(), open_.begin() + static_cast<std::ptrdiff_t>(count));
}

void load_scalar(const caller& from, const scalar_place& place, void* value) {
  core& state = core::current(from);
  state.references.resolve(state);
  observe_scalar(state, from, place, use::read, [&] { std::memcpy(value, place.data, place.bytes); });
}

void store_scalar(const caller& from, const scalar_place& place, const void* value) {
  core& state = core::current(from);
  state.references.resolve(state);
  observe_scalar(state, from, place, use::write, [&] { std::memcpy(place.data, value, place.bytes); });
}

void refer_to_scalar(const caller& from, const scalar_place& place) {
  core& state = core::current(from);
  state.references.add(state, from, place);
}

}  // namespace ulpgate
