// check, eval and probe.
#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "validation/files/tensor.h"
#include "validation/report/text.h"
#include "validation/sweep/random.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

using nlohmann::json;

struct dump_files : scratch_directory {
  json check_json(const std::string& options) const {
    const command_result result = shell("ulpgate check --json " + options);
    BOOST_TEST_REQUIRE(result.status < 2, result.output);
    return json::parse(result.output);
  }

  void write_npy(const std::string& name, dtype type, const shape_type& shape,
                 const std::vector<double>& values) const {
    write_values("values.tmp", type, values);
    write(name, npy_header(type, shape) + read("values.tmp"));
  }

  // Writes x.bin and y.bin = 2 x, after `spoil` has changed y.
  command_result check_doubling(const std::function<void(std::vector<double>& x, std::vector<double>& y)>& spoil,
                                const std::string& options = "") const {
    random_stream random(40);
    std::vector<double> x;
    std::vector<double> y;
    while (x.size() < 3000) y.push_back(2 * x.emplace_back(nearest_in(dtype::f32, random.uniform(1, 2))));
    spoil(x, y);
    write_values("x.bin", dtype::f32, x);
    write_values("y.bin", dtype::f32, y);
    return shell("ulpgate check --reference '2 * x' --dtype f32 --input x.bin --actual y.bin " + options);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(dumps, dump_files)

BOOST_AUTO_TEST_CASE(gpu_dumps_score_as_mpmath_scores_them) {
  const json rows = json::parse(std::ifstream(data_file("gpu-dumps/expected.json")));
  BOOST_TEST(rows.size() == 15U);
  for (const json& row : rows) {
    std::string options = row.contains("op") ? "--op " + row["op"].get<std::string>()
                                             : "--reference " + shell_word(row["reference"].get<std::string>());
    for (const std::string input : row["inputs"]) options += " --input $DATA/gpu-dumps/" + input;
    BOOST_TEST_CONTEXT(row["actual"]) {
      const json found = check_json(fmt::format("{} --dtype {} --actual $DATA/gpu-dumps/{}", options,
                                                row["dtype"].get<std::string>(), row["actual"].get<std::string>()));
      for (const char* name : {"count", "worst_index", "misrounded", "special_mismatches"})
        BOOST_TEST(found[name] == row[name], name << " is " << found[name]);
      BOOST_TEST(found["max_ulp"].get<double>() == row["max_ulp"].get<double>(), boost::test_tools::tolerance(1e-15));
      BOOST_TEST(found["undecided"] == 0);
      BOOST_TEST(found["passed"] == (row["max_ulp"] <= 1 && row["special_mismatches"] == 0));
    }
  }
}

BOOST_AUTO_TEST_CASE(every_form_of_one_result_scores_the_same) {
  const auto expect = [&](const std::string& options) {
    const json found = check_json("--op exp " + options);
    BOOST_TEST((std::abs(found["max_ulp"].get<double>() - 3.008948) < 5e-7 && found["worst_index"] == 17 &&
                found["misrounded"] == 1 && found["count"] == 42),
               options);
  };
  int forms = 0;
  for (const auto& entry : std::filesystem::directory_iterator(data_file("file-forms"))) {
    const std::string name = entry.path().filename();
    if (name == "x.npy") continue;
    const std::string file = "$DATA/file-forms/" + name;
    expect(name.starts_with("both") ? fmt::format("--dtype bf16 --input {0}:x --actual {0}:y", file)
                                    : "--dtype bfloat16 --input $DATA/file-forms/x.npy --actual " + file);
    ++forms;
  }
  BOOST_TEST(forms == 17);
  expect("--input $DATA/file-forms/x.npy --actual $DATA/file-forms/y.pt");
  expect("--input $DATA/file-forms/x.npy --actual $DATA/file-forms/output_0_bfloat16__shape_6x7.bin");
}

BOOST_AUTO_TEST_CASE(bad_files_are_status_2_with_file_and_cause) {
  shell(
      "cp $DATA/file-forms/* $DATA/gpu-dumps/torch_lerp_f16.safetensors .; head -c 200 y.npy >cut.npy; head -c 900 "
      "y.pt >cut.pt; head -c 83 y.bin >odd.bin;"
      "head -c 80 y.bin >short.bin; head -c 9000 torch_lerp_f16.safetensors >cut.safetensors; cp y.bin y.xlsx; cat "
      "y.npy y.bin >long.npy;"
      "LC_ALL=C sed 's/(6, 7), }      /(6, 7000000), }/' y.npy >claims.npy; LC_ALL=C sed 's/(6, 7)/(7, 6)/' y.npy "
      ">turned.npy");
  write("huge.safetensors", std::string(7, '\xff') + "\x7f{}");
  write_npy("half.npy", dtype::f16, {6, 7}, std::vector(42, 1.0));
  write_npy("wide.npy", dtype::f32, {6, 7}, std::vector(42, 1.001));
  write_npy("none.npy", dtype::f32, {0, 3}, {});
  write_npy("deep.npy", dtype::f32, shape_type(33, 1), {1});
  const std::pair<const char*, const char*> cases[] = {{"cut.npy", "truncated"},
                                                       {"cut.pt", "truncated"},
                                                       {"odd.bin", "truncated"},
                                                       {"short.bin", "disagree"},
                                                       {"cut.safetensors", "truncated"},
                                                       {"y.xlsx", "extension"},
                                                       {"long.npy", "84 bytes more"},
                                                       {"claims.npy", "needs"},
                                                       {"turned.npy", "(7, 6)"},
                                                       {"huge.safetensors", "limit"},
                                                       {"half.npy", "f16, not bf16"},
                                                       {"wide.npy", "not a value of bf16"},
                                                       {"none.npy", "empty"},
                                                       {"deep.npy", "rank"},
                                                       {"both.npz", "x, y"},
                                                       {"both.pt", "FILE:TENSOR"},
                                                       {"absent.npy", "No such file"}};
  for (const auto& [file, cause] : cases)
    BOOST_TEST(ends_with(shell(fmt::format("ulpgate check --op exp --dtype bf16 --input x.npy --actual {}", file)), 2,
                         {file, cause}));
  for (const char* file : {"y.npy", "y.bin", "y_int16.npy", "y_widened.npy", "half.npy"}) {
    BOOST_TEST(ends_with(shell(fmt::format("ulpgate check --op exp --input x.npy --actual {}", file)), 2,
                         {"ambiguous", "--dtype"}));
  }
  BOOST_TEST(ends_with(shell("ulpgate check --reference 'exp(x' --dtype bf16 --input x.npy --actual y.npy"), 2,
                       {"column 6", "\n       ^"}));
  BOOST_TEST(ends_with(shell("ulpgate check --golden both.pt:y --actual ./both.pt:y"), 2, {"both.pt:y", "both"}));
  BOOST_TEST(ends_with(shell("ulpgate check --op lerp --input y.pt --actual y_view.pt"), 2, {"start, end, weight"}));
}

BOOST_AUTO_TEST_CASE(a_pickle_is_never_executed) {
  // {'y': os.system('touch ran')}, in a stored ZIP entry named a/data.pkl.
  const std::string pickle =
      std::string("\x80\x02}X\x01\0\0\0y", 9) + "cos\nsystem\n" + std::string("X\x09\0\0\0", 5) + "touch ran\x85Rs.";
  write("a/data.pkl", pickle);
  BOOST_TEST(ends_with(
      shell("cmake -E tar cf evil.pt --format=zip a/data.pkl; ulpgate check --op exp --input evil.pt --actual evil.pt"),
      2, {"evil.pt", "no tensor"}));
  BOOST_TEST(!std::filesystem::exists(path("ran")));
}

BOOST_AUTO_TEST_CASE(inputs_broadcast_as_in_numpy) {
  write_npy("column.npy", dtype::f32, {2, 1}, {10, 20});
  write_npy("row.npy", dtype::f16, {3}, {1, 2, 3});
  write_npy("scalar.npy", dtype::f32, {}, {0.5});
  write_npy("y.npy", dtype::f32, {2, 3}, {10.5, 11, 11.5, 20.5, 21, 21.5});
  write_values("y.bin", dtype::f32, {10.5, 11, 11.5, 20.5, 21, 21.5, 0, 0});
  for (const char* actual : {"y.npy", "y.bin --dtype f32"}) {
    const json found = check_json(fmt::format(
        "--reference 'a + b * k' --input b=row.npy --input a=column.npy --input k=scalar.npy --actual {}", actual));
    BOOST_TEST((found["count"] == 6 && found["max_ulp"] == 0));
  }
  BOOST_TEST(ends_with(shell("ulpgate check --reference x --input row.npy --actual y.npy"), 2, {"(3)", "(2, 3)"}));
  BOOST_TEST(ends_with(shell("ulpgate check --reference 'a + b' --input row.npy --input column.npy --actual y.npy"), 2,
                       {"NAME=FILE"}));
}

BOOST_AUTO_TEST_CASE(cancellation_in_a_formula_changes_no_score) {
  write_values("x.bin", dtype::f32, {1e-30, 1e-20, -1e-10, 1e-5, 0.25});
  write_values("y.bin", dtype::f32, {1e-30, 1.0000002e-20, -1e-10, 1e-5, 0.284});
  const json stable = check_json("--reference 'expm1(x)' --dtype f32 --input x.bin --actual y.bin");
  const json naive = check_json("--reference 'exp(x) - 1' --dtype f32 --input x.bin --actual y.bin");
  for (const char* name : {"max_ulp", "worst_index", "misrounded", "undecided"})
    BOOST_TEST(naive[name] == stable[name], name);
  BOOST_TEST(ends_with(
      shell(
          "ulpgate check --reference 'floor(log(exp(x)) * 4)' --max-ulp 1e30 --dtype f32 --input x.bin --actual y.bin"),
      1, {"undecided is 1", "a jump"}));
}

BOOST_AUTO_TEST_CASE(patterns_are_named) {
  using values = std::vector<double>;
  BOOST_TEST(ends_with(check_doubling([](values&, values&) {}), 0, {"PASS"}));
  BOOST_TEST(ends_with(check_doubling([](values&, values& y) { std::fill(y.end() - 24, y.end(), 7); }), 1,
                       {"only the tail", "last 24 elements"}));
  BOOST_TEST(
      ends_with(check_doubling([](values&, values& y) { std::fill_n(y.begin() + 100, 64, 0); }), 1, {"all zeros"}));
  BOOST_TEST(ends_with(check_doubling([](values&, values& y) { std::rotate(y.begin(), y.begin() + 16, y.end()); }), 1,
                       {"belongs at i + 16"}));
  const auto flush = [](values& x, values& y) {
    x[5] = 1e-40;
    y[5] = 0;
  };
  BOOST_TEST(ends_with(check_doubling(flush), 1, {"only subnormals", "--flush"}));
  BOOST_TEST(ends_with(check_doubling(flush, "--flush"), 0, {"flushed 1"}));
  const command_result scattered = check_doubling([](values&, values& y) { y[10] = y[2000] = 9; });
  BOOST_TEST((scattered.status == 1 && scattered.output.find("pattern") == std::string::npos));
}

BOOST_AUTO_TEST_CASE(each_standard_passes_and_fails_at_its_thresholds) {
  // The first `count` results, which lie in [2, 4), are off by this relative amount.
  const auto off = [&](std::size_t count, double relative, const std::string& options) {
    return check_doubling(
               [=](auto&, auto& y) {
                 std::for_each_n(y.begin(), count, [=](double& value) { value *= 1 + relative; });
               },
               options)
        .status;
  };
  BOOST_TEST(off(3000, 0.9 * 0x1p-10, "--standard mixed") == 0);
  BOOST_TEST(off(30, 2e-3, "--standard cann-mixed") == 0);
  BOOST_TEST(off(31, 2e-3, "--standard mixed") == 1);
  BOOST_TEST(off(1, 6e-3, "--standard mixed") == 1);
  BOOST_TEST(off(3000, 0.9 * 0x1p-13, "--standard mere-mare") == 0);
  BOOST_TEST(off(3000, 1.1 * 0x1p-13, "--standard mere-mare") == 1);
  BOOST_TEST(off(1, 9 * 0x1p-13, "--standard mere-mare") == 0);
  BOOST_TEST(off(1, 11 * 0x1p-13, "--standard mere-mare") == 1);
  BOOST_TEST(off(1, 0.9e-3, "--rtol 1e-3") == 0);
  BOOST_TEST(off(1, 1.1e-3, "--rtol 1e-3") == 1);
  BOOST_TEST(off(1, 1.1e-3, "--rtol 1e-3 --atol 1e-3") == 0);
  BOOST_TEST(off(1, 1e-4, "--standard mixed --max-ulp 100") == 1);

  off(3000, 1e-3, "");
  shell("cp y.bin other.bin");
  for (const auto& [level, limit] : {std::pair{"L0", 2.0}, {"L1", 1.5}, {"L2", 1.2}}) {
    BOOST_TEST(off(3000, 0.95e-3 * limit, fmt::format("--standard {} --baseline-dump other.bin", level)) == 0);
    BOOST_TEST(off(3000, 1.05e-3 * limit, fmt::format("--standard {} --baseline-dump other.bin", level)) == 1);
  }
  BOOST_TEST(off(0, 0, "--standard L1") == 2);
  BOOST_TEST(off(0, 0, "--standard L1 --baseline-dump y.bin") == 2);
  BOOST_TEST(off(0, 0, "--standard best") == 2);
  BOOST_TEST(off(0, 0, "--max-ulp nan") == 2);
}

BOOST_AUTO_TEST_CASE(three_ways) {
  const std::string x = " --input $DATA/gpu-dumps/x_f16.npy";
  const json exp = check_json("--op exp --arch 2201 --actual $DATA/gpu-dumps/torch_exp_f16.npy" + x);
  BOOST_TEST((exp["passed"] == true && exp["model"]["equal"] == 65534 && exp["model"]["within_uncertainty"] == 2 &&
              exp["model"]["beyond_uncertainty"] == 0));
  // That dump is correctly rounded, so it differs from the estimate wherever the estimate is misrounded.
  BOOST_TEST(check_json("--op rsqrt --arch 2201 --actual $DATA/gpu-dumps/torch_rsqrt_f16.npy" +
                        x)["model"]["beyond_uncertainty"] == 24716);

  BOOST_TEST(ends_with(shell("ulpgate eval --op rsqrt --arch 2201 --save y.npy" + x), 0));
  BOOST_TEST(ends_with(shell("ulpgate check --op rsqrt --actual y.npy" + x), 1, {"5.624176"}));
  BOOST_TEST(ends_with(shell("ulpgate check --op rsqrt --arch 2201 --actual y.npy" + x), 0,
                       {"65,536 equal the model", "that of the algorithm"}));
  BOOST_TEST(ends_with(shell("ulpgate check --op rsqrt --arch 3510 --actual y.npy" + x), 1, {"limit of 3"}));

  // The contract lets Lerp overflow, but only where the model does.
  write_values("large.bin", dtype::f32, {1, 1e20});
  write_values("nan.bin", dtype::f32, {1, NAN});
  BOOST_TEST(ends_with(
      shell("ulpgate check --op lerp --arch 2201 --dtype f32 --input large.bin large.bin large.bin --actual nan.bin"),
      1, {"does not share"}));
}

BOOST_AUTO_TEST_CASE(eval_writes_the_models_bits_and_spares_its_inputs) {
  write_npy("x.npy", dtype::f32, {2, 2}, {1, 3, -0.0, 4});
  write_npy("bound.npy", dtype::f32, {2}, {2, 3.5});
  for (const char* file : {"y.bin", "y.npy", "y.safetensors"}) {
    BOOST_TEST(ends_with(
        shell(fmt::format("ulpgate eval --op clamp_max --arch 2201 --input bound=bound.npy x=x.npy --save {}", file)),
        0));
    write_values("expected.tmp", dtype::f32, {1, 3, -0.0, 3.5});
    BOOST_TEST((open_tensor(path(file)).storage.bytes == read("expected.tmp")), file);
  }
  const std::string before = read("x.npy");
  BOOST_TEST(ends_with(shell("ln x.npy same.npy; ulpgate eval --op exp --arch 2201 --input x.npy --save same.npy"), 2,
                       {"would overwrite an input"}));
  BOOST_TEST(read("x.npy") == before);
}

BOOST_AUTO_TEST_CASE(a_capture_replaces_the_half_tables) {
  BOOST_TEST(ends_with(shell("ulpgate probe --out p && tail -c 131072 $DATA/gpu-dumps/x_f16.npy | cmp - p/x_f16.bin &&"
                             "ulpgate eval --op ln --arch 3510 --input p/x_f32.bin --save ln.bin"),
                       0));
  BOOST_TEST(ends_with(
      shell("G=$DATA/gpu-dumps; ulpgate probe --arch 2201 --save c.json --actual exp=$G/torch_exp_f16.npy "
            "rsqrt=$G/torch_rsqrt_f16.npy ln=ln.bin"),
      0, {"exp f16 on 2201: 65,534 equal the model, 2 lie within", "ln f32 on 2201: 65,282 equal the model"}));
  const json cells = json::parse(
      shell("ulpgate run --op exp,ln,rsqrt --dtype f16 --arch 2201,3002 --variant default --capture c.json --json")
          .output)["cells"];
  BOOST_TEST((cells[0]["evidence"] == "captured" && cells[0]["misrounded"] == 2 && cells[0]["worst_index"] == 9679));
  BOOST_TEST((cells[1]["evidence"] == "assumed" && cells[2]["evidence"] == "bounded"));
  BOOST_TEST((cells[4]["evidence"] == "captured" && cells[4]["misrounded"] == 0));
  BOOST_TEST(ends_with(shell("ulpgate gate ulpgate-report --partial --no-baseline"), 0));

  BOOST_TEST(ends_with(shell("ulpgate probe --arch 2201 --save d.json --actual ln=$DATA/gpu-dumps/torch_exp_f16.npy"),
                       2, {"not the results of ln"}));
  BOOST_TEST(ends_with(shell("ulpgate probe --arch 2201 --save ln.bin --actual ln=ln.bin"), 2, {"would overwrite"}));
  BOOST_TEST(ends_with(shell("ulpgate run --arch 3510 --capture c.json"), 2, {"capture of 2201"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
