// `ulpgate kernel` on the manual's operators, and on copies of them with planted faults.
#include <fmt/format.h>

#include <cmath>

#include "validation/report/text.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

constexpr const char* silu = "silu --reference 'x / (1 + exp(-x))' --arch 2201 ";
constexpr const char* add_scaled =
    "add_scaled --reference 'x + alpha * y' --scale 'abs(x) + abs(alpha * y)' --dtype f32 ";
constexpr const char* rms_norm = "rms_norm --reference rms_norm/reference.cpp ";

struct operators : scratch_directory {
  operators() { shell("cp -r " + shell_word(ULPGATE_SOURCE_DIR) + "/docs/examples/operators/* ."); }

  command_result kernel(const char* op, const std::string& options = "") const {
    return shell(std::string("ulpgate kernel ") + op + options);
  }

  // Returns the place as a report gives it.
  std::string plant(const std::string& file, const std::string& right, const std::string& wrong) const {
    std::string text = read(file);
    const std::size_t at = text.find(right);
    BOOST_REQUIRE(at != std::string::npos);
    write(file, text.replace(at, right.size(), wrong));
    return fmt::format("{}:{}", std::filesystem::path(file).filename().string(),
                       1 + std::count(text.data(), text.data() + at, '\n'));
  }
  std::string plant_in_silu(const std::string& right, const std::string& wrong) const {
    return plant("silu/op_kernel/silu.cpp", right, wrong);
  }

