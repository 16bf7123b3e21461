#include "validation/operator/search/shape_search.h"

#include <fmt/format.h>

#include <algorithm>

#include "impl/arch/chips.h"
#include "validation/operator/search/broadcasts.h"
#include "validation/operator/search/tiling_edges.h"
#include "validation/sweep/random.h"

namespace ulpgate {
namespace {

constexpr std::uint64_t full_depth_factor = 10;
// What a block and a row cost the model, in elements.
constexpr std::uint64_t work_of_block = 1000;
constexpr std::uint64_t work_of_row = 16;

// Around the limits of 8-bit and 16-bit counts, and in the gaps between them.
constexpr std::uint64_t ladder[] = {2,    17,   100,   255,   256,   257,   1000,  1024,
                                    2049, 8192, 12289, 16383, 32769, 65536, 65537, 200003};
constexpr std::uint64_t widths[] = {1, 2, 3, 7, 8, 9, 16, 17, 63, 64, 65, 129, 256, 257, 1000};
constexpr std::uint64_t narrow_width = 3;
constexpr std::uint64_t ragged_width = 35;
constexpr std::uint64_t most_on_one_core = 1 << 22;

std::uint64_t work_of(const planned_call& planned) {
  const shape_type& leading = *std::ranges::max_element(planned.shapes.inputs, {}, element_count);
  return planned.most_elements + work_of_block * planned.plan.blocks +
         work_of_row * (element_count(leading) / leading.back());
}

shape_type with_rows(const shape_family& family, std::uint64_t rows, std::uint64_t width) {
  shape_type shape(family.rank() - 2, 1);
  shape.insert(shape.end(), {rows, width});
  return shape;
}

class shape_search {
 public:
  shape_search(experiment& trial, const accepted_shapes& accepted, search_effort effort,
               const std::function<void(const call_shapes&)>& launch)
      : trial_(trial),
        accepted_(accepted),
        launch_(launch),
        is_full_(trial.options.full_depth),
        longest_(effort.longest * (is_full_ ? 4 : 1)),
        work_(effort.work * (is_full_ ? full_depth_factor : 1)),
        flat_(accepted.families()[0].rank() == 1 ? accepted.families().data() : nullptr),
        rows_(accepted.family_with_rows()) {}

  void run() {
    for (const int cores : trial_.space.core_counts()) {
      cores_ = cores;
      run_ranks();
      run_ladder();
      run_rows();
      run_tiles();
      run_edges();
      run_broadcasts();
      if (is_full_) run_at_random();
    }
    if (trial_.options.cores.empty()) {
      run_one_core();
      run_other_chips();
    }
    run_remaining_keys();
  }

 private:
  bool is_row_wise() const { return rows_ != nullptr && !rows_->plans_as_flat; }
  // The ends of the ladder lie a little above a power of two, and have a tail.
  std::uint64_t top() const { return longest_ + longest_ / 64 + 3; }
  bool is_too_large(const planned_call& planned) const {
    return planned.most_elements > std::max(longest_, most_on_one_core) / 4 * 5;
  }

  // In elements of the first free input. The launches so far must have filled one.
  std::uint64_t tile() const {
    const std::uint64_t size = size_of(trial_.space.free_input(0).type);
    return std::max<std::uint64_t>(trial_.tested.trace().longest_load, repeat_bytes) / size;
  }

  void remember_key(const planned_call& planned) {
    if (!planned.is_accepted()) return;
    const auto [known, is_new] = cheapest_by_key_.try_emplace(planned.plan.key, planned);
    if (!is_new && work_of(planned) < work_of(known->second)) known->second = planned;
  }

  void offer(planned_call planned) {
    remember_key(planned);
    if (planned.answer != host_answer::refuses && !is_too_large(planned)) offered_.push_back(std::move(planned));
  }

  void offer(const shape_family& family, const shape_type& leading) {
    if (std::optional<planned_call> planned = accepted_.nearest(family, leading, cores_)) offer(std::move(*planned));
  }

  void offer_rows(std::uint64_t rows, std::uint64_t width) { offer(*rows_, with_rows(*rows_, rows, width)); }

  void offer_length(std::uint64_t length) {
    if (flat_ != nullptr) return offer(*flat_, {length});
    offer_rows(1, length);
  }

  // The cheapest first, so that the first failure is a small one.
  void launch_offered(std::uint64_t budget = UINT64_MAX) {
    std::ranges::stable_sort(offered_, {}, work_of);
    for (const planned_call& planned : std::exchange(offered_, {})) {
      if (launched_.contains(planned.shapes)) continue;
      if (work_of(planned) > budget) return trial_.covered.leave_out("the costliest edges of the tiling");
      budget -= work_of(planned);
      launched_.insert(planned.shapes);
      if (planned.is_accepted()) keys_launched_.insert(planned.plan.key);
      launch_(planned.shapes);
    }
  }

