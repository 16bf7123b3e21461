// The shapes that `ulpgate kernel` chooses by itself, and what it does with one that fails.
#include <fmt/format.h>

#include "validation/check/columns.h"
#include "validation/common/text.h"
#include "validation/tests/operators/shapes/op_kernel/shapes_tiling.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

using enum ShapesForm;

struct shapes_operator : scratch_directory {
  command_result run(ShapesForm form, const std::string& options = "") const {
    return shell(
        fmt::format("ulpgate kernel {}/validation/tests/operators/shapes --reference 'x * w' --attr form={} {}",
                    shell_word(ULPGATE_SOURCE_DIR), static_cast<int>(form), options));
  }

  cell first_cell() const { return read_results(path("ulpgate-report")).cells.at(0); }

  std::vector<double> saved(ShapesForm form, const std::string& name, dtype type) const {
    column file(open_tensor(path(fmt::format("ulpgate-report/failures/shapes-f32-2201-form={}/{}.npy",
                                             static_cast<int>(form), name))),
                type, true);
    BOOST_REQUIRE(file.arrange(file.source().shape.value(), false));
    std::vector<std::uint64_t> bits(file.stored_count());
    file.read(0, bits.size(), bits.data());
    std::vector<double> values;
    for (std::size_t at = 0; at < bits.size(); ++at)
      values.push_back(decode(type, bits_at(type, bits.data(), at)).high);
    return values;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(shapes, shapes_operator)

BOOST_AUTO_TEST_CASE(a_sound_operator_passes_and_says_what_was_covered) {
  BOOST_TEST(ends_with(run(broadcasts), 0,
                       {"Covered: ranks 1 to 5; up to 4,2",
                        "--cores 1,40,48; 2 tiling keys; broadcasts; special values.\nNot covered: larger shapes",
                        "1 tiling key never ran: 9"}));
  const std::string results = read("ulpgate-report/results.json");
  BOOST_TEST(ends_with(run(broadcasts, "--threads 1"), 0));
  BOOST_TEST(read("ulpgate-report/results.json") == results);
}

BOOST_AUTO_TEST_CASE(an_operator_gets_only_the_shapes_that_it_is_meant_for) {
  BOOST_TEST(ends_with(run(ignores_w), 0, {"broadcasts, which the host code does not provide for"}));
  BOOST_TEST(ends_with(run(needs_weight), 0, {"Covered: ranks 1 to 5"}));
  BOOST_TEST(ends_with(run(assumes_two_axes), 0, {"Covered: rank 2;", "ranks 1, 3, 4, 5, which"}));
  BOOST_TEST(ends_with(run(needs_seven_rows), 2, {"1 rows are not 7007", "with --shape"}));
  BOOST_TEST(ends_with(run(wrong_on_a_column, "--leave-out broadcasts --ranks 2,7"), 0,
                       {"Covered: ranks 2, 7;", "broadcasts, as asked"}));
}

BOOST_AUTO_TEST_CASE(a_fault_on_few_shapes_is_found_and_shrunk) {
  const std::pair<ShapesForm, const char*> smallest[] = {{wrong_at_a_new_key, "has --shape 30011 --cores 40"},
                                                         {wrong_on_many_rows, "has --shape 65537x1 --cores 40"},
                                                         {wrong_on_whole_tiles, "has --shape 2x6144 --cores 40"}};
  for (const auto& [form, shape] : smallest) BOOST_TEST(ends_with(run(form), 1, {shape}));
}

BOOST_AUTO_TEST_CASE(the_smallest_failure_is_saved_and_runs_alone) {
  BOOST_TEST(
      ends_with(run(wrong_on_a_column), 1, {"has --shape 3x2 --shape w=3x1 --cores 40", "reproduce: ", "--input 'w="}));
  const std::vector<double> x = saved(wrong_on_a_column, "x.input", dtype::f32);
  const std::vector<double> w = saved(wrong_on_a_column, "w.input", dtype::f32);
  BOOST_REQUIRE((x.size() == 6 && w.size() == 3));
  BOOST_TEST(saved(wrong_on_a_column, "y.exact", dtype::f64).back() == x.back() * w.back());
  BOOST_TEST(saved(wrong_on_a_column, "y.result", dtype::f32).back() == static_cast<float>(x.back() * x.back()));
  BOOST_TEST(ends_with(shell(first_cell().record.value().smallest_failure.value().command), 1, {"up to 6 elements"}));
}

BOOST_AUTO_TEST_CASE(a_reference_gets_broadcasts_only_if_it_takes_them_as_such) {
  const auto against = [&](const std::string& product) {
    write("golden.py", "import numpy as np\ndef f(x, w): return " + product + "\n");
    return shell(fmt::format(
        "ulpgate kernel {}/validation/tests/operators/shapes --reference golden.py --ranks 2 --attr form={}",
        shell_word(ULPGATE_SOURCE_DIR), static_cast<int>(wrong_on_a_column)));
  };
  BOOST_TEST(ends_with(against("x * w"), 1, {"--shape w=3x1"}));
  BOOST_TEST(ends_with(against("x * np.resize(w, x.shape)"), 0));
}

BOOST_AUTO_TEST_CASE(a_crash_leaves_the_other_shapes_their_score) {
  BOOST_TEST(ends_with(run(crashes_on_a_width), 3, {"shapes.cpp:", "the kernel crashed", "has --shape 17 "}));
  BOOST_TEST((first_cell().measured.count > 10000 && first_cell().record.value().covered.value().ranks.size() == 5));
}

BOOST_AUTO_TEST_CASE(an_empty_shape_runs_only_if_it_is_asked_for) {
  BOOST_TEST(ends_with(run(divides_by_length), 0));
  BOOST_TEST(ends_with(run(divides_by_length, "--shape 3x0"), 3, {"the tiling function crashed", "--shape 3x0"}));
  BOOST_TEST(ends_with(run(broadcasts, "--shape 3x0"), 0));
}

BOOST_AUTO_TEST_CASE(offsets_beyond_32_bits) {
  const std::string huge = "--shape x=50000x100003 --shape w=100003 --shape x=1x100 --shape w=100";
  BOOST_TEST(ends_with(run(broadcasts, huge), 0, {"up to 5,000,150,000 elements", "races and all but"}));
  BOOST_TEST(ends_with(run(wraps_both_offsets, huge), 1,
                       {"of 5,000,150,000 elements in y were never written, from index 42949"}));
  BOOST_TEST(ends_with(run(wraps_input_offset, huge), 1, {"beyond the stepwise rule", "with --shape 50000x100003"}));
  BOOST_TEST(ends_with(run(broadcasts, "--shape 17179869185"), 2, {"the limit is 17,179,869,184"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