  std::vector<cell> cells() const { return read_results(path("ulpgate-report")).cells; }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(operator_directories, operators)

BOOST_AUTO_TEST_CASE(the_newer_style_gets_every_input_and_leaves_its_directory_alone) {
  const std::string before = shell("ls -lR --full-time silu").output;
  BOOST_TEST(ends_with(kernel(silu, "--dtype f16,f32 --range -80,80"), 0, {"device estimate", "PASS"}));
  const std::vector<cell> measured = cells();
  BOOST_REQUIRE(measured.size() == 2);
  // Both signs of the halves from 0 to 80, which is 0x5500.
  BOOST_TEST((measured[0].exhaustive && measured[0].measured.count == 2 * 0x5501ULL &&
              measured[0].measured.max_ulp() < 0.501));
  const operator_record& record = measured[1].record.value();
  BOOST_TEST(
      (record.keys_run == std::set<std::uint64_t>{0, 1} && record.keys_never_run.empty() && record.most_blocks > 40));
  BOOST_TEST((measured[1].measured.max_ulp() < 3 && record.spread.value()[0] > measured[1].measured.max_ulp()));
  BOOST_TEST(mentions(read("ulpgate-report/2201.md"), {"device estimate"}));
  BOOST_TEST(ends_with(shell("cd silu && ulpgate kernel . --reference x --dtype f16 --arch 2201"), 1, {"FAIL"}));
  BOOST_TEST(shell("ls -lR --full-time silu").output == before);
}

BOOST_AUTO_TEST_CASE(the_older_style_with_attributes_keys_and_padding) {
  BOOST_TEST(ends_with(kernel(add_scaled, "--max-ulp 0.5"), 0,
                       {"1 tiling key never ran: 2", "writes past the end of a global tensor"}));
  BOOST_TEST(!cells()[0].record.value().spread);
  BOOST_TEST(ends_with(kernel(add_scaled, "--attr alpha=0.3 --max-ulp 0.5 --range -9,9"), 1,
                       {"alpha=0.3", "exceeds the limit of 0.5", "never ran: 1"}));
  BOOST_TEST(ends_with(kernel(add_scaled, "--attr alpha=0.3 --max-ulp 1.5 --range -9,9"), 0, {"1.5 ULP of the scale"}));
}

BOOST_AUTO_TEST_CASE(files_go_in_and_come_out) {
  write_values("x.bin", dtype::f32, {1, 2, 3});
  write_values("y.bin", dtype::f32, {10, 20, 30});
  write_values("z.bin", dtype::f32, {21, 42, 63});
  const std::string files = "add_scaled --dtype f32 --input x.bin --input y=y.bin --attr alpha=";
  BOOST_TEST(ends_with(kernel("", files + "2 --save saved.bin"), 0, {"Nothing was scored"}));
  BOOST_TEST(read("saved.bin") == read("z.bin"));
  BOOST_TEST(ends_with(kernel("", files + "2 --golden z.bin --max-ulp 0"), 0));
  BOOST_TEST(ends_with(kernel("", files + "3 --golden z.bin"), 1, {"at index 2", "gives 93"}));
}

BOOST_AUTO_TEST_CASE(an_operator_without_outputs_works_in_place) {
  plant("add_scaled/op_host/add_scaled.cpp", "Output(", "// Output(");
  plant("add_scaled/op_kernel/add_scaled.cpp", "GM_ADDR z, GM_ADDR /*", "GM_ADDR /*");
  plant("add_scaled/op_kernel/add_scaled.cpp", "GET_TILING_DATA",
        "GM_ADDR z = x; ASSERT(never compiled) GET_TILING_DATA");
  BOOST_TEST(ends_with(kernel(add_scaled, "--max-ulp 0.5"), 0));
}

BOOST_AUTO_TEST_CASE(a_reduction_across_cores) {
  BOOST_TEST(ends_with(kernel(rms_norm, "--cores 1,7,40 --max-ulp 32"), 0,
                       {"atomics were applied in the order of the blocks"}));
  BOOST_TEST(cells()[0].record.value().most_blocks == 40);
  plant("rms_norm/op_kernel/rms_norm.cpp", "SyncAll();  // Every", "// Every");
  BOOST_TEST(ends_with(kernel(rms_norm), 3, {"core_race", "updates atomically"}));
}

BOOST_AUTO_TEST_CASE(a_barrier_that_one_core_skips) {
  const std::string place =
      plant("rms_norm/op_kernel/rms_norm.cpp", "SyncAll();  // Every", "if (GetBlockIdx() != 3) SyncAll();  // Every");
  BOOST_TEST(ends_with(kernel(rms_norm), 3, {place, "SyncAll", "block 3"}));
}

BOOST_AUTO_TEST_CASE(a_tail_that_is_dropped) {
  plant_in_silu("at < end; at += tiling.tile", "at + 8 <= end; at += tiling.tile");
  BOOST_TEST(ends_with(kernel(silu, "--dtype f16"), 1,
                       {"1 of 1 element in y was never written, from index 0, with --shape 1 "}));
}

BOOST_AUTO_TEST_CASE(a_tail_that_is_stale) {
  plant_in_silu("Compute(wide, wide, count);", "Compute(wide, wide, count / 8 * 8);");
  BOOST_TEST(ends_with(kernel(silu, "--dtype f16"), 1,
                       {"differed from what the same inputs gave at another place", "at index 0 with --shape 1 "}));
}

// Each error is below the standard's cap, and they are far fewer than 1% of all results.
BOOST_AUTO_TEST_CASE(a_slightly_wrong_short_launch_does_not_hide_among_long_ones) {
  plant_in_silu("Div(y, x, divisor, count);", "Div(y, x, divisor, count); if (count == 1) Adds(y, y, 0.005F, 1);");
  BOOST_TEST(
      ends_with(kernel(silu, "--dtype f32 --range -1,1"), 1, {"outside the tolerance", "at index 0 with --shape 1 "}));
  plant("rms_norm/op_kernel/rms_norm.cpp", "Store(y_[at]",
        "if (tiling.length == 63) Adds(values, values, 0.005F, count); Store(y_[at]");
  BOOST_TEST(ends_with(kernel(rms_norm), 1, {"of 63 outside the tolerance", "with --shape 63 "}));
}

BOOST_AUTO_TEST_CASE(overflows_of_a_local_and_of_a_global_buffer) {
  const std::string original = read("silu/op_kernel/silu.cpp");
  plant_in_silu("divisor_, tiling.tile * sizeof(float)", "divisor_, tiling.tile * sizeof(T)");
  BOOST_TEST(ends_with(kernel(silu, "--dtype f16"), 3,
                       {plant_in_silu("Muls(", "Muls("), "Muls: dst is out of bounds", "(block 0,"}));
  write("silu/op_kernel/silu.cpp", original);
  plant_in_silu("min(first + tiling.perCore, tiling.length)", "first + tiling.perCore");
  BOOST_TEST(ends_with(kernel(silu, "--dtype f16"), 3,
                       {plant_in_silu("DataCopyPad(x,", "DataCopyPad(x,"), "src is out of bounds"}));
  BOOST_TEST(ends_with(shell("ulpgate gate ulpgate-report --partial"), 1, {"src is out of bounds"}));
}

BOOST_AUTO_TEST_CASE(a_crash_and_a_hang) {
  const std::string place =
      plant_in_silu("const uint64_t first =",
                    "if (GetBlockIdx() == 2) *static_cast<volatile int*>(nullptr) = 1; const uint64_t first =");
  BOOST_TEST(ends_with(kernel(silu, "--dtype f16"), 3, {place, "the kernel crashed", "(block 2)"}));
  plant_in_silu("*static_cast<volatile int*>(nullptr) = 1", "for (volatile int spin = 1; spin;)");
  BOOST_TEST(ends_with(kernel(silu, "--dtype f16 --timeout 0.2"), 3, {place, "the kernel hangs", "(block 2)"}));
}

BOOST_AUTO_TEST_CASE(missing_api_is_listed_together_and_a_mistake_is_not_among_it) {
  const std::string original = read("silu/op_kernel/silu.cpp");
  plant_in_silu(
      "Exp(divisor, divisor, count);",
      "AscendC::Digamma(y, x, count); AscendC::Mmad(y); AscendC::MicroAPI::MaskReg m; Simt::VF_CALL(); vadd(1);");
  BOOST_TEST(ends_with(kernel(silu, "--dtype f16"), 4,
                       {"Digamma (silu.cpp:", "the cube unit", "register-level code", "SIMT", "raw intrinsics"}));
  write("silu/op_kernel/silu.cpp", original);
  BOOST_TEST(ends_with(kernel("silu --reference x --dtype f16 --arch 2002"), 4,
                       {"DataCopyPad of half is not available on architecture 2002"}));
  const std::string place = plant_in_silu("1.0F, count", "1.0F, cuont");
  BOOST_TEST(ends_with(kernel(silu, "--dtype f16"), 2, {place, "cuont"}));
}

BOOST_AUTO_TEST_CASE(a_kernel_is_never_scored_on_the_hosts_c_library) {
  const std::string original = read("silu/op_kernel/silu.cpp");
  const auto with = [&](const std::string& statement, const char* prefix) {
    write("silu/op_kernel/silu.cpp", prefix + original);
    return plant_in_silu("Exp(divisor, divisor, count);", "Exp(divisor, divisor, count); " + statement);
  };
  const std::string place = with("volatile float e = expf(count);", "#include <cmath>\n");
  BOOST_TEST(ends_with(kernel(silu, "--dtype f16"), 4, {place, "expf is not modelled"}));
  with("volatile float e = std::pow(0.5F, float(count));", "#include <cmath>\n");
  BOOST_TEST(ends_with(kernel(silu, "--dtype f16"), 4, {"powf is not modelled"}));
  with("volatile float e = count < 0 ? tanhf(count) : sqrtf(count);", "#include <cmath>\n");
  BOOST_TEST(ends_with(kernel(silu, "--dtype f16"), 0));
  with("volatile float e = expf(count);", "float expf(float x) { return 1 + x; }\n");
  BOOST_TEST(ends_with(kernel(silu, "--dtype f16"), 0));
}

BOOST_AUTO_TEST_CASE(what_real_operators_do_and_a_device_forgives) {
  plant_in_silu("using namespace AscendC;",
                "#include \"silu_tiling.h\"\n#include \"adv_api/math/asin.h\"\n#if ORIG_DTYPE_X == DT_HIFLOAT8 || OWN "
                "!= 7\n#error\n#endif\nusing complex64 = uint64_t;\nusing namespace AscendC;");
  plant("silu/op_kernel/silu_tiling.h", "struct SiluTilingData {",
        "#ifndef ONCE\n#define ONCE\nstruct SiluTilingData {");
  plant("silu/op_kernel/silu_tiling.h", "};", "};\n#endif");
  plant("silu/op_kernel/silu_tiling.h", "#pragma once", "");
  plant_in_silu("GetBlockIdx() *", "(likely(block_num > 0) ? block_idx : ONE_BLK_FLOAT_NUM) *");
  plant("silu/op_host/silu.cpp", "AICore()",
        "SetInferShape([](gert::InferShapeContext*) { return ge::GRAPH_SUCCESS; }).AICore()");
  plant_in_silu(
      "Exp(divisor,",
      "if (count < 0) Exp(y.template ReinterpretCast<int>(), x.template ReinterpretCast<int>(), count);\nExp(divisor,");
  BOOST_TEST(ends_with(kernel(silu, "--dtype f32 -D OWN=7"), 0));
  const std::string place = plant_in_silu("const uint64_t first =",
                                          "TBuf<> unused; pipe_.InitBuffer(unused, 1 << 20); const uint64_t first =");
  BOOST_TEST(ends_with(kernel(silu, "--dtype f32 -D OWN=7"), 3, {place, "the unified buffer is exhausted", "97,562"}));
}

BOOST_AUTO_TEST_CASE(two_operators_share_a_contract_and_a_baseline) {
  write("own.toml",
        "[[limit]]\nop = 'silu'\nmax_ulp = 0.501\nreason = 'One cast.'\n[[limit]]\nop = 'rms_norm'\nmax_ulp = "
        "32\nreason = 'A sum.'\n");
  const std::string limits = " --contract own.toml --baseline own.json";
  const std::string half_silu = "--dtype f16 --contract own.toml ";
  BOOST_TEST(ends_with(kernel(silu, half_silu), 0, {"within the contract"}));
  BOOST_TEST(ends_with(shell("ulpgate accept ulpgate-report"), 2, {"--baseline"}));
  BOOST_TEST(ends_with(shell("ulpgate gate ulpgate-report --partial"), 1, {"--contract"}));
  BOOST_TEST(ends_with(shell("ulpgate accept ulpgate-report" + limits), 0));
  BOOST_TEST(ends_with(kernel(rms_norm), 0));
  BOOST_TEST(ends_with(shell("ulpgate gate ulpgate-report" + limits), 1, {"the baseline has no quick-depth entry"}));
  BOOST_TEST(ends_with(shell("ulpgate accept ulpgate-report" + limits + " && ulpgate gate ulpgate-report" + limits), 0,
                       {"equal to the baseline"}));
  BOOST_TEST(ends_with(kernel(silu, half_silu + "--baseline own.json"), 0, {"equal to the baseline"}));
  plant_in_silu("CAST_RINT", "CAST_TRUNC");
  BOOST_TEST(
      ends_with(kernel(silu, half_silu + "--baseline own.json"), 1,
                {"exceeds the limit of 0.501", "changed against the baseline", "reproduce: ulpgate kernel silu"}));
}

BOOST_AUTO_TEST_CASE(bad_usage_names_its_cause) {
  const std::pair<const char*, const char*> cases[] = {
      {"silu/op_host --reference x", "has no op_host/"},
      {"silu", "give a --reference"},
      {"silu --reference x --dtype i8", "the operator has: silu f16 on 2201"},
      {"add_scaled --reference x+w --dtype f32", "unknown name 'w'"},
      {"add_scaled --reference x --attr beta=1", "the operator's names: alpha"},
      {"add_scaled --reference x --dtype f32 --range 2,1", "LOW at most HIGH"},
      {"add_scaled --reference x --dtype f32 --shape 100000x200000", "the limit is"},
      {"rms_norm --reference lost.cpp", "no such file"}};
  for (const auto& [arguments, cause] : cases) BOOST_TEST(ends_with(kernel(arguments), 2, {cause}));
}

BOOST_AUTO_TEST_CASE(the_manual_lists_the_api_that_the_program_does) {
  const std::string page = shell("cat " + shell_word(ULPGATE_SOURCE_DIR) + "/docs/api.md").output;
  BOOST_TEST(mentions(page, {"$ ulpgate list --api\n" + shell("ulpgate list --api").output + "```"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