  void run_ranks() {
    for (const shape_family& family : accepted_.families()) {
      offer(family, family.example);
      shape_type shape = family.example;
      shape.back() = ragged_width;
      offer(family, shape);
      if (family.rank() < 3 || family.plans_as_flat) continue;
      shape[1] = 1;
      shape[0] = cores_ + 1;
      offer(family, shape);
    }
    launch_offered();
  }

  void run_ladder() {
    for (const std::uint64_t length : ladder) offer_length(length);
    for (std::uint64_t length = 5; is_full_ && length < longest_ / 4; length += length / 4) offer_length(length);
    launch_offered();
    // Spread over rows, this is as much work for each core as one long row is for one.
    if (is_row_wise()) {
      offer_rows(cores_ + 1, top() / (cores_ + 1));
    } else {
      offer_length(top());
    }
    launch_offered();
  }

  void run_rows() {
    if (rows_ == nullptr) return;
    const auto cores = static_cast<std::uint64_t>(cores_);
    offer_rows(cores + 1, 264);
    if (is_row_wise()) {
      for (const std::uint64_t rows : {std::uint64_t{2}, std::max<std::uint64_t>(cores - 1, 1), cores, cores + 1,
                                       2 * cores - 1, 2 * cores, 3 * cores, 17 * cores + 3})
        offer_rows(rows, ragged_width);
      for (const std::uint64_t width : widths) offer_rows(2 * cores + 1, width);
      for (std::uint64_t width = 4; is_full_ && width < 160; ++width) offer_rows(9 * cores + 1, width);
      offer_rows(257 * cores + 1, 8);  // More than one instruction repeats.
      offer_rows(65536 + cores + 1, narrow_width);
    }
    launch_offered();
  }

  void run_tiles() {
    const std::uint64_t length = tile();
    for (const std::uint64_t extent : {length - 1, length, length + 1, 2 * length, 2 * length + 1, 3 * length}) {
      offer_length(extent);
      if (is_row_wise()) offer_rows(3, extent);
    }
    if (is_row_wise()) {
      offer_rows(cores_ + 1, length + 1);
    } else {
      for (const std::uint64_t tiles : {1, 2, 3}) offer_length(tiles * cores_ * length);
      offer_length(cores_ * length + 1);
    }
    launch_offered(work_);
  }

  plan_line line_along(const shape_family& family, const shape_type& held, std::size_t axis) {
    return [this, &family, held, axis](std::uint64_t extent) {
      shape_type shape = held;
      shape[axis] = extent;
      planned_call planned = plan_call(trial_, accepted_.shapes_for(family, shape, cores_));
      remember_key(planned);
      return planned;
    };
  }

  // Ragged and aligned extents are searched apart.
  std::array<extent_series, 2> series_along(const shape_type& held, std::size_t axis) const {
    const std::uint64_t last = top() / (element_count(held) / held[axis]);
    return {{{.first = 1, .step = 2, .last = last}, {.first = 64, .step = 64, .last = last}}};
  }

  void offer_key_edges(const shape_family& family, const shape_type& held) {
    for (std::size_t axis = 0; axis < held.size(); ++axis) {
      const plan_line line = line_along(family, held, axis);
      for (const extent_series& extents : series_along(held, axis)) {
        for (const std::uint64_t extent : key_edges(line, extents)) offer(line(extent));
      }
    }
  }

  void offer_tile_edges(const shape_family& family, const shape_type& held) {
    for (std::size_t axis = held.size() - std::min<std::size_t>(held.size(), 2); axis < held.size(); ++axis) {
      const plan_line line = line_along(family, held, axis);
      const auto [ragged, aligned] = series_along(held, axis);
      for (const std::uint64_t extent : tile_edges(line, line(ragged_width).is_accepted() ? ragged : aligned))
        offer(line(extent));
    }
  }

  void run_edges() {
    for (const shape_family& family : accepted_.families()) {
      if (!family.plans_as_flat) offer_key_edges(family, family.example);
    }
    if (is_row_wise()) {
      offer_key_edges(*rows_, with_rows(*rows_, 2 * cores_ + 1, narrow_width));
      offer_key_edges(*rows_, with_rows(*rows_, 1, 4099));
    }
    launch_offered(work_);
    if (flat_ != nullptr) offer_tile_edges(*flat_, flat_->example);
    if (is_row_wise()) offer_tile_edges(*rows_, rows_->example);
    launch_offered(work_ / 2);
  }

