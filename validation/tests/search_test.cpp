// Properties of the parts that choose and shrink shapes.
#include <algorithm>

#include "validation/operator/failures/shrinking.h"
#include "validation/operator/search/tiling_edges.h"
#include "validation/sweep/random.h"
#include "validation/tensors/sparse.h"
#include "validation/tests/support.h"

namespace ulpgate::test {

BOOST_AUTO_TEST_SUITE(searching)

BOOST_AUTO_TEST_CASE(both_sides_of_every_change_of_key_are_found) {
  random_stream random(1);
  for (int turn = 0; turn < 50; ++turn) {
    std::set<std::uint64_t> starts;
    while (starts.size() < 5) starts.insert(2 + random.below(std::uint64_t{1} << random.between(2, 22)));
    const plan_line line = [&](std::uint64_t extent) {
      return planned_call{
          .answer = host_answer::accepts,
          .plan = {.key = static_cast<std::uint64_t>(std::distance(starts.begin(), starts.upper_bound(extent)))}};
    };
    const std::set<std::uint64_t> found = key_edges(line, {.first = 1, .step = 1, .last = 1 << 23});
    for (const std::uint64_t start : starts) BOOST_TEST((found.contains(start - 1) && found.contains(start)), start);
  }
}

BOOST_AUTO_TEST_CASE(an_offset_that_wraps_leads_from_window_to_window) {
  random_stream random(2);
  for (int turn = 0; turn < 50; ++turn) {
    const std::uint64_t elements = most_tensor_elements + 1 + random.below(most_sparse_elements - most_tensor_elements);
    const std::vector<element_span> windows = windows_of(elements);
    const auto is_inside = [&](std::uint64_t index) {
      return std::ranges::count_if(windows, [&](element_span each) { return index - each.first < each.count; }) == 1;
    };
    for (const std::uint64_t index : {std::uint64_t{0}, elements - 1, elements - 1000, elements >> 28 << 28}) {
      for (const int bits : {29, 30, 31, 32, 40})
        BOOST_TEST((index == elements || is_inside(index % (std::uint64_t{1} << bits))));
    }
    BOOST_TEST((windows.back().first + windows.back().count == elements && windows.size() <= 130));
  }
}

BOOST_AUTO_TEST_CASE(a_matrix_shrinks_to_the_least_rows_and_columns_that_fail) {
  random_stream random(3);
  for (int turn = 0; turn < 50; ++turn) {
    const shape_type least{1 + random.below(90), 1 + random.below(90)};
    tensor_call call{.inputs = {{.name = "x"}, {.name = "weight"}}};
    call.inputs[0].reshape({least[0] + random.below(200), least[1] + random.below(200)});
    call.inputs[1].reshape({call.inputs[0].shape.value()[1]});
    const auto failure_of = [&](tensor_call& smaller) {
      const shape_type& shape = smaller.inputs[0].shape.value();
      BOOST_REQUIRE((smaller.inputs[0].has_all_values() && smaller.inputs[1].has_all_values()));
      const bool fails = shape[0] >= least[0] && shape[1] >= least[1] && smaller.inputs[1].elements() == shape[1];
      return fails ? std::optional(call_failure{}) : std::nullopt;
    };
    const tensor_call smallest = shrunk(std::move(call), {}, {.inputs = {0, 1}, .failure_of = failure_of});
    BOOST_TEST(smallest.inputs[0].shape.value() == least);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
