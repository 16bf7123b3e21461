// The known answers for Welford, Clamp, Trunc and Lerp, through the API. Compiled for 2002, 2201, 3510 and 5102.
#include <fstream>
#include <nlohmann/json.hpp>

#include "tiling/tiling_api.h"
#include "validation/suite/lerp_kernel.h"
#include "validation/sweep/random.h"
#include "validation/tests/kernel_support.h"

namespace ulpgate::test {
namespace {

using nlohmann::json;

template <class T>
T from_hex(const json& text) {
  const std::uint64_t bits =
      text == "nan" ? encode(dtype_of<T>(), NAN) : std::stoull(text.get<std::string>(), nullptr, 16);
  T value;
  std::memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

// From a list of bit patterns, or from the legend's formula.
template <class T>
LocalTensor<T> load(TPipe& pipe, const json& given, std::size_t length = 0) {
  length = given.is_array() ? given.size() : length;
  const LocalTensor<T> tensor = fresh<T>(pipe, length);
  for (std::int64_t at = 0; at < static_cast<std::int64_t>(length); ++at) {
    const auto part = [&](const char* name) { return given.at(name).get<std::int64_t>(); };
    tensor.SetValue(at, given.is_array()
                            ? from_hex<T>(given[at])
                            : static_cast<T>(static_cast<double>(at * part("mul") % part("mod") + part("add")) /
                                             static_cast<double>(part("div"))));
  }
  return tensor;
}

// A null stands for an element that is left unwritten.
template <class T>
void expect(const T* values, const json& expected) {
  constexpr dtype type = dtype_of<T>();
  for (std::size_t at = 0; at < expected.size(); ++at) {
    const std::uint64_t bits = bits_at(type, values, at);
    if (expected[at] == "nan") {
      BOOST_TEST(std::isnan(decode(type, bits).high));
    } else {
      BOOST_TEST(hex_of(type, bits).substr(2) ==
                 (expected[at].is_null() ? "7fd57fd5" : expected[at].get<std::string>()));
    }
  }
}

constexpr WelfordFinalizeConfig corrected{true};
constexpr WelfordUpdateConfig in_place{true};

template <class Para = WelfordFinalizePara>
void run_finalize(TPipe& pipe, const json& record) {
  const json& given = record["params"];
  const json& inputs = record["inputs"];
  Para para{given["rnLength"],
            given["abLength"],
            given["headCount"],
            given["headCountLength"],
            given["tailCount"],
            given["tailCountLength"],
            from_hex<float>(given["abRec"]),
            from_hex<float>(given["rRec"])};
  std::uint32_t largest = 0;
  std::uint32_t smallest = 0;
  GetWelfordFinalizeMaxMinTmpSize(ge::Shape({para.abLength}), 4, false, largest, smallest);
  const auto scratch = fresh<std::uint8_t>(pipe, given.value("tmpBytes", smallest));
  const auto means = load<float>(pipe, inputs["inputMean"], para.abLength);
  const auto variances = load<float>(pipe, inputs["inputVariance"], para.abLength);
  const auto mean = fresh<float>(pipe, 8);
  const auto variance = fresh<float>(pipe, 8);
  if (inputs.contains("counts")) {
    WelfordFinalize(mean, variance, means, variances, load<std::int32_t>(pipe, inputs["counts"], para.abLength),
                    scratch, para);
  } else if (!given.value("isCorrection", false)) {
    WelfordFinalize(mean, variance, means, variances, scratch, para);
  } else if constexpr (requires { para.rRecWithCorrection; }) {
    para.rRecWithCorrection = from_hex<float>(given["rRecWithCorrection"]);
    WelfordFinalize<false, corrected>(mean, variance, means, variances, para);
  }
  expect(mean.GetPhyAddr(), record["outputs"]["outputMean"]);
  expect(variance.GetPhyAddr(), record["outputs"]["outputVariance"]);
}

template <class T>
void run_update(TPipe& pipe, const json& record) {
  const json& given = record["params"];
  const json& inputs = record["inputs"];
  const auto mean = fresh<float>(pipe, given["abLength"]);
  const auto variance = fresh<float>(pipe, given["abLength"]);
  const auto means = load<float>(pipe, inputs["inputMean"]);
  const auto variances = load<float>(pipe, inputs["inputVariance"]);
  WelfordUpdate<T, float, false, in_place>(
      mean, variance, means, variances, load<T>(pipe, inputs["inputX"]),
      {given["rnLength"], given["abLength"], given["abComputeLength"], from_hex<float>(given["nRec"])});
  expect(mean.GetPhyAddr(), record["outputs"]["outputMean"]);
  expect(variance.GetPhyAddr(), record["outputs"]["outputVariance"]);
}

template <class T>
void run_elementwise_op(TPipe& pipe, const json& record) {
  const json& inputs = record["inputs"];
  const auto count = static_cast<std::uint32_t>(inputs["src"].size());
  const auto source = load<T>(pipe, inputs["src"]);
  const auto result = fresh<T>(pipe, count);
  const auto with_bound = [&](const json& bound, auto use) {
    bound.is_array() ? use(load<T>(pipe, bound)) : use(from_hex<T>(bound));
  };
  if constexpr (target.accepts(api::Trunc, dtype_of<T>())) {
    if (record["op"] == "Trunc") Trunc(result, source, count);
    if (record["op"] == "ClampMin") ClampMin(result, source, from_hex<T>(inputs["scalar"]), count);
    if (record["op"] == "ClampMax")
      ClampMax(result, source, fresh<std::uint8_t>(pipe, 64), from_hex<T>(inputs["scalar"]), count);
  }
  if constexpr (target.accepts(api::Clamp, dtype_of<T>())) {
    if (record["op"] == "Clamp") {
      with_bound(inputs["min"], [&](const auto& lower) {
        with_bound(inputs["max"], [&](const auto& upper) { Clamp(result, source, lower, upper, count); });
      });
    }
  }
  expect(result.GetPhyAddr(), record["outputs"]["dst"]);
}

template <class T, bool Fused>
global_buffer<T> lerp(const std::vector<T> (&inputs)[3], std::uint64_t cores, unsigned threads = 0) {
  const global_buffer<T> start(inputs[0]);
  const global_buffer<T> end(inputs[1]);
  const global_buffer<T> weight(inputs[2]);
  global_buffer<T> result(start.size());
  const lerp_tiling tiling = tile_lerp(start.size(), sizeof(T), cores, target.tiling_ub_bytes, Fused);
  launch(
      static_cast<std::int64_t>(tiling.cores),
      [&] { lerp_kernel<T, Fused>(start.address(), end.address(), weight.address(), result.address(), tiling).run(); },
      {.threads = threads});
  return result;
}

template <class T>
void run_typed(const json& record) {
  if (record["op"] == "Lerp") {
    if constexpr (!std::is_integral_v<T> && (target.has_bf16_cast || !std::is_same_v<T, bfloat16>)) {
      std::vector<T> inputs[3];
      std::vector<T>* next = inputs;
      for (const char* name : {"start", "end", "weight"})
        std::ranges::transform(record["inputs"][name], std::back_inserter(*next++), from_hex<T>);
      expect(lerp<T, target.is_regbase>(inputs, 40).data(), record["outputs"]["y"]);
    }
  } else if (record["op"] != "WelfordUpdate") {
    on_core([&](TPipe& pipe) { run_elementwise_op<T>(pipe, record); });
  } else if constexpr (target.accepts(api::WelfordUpdate, dtype_of<T>())) {
    on_core([&](TPipe& pipe) { run_update<T>(pipe, record); });
  }
}

void check_tiling(const json& record) {
  const json& given = record["params"];
  const lerp_tiling tiling =
      tile_lerp(given["length"], record["dtype"] == "float" ? 4 : 2, given["coreNum"], given["ubBytes"]);
  const json found{{"blockDim", tiling.cores},
                   {"ubPartDataNum", tiling.tile},
                   {"tailBlockNum", tiling.big_cores},
                   {"smallCoreDataNum", tiling.small.elements},
                   {"smallCoreLoopNum", tiling.small.tiles},
                   {"smallCoreTailDataNum", tiling.small.last_tile},
                   {"bigCoreDataNum", tiling.big.elements},
                   {"bigCoreLoopNum", tiling.big.tiles},
                   {"bigCoreTailDataNum", tiling.big.last_tile}};
  BOOST_TEST(found.dump() == record["outputs"].dump());
  BOOST_TEST(given["ubBytes"].get<std::uint32_t>() == target.tiling_ub_bytes);
}

}  // namespace

ULPGATE_ARCH_SUITE(composite)

#if __NPU_ARCH__ == 2201
BOOST_AUTO_TEST_CASE(known_answers_of_the_functions) {
  const auto try_record = []<class T>(const json& record, T /*type*/) {
    on_core([&](TPipe& pipe) {
      using word = std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint32_t>;
      const auto count = static_cast<int>(record["x"].size());
      const auto x =
          tabulated<word>(pipe, count, [&](int at) { return record["x"][at]; }).template ReinterpretCast<T>();
      const auto y = fresh<T>(pipe, count);
      const std::string function = record["function"];
      if (function == "Sin") Sin(y, x, count);
      if (function == "Cos") Cos(y, x, count);
      if (function == "Erf") Erf(y, x, count);
      if (function == "Gelu") Gelu(y, x, count);
      if (function == "GeluHighPrecision") Gelu<T, true>(y, x, count);
      BOOST_TEST(holds(y.template ReinterpretCast<word>(), count, [&](int at) { return record["y"][at]; }),
                 function << " of " << record["dtype"]);
    });
  };
  const json records = json::parse(std::ifstream(data_file("function-vectors.json")));
  BOOST_TEST(records.size() == 9U);
  for (const json& record : records) record["dtype"] == "f16" ? try_record(record, half()) : try_record(record, 0.0F);
}
#endif

BOOST_AUTO_TEST_CASE(every_known_answer) {
  int cases = 0;
  for (const json& record : json::parse(std::ifstream(data_file("composite-vectors.json")))) {
    const std::string op = record["op"];
    if (op == "legend" ||
        (record["arch"] != target.id && !(op.starts_with("Welford") && record["arch"] == target.stand_in)))
      continue;
    ++cases;
    BOOST_TEST_CONTEXT(op << " " << record["dtype"] << " " << record["name"]) {
      const std::map<std::string, void (*)(const json&)> by_type{{"float", run_typed<float>},
                                                                 {"half", run_typed<half>},
                                                                 {"bfloat16", run_typed<bfloat16>},
                                                                 {"int8", run_typed<std::int8_t>},
                                                                 {"uint64", run_typed<std::uint64_t>}};
      if (op == "WelfordFinalize") {
        on_core([&](TPipe& pipe) { run_finalize(pipe, record); });
      } else {
        (op == "LerpTiling" ? check_tiling : by_type.at(record["dtype"]))(record);
      }
    }
  }
  // 47 records, with those of Welford run twice.
  BOOST_TEST(cases == (target.id == 2201 ? 23 : target.id == 3510 ? 21 : target.id == 2002 ? 16 : 10));
}

BOOST_AUTO_TEST_CASE(lerp_does_not_depend_on_cores_threads_or_length) {
  random_stream random(30);
  for (const std::size_t length : {1, 7, 8, 9, 6136, 6137, 12273, 100003}) {
    std::vector<float> inputs[3];
    for (auto& values : inputs)
      std::generate_n(std::back_inserter(values), length, [&] { return static_cast<float>(random.bell()); });
    for (const auto& [cores, threads] : {std::pair{1U, 1U}, {8U, 3U}, {40U, 1U}}) {
      const global_buffer<float> plain = lerp<float, false>(inputs, cores, threads);
      std::size_t wrong = 0;
      for (std::size_t at = 0; at < length; ++at)
        wrong += plain[at] != inputs[2][at] * (inputs[1][at] - inputs[0][at]) + inputs[0][at] ? 1 : 0;
      if constexpr (target.is_regbase) {
        const global_buffer<float> fused = lerp<float, true>(inputs, cores, threads);
        for (std::size_t at = 0; at < length; ++at) {
          const float weight = inputs[2][at];
          wrong += fused[at] != std::fma(weight < 0.5F ? weight : weight - 1, inputs[1][at] - inputs[0][at],
                                         inputs[weight < 0.5F ? 0 : 1][at])
                       ? 1
                       : 0;
        }
      }
      BOOST_TEST(wrong == 0U, length << " elements on " << cores << " cores");
    }
  }
}

BOOST_AUTO_TEST_CASE(host_functions_size_the_buffers) {
  using sizes = std::pair<std::uint32_t, std::uint32_t>;
  const auto ask = [](auto function, const auto&... arguments) {
    sizes found;
    function(arguments..., found.first, found.second);
    return found;
  };
  BOOST_TEST((ask(GetTruncMaxMinTmpSize, ge::Shape({10, 100}), 2U, false) == sizes(4000, 512)));
  BOOST_TEST((ask(GetTruncMaxMinTmpSize, ge::Shape({8}), 4U, false) == sizes(256, 256)));
  BOOST_TEST((ask(GetTruncTmpBufferFactorSize, 2U) == sizes(2, 0)));
  BOOST_TEST((ask(GetClampMaxMinTmpSize, ge::Shape({100}), 2U, false) == sizes(128, 128)));
  BOOST_TEST((ask(GetClampMaxMinTmpSize, ge::Shape({100}), 4U, false) == sizes(100, 64)));
  BOOST_TEST((ask(GetClampTmpBufferFactorSize, 4U) == sizes(1, 0)));
  const bool newer = target.is_regbase;
  BOOST_TEST((ask(GetWelfordFinalizeMaxMinTmpSize, ge::Shape({64}), 4U, false) ==
              (newer ? sizes(768, 768) : sizes(1024, 1024))));
  BOOST_TEST((ask(GetWelfordFinalizeMaxMinTmpSize, ge::Shape({72}), 4U, false) ==
              (newer ? sizes(800, 800) : sizes(1088, 1024))));
  BOOST_TEST((ask(GetWelfordUpdateMaxMinTmpSize, ge::Shape({1, 80}), 2U, 4U, false, false) ==
              (newer ? sizes(0, 0) : sizes(1536, 768))));
  BOOST_TEST((ask(GetWelfordUpdateMaxMinTmpSize, ge::Shape({1, 64}), 4U, 4U, true, false) ==
              (newer ? sizes(0, 0) : sizes(256, 256))));
}

BOOST_AUTO_TEST_CASE(checks_of_the_high_level_functions) {
  const auto finalize = [](WelfordFinalizePara para, std::uint32_t scratch_bytes) {
    return fault_of([&](TPipe& pipe) {
      const auto inputs = filled<float>(pipe, 16, 1);
      WelfordFinalize(fresh<float>(pipe, 8), fresh<float>(pipe, 8), inputs, inputs[8],
                      fresh<std::uint8_t>(pipe, scratch_bytes), para);
    });
  };
  // The vendor's check rejects this documented rRec.
  BOOST_TEST(finalize({2, 8, 2, 4, 1, 4, 0.125F, 1.0F / 12}, 1024) == "");
  BOOST_TEST(mentions(finalize({2, 12, 2, 12, 0, 0, 0.125F, 0.1F}, 1024), {"WelfordFinalize", "multiple of 8"}));
  BOOST_TEST(mentions(finalize({2, 8, 2, 4, 1, 3, 0.125F, 0.1F}, 1024), {"add up to abLength"}));
  BOOST_TEST(mentions(finalize({2, 16, 2, 16, 0, 0, 0.0625F, 0.1F}, 1024), {"inputVariance is out of bounds"}));
  BOOST_TEST(finalize({2, 8, 2, 8, 0, 0, 0.125F, 0.0625F}, 512).empty() == target.is_regbase);

  BOOST_TEST(fault_of([](TPipe& pipe) {
               const auto x = filled<half>(pipe, 64, 1);
               Trunc(x, x);
             }) == "");
  BOOST_TEST(mentions(fault_of([](TPipe& pipe) {
                        const auto x = fresh<float>(pipe, 64);
                        Trunc(x[8], x, 32);
                      }),
                      {"Trunc", "overlap"}));
  BOOST_TEST(mentions(fault_of([](TPipe& pipe) {
                        const auto x = fresh<float>(pipe, 64);
                        ClampMax(x[8], x, 1.0F, 32);
                      }),
                      {"ClampMax", "overlap"}));
  BOOST_TEST(mentions(fault_of([](TPipe& pipe) {
                        const auto x = fresh<float>(pipe, target.ub_bytes / 4);
                        ClampMin(x, x[64], 1.0F, 32);
                      }),
                      {"ClampMin", "exhausted"}));
  BOOST_TEST(mentions(fault_of([](TPipe& pipe) {
                        const auto x = fresh<float>(pipe, 64);
                        WelfordUpdate(x, x[24], x[8], x[24], x[48], {1, 16, 16, 1});
                      }),
                      {"WelfordUpdate", "outputMean and inputMean overlap in part"}));
}

BOOST_AUTO_TEST_CASE(update_reuses_its_source_on_the_older_generation) {
  on_core([](TPipe& pipe) {
    const auto x = filled<float>(pipe, 8, 5);
    const auto state = filled<float>(pipe, 32, 2);
    WelfordUpdate<float, float, true>(state, state[8], state[16], state[24], x, {1, 8, 4, 0.5F});
    BOOST_TEST((state(0) == 3.5F && state(8) == 6.5F && state(4) == 2));
    BOOST_TEST((x(0) == (target.is_regbase ? 5.0F : 3.0F) && x(4) == 5));
  });
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