  void run_broadcasts() {
    std::size_t open_inputs = 0;
    for (std::size_t column = 0; column < trial_.space.free_inputs().size(); ++column)
      open_inputs += trial_.space.is_open(column) ? 1 : 0;
    if (open_inputs < 2 || trial_.options.left_out.contains(special_kind::broadcast)) return;
    std::vector<call_shapes> wholes;
    const auto cores = static_cast<std::uint64_t>(cores_);
    for (const shape_type& shape :
         {shape_type{4099}, {5, 67}, {9 * cores + 1, 24}, {3, tile() + 9}, {3, 5, 16}, {2, 3, 5, 7}}) {
      const auto family = std::ranges::find(accepted_.families(), shape.size(), &shape_family::rank);
      if (family == accepted_.families().end() ||
          std::ranges::count(family->relations, shape_relation::same) != std::ssize(family->relations))
        continue;
      if (const std::optional<planned_call> planned = accepted_.nearest(*family, shape, cores_))
        wholes.push_back(planned->shapes);
    }
    const auto offer_all = [&] {
      for (const call_shapes& whole : wholes) {
        for (planned_call& planned : meant_broadcasts(trial_, whole)) offer(std::move(planned));
      }
    };
    if (!host_survives(trial_, offer_all))
      return trial_.covered.leave_out("broadcasts, on which the host code or the reference crashes");
    offer_all();
    if (offered_.empty())
      return trial_.covered.leave_out(fmt::format("{}broadcasts, which the host code {}does not provide for",
                                                  trial_.covered.has_broadcasts ? "other " : "",
                                                  trial_.reference.is_elementwise() ? "" : "or the reference "));
    trial_.covered.has_broadcasts = true;
    launch_offered(work_);
  }

  // One core gets the hundreds of tiles that a whole chip would need far more elements for. No chip is that small, so
  // this is tried only if the host code follows the count, and what it cannot plan is not held against it.
  void run_one_core() {
    const std::uint64_t length = tile();
    const std::uint64_t hundreds = std::min(260 * length + 5, most_on_one_core);
    const auto offer_all = [&] {
      for (const std::uint64_t extent : {length, 2 * length, 2 * length + 1, 3 * length, hundreds})
        offer_length(extent);
      if (!is_row_wise()) return;
      for (const std::uint64_t width : {narrow_width, std::uint64_t{64}}) offer_rows(259, width);
      offer_rows(4099, narrow_width);  // More than one copy has rows.
    };
    if (std::exchange(cores_, 1) == 1) return;
    const auto kept = cheapest_by_key_;
    if (host_survives(trial_, offer_all)) offer_all();
    cheapest_by_key_ = kept;
    std::erase_if(offered_, [&](const planned_call& planned) {
      call_shapes on_chip = planned.shapes;
      on_chip.cores = trial_.space.core_counts()[0];
      const planned_call usual = plan_call(trial_, on_chip);
      return !planned.is_accepted() || planned.plan.blocks != 1 || usual.plan == planned.plan ||
             !keys_launched_.contains(planned.plan.key);
    });
    launch_offered();
  }

  void run_other_chips() {
    const subject_description& described = trial_.tested.description();
    std::set<int> counts;
    for (const chip& each : chips()) {
      if (each.arch == described.arch->id && each.cores > described.cores) counts.insert(each.cores);
    }
    for (const int cores : counts) {
      cores_ = cores;
      for (const std::uint64_t length : {64 * cores + 1, 1000 * cores}) offer_length(length);
      if (is_row_wise()) offer_rows(2 * cores + 1, ragged_width);
      launch_offered();
      // Only for the keys that they show.
      for (const shape_family* family : {flat_, is_row_wise() ? rows_ : nullptr}) {
        if (family != nullptr) offer_key_edges(*family, family->example);
      }
      offered_.clear();
    }
  }

  // Sizes of every magnitude, split at random among the axes.
  void run_at_random() {
    constexpr int shapes = 1500;
    random_stream random(cores_);
    for (int turn = 0; turn < shapes; ++turn) {
      const shape_family& family = accepted_.families()[random.below(accepted_.families().size())];
      shape_type shape(family.rank(), 1);
      for (int doublings = random.between(2, 17); doublings > 0; --doublings)
        shape[random.below(2) == 0 ? shape.size() - 1 : random.below(shape.size())] *= 2;
      for (std::uint64_t& extent : shape) extent += random.below(extent);
      offer(family, shape);
    }
    launch_offered();
  }

  void run_remaining_keys() {
    for (const auto& [key, planned] : cheapest_by_key_) {
      if (keys_launched_.contains(key)) continue;
      if (is_too_large(planned)) {
        trial_.covered.leave_out(fmt::format("tiling key {}, which needs a larger shape", key));
      } else {
        offered_.push_back(planned);
      }
    }
    launch_offered();
  }

  experiment& trial_;
  const accepted_shapes& accepted_;
  const std::function<void(const call_shapes&)>& launch_;
  bool is_full_;
  std::uint64_t longest_;
  std::uint64_t work_;
  const shape_family* flat_;  // At least one of these two is there.
  const shape_family* rows_;

  int cores_ = 1;
  std::vector<planned_call> offered_;
  std::set<call_shapes> launched_;
  std::set<std::uint64_t> keys_launched_;
  std::map<std::uint64_t, planned_call> cheapest_by_key_;
};

}  // namespace

void search_shapes(experiment& trial, const accepted_shapes& accepted, search_effort effort,
                   const std::function<void(const call_shapes&)>& launch) {
  if (accepted.families().empty()) return;
  shape_search(trial, accepted, effort, launch).run();
}

}  // namespace ulpgate
