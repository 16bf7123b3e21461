#include "validation/operator/toolchain/missing_api.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string.hpp>
#include <filesystem>
#include <fstream>
#include <map>
#include <regex>
#include <set>
#include <sstream>
#include <utility>

#include "validation/files/disk.h"

namespace ulpgate {
namespace {

constexpr std::size_t longest_line = 1000;

// The kind of a name that the compiler did not know, or null if it is more likely the author's own mistake.
const char* kind_of(const std::string& name, bool in_vendor_scope) {
  static const std::pair<const char*, std::regex> kinds[] = {
      {"the cube unit, which is not modelled",
       std::regex(
           R"(.*[Mm]atmul.*|.*MATMUL.*|Mmad.*|LoadData.*|Fixpipe.*|.*Cube.*|Conv[23]D.*|Nd2Nz.*|Nz2Nd.*|[ABC][12]|CO[12])")},
      {"not in the stand-in for the ACL runtime", std::regex(R"(acl[a-zA-Z]\w+|ACL(RT)?_\w+)")},
      {"SIMT, which is not modelled",
       std::regex(R"(.*[Ss]imt.*|threadIdx|blockDim|blockIdx|gridDim|dim3|LAUNCH_BOUND|__launch_bounds__|asc_.*)")},
      {"register-level code, which is not modelled",
       std::regex(R"(MicroAPI|Reg|RegTensor|MaskReg|.*VF_CALL|__VEC_SCOPE__|__simd_\w+|__local_mem__)")},
      {"raw intrinsics, which are not modelled",
       std::regex(
           R"(v(add|sub|mul|div|abs|exp|ln|sqrt|rsqrt|rec|max|min|and|or|not|sel|sh[lr]|relu|axpy|mla|madd|conv|cmp|c[gp]?(add|max|min)|brcb|gather|reduce|copy|transpose)\w*|vector_dup|copy_\w+_to_\w+|[sg]et_(\w*mask\w*|\w*_val|rsvd_cnt|para_base|ctrl|imm|atomic_\w+|block_\w+))")}};
  for (const auto& [kind, pattern] : kinds) {
    if (std::regex_match(name, pattern)) return kind;
  }
  static const std::regex vendor_style(R"([A-Z]+[a-z]\w*|OP[S_]\w+|ASCENDC_\w+|GET_TILING\w+)");
  // An author's own constants are in capitals too, so the vendor's are known by their families.
  static const std::regex vendor_constant(
      R"((ASC|AIPP|CFG|CONV2D|CTRL|DROPOUT_MODE|FIXPIPE|KFC|MRG_SORT|POWER|REDUCEV2|SET_DATA_EXP|TOTAL_L[01][ABC]?|TENSOR_(TENSOR|SCALAR)|ADDDEQRELU|KERNEL_TYPE|ONE_BLK|ONE_REPEAT|B(4|8|16|32|64)|INT[1-4]|FP(4|8|16|32)(E\dM\d)?|BF16)_\w+|)"
      R"(DEFAULT_\w+_(CONFIG|CFG)|\w+_DEFAULT_(CONFIG|CFG)|LOAD_([MK]|DILATION|FILTER|STRIDE)_\w+|(SRC|DST)_(BURST_LEN|GAP)_SIZE_\w+|)"
      R"((INVALID|MAX)_(TBUFID|TEVENTID|MUTEXID)|VECTOR_REG_WIDTH\w*|PIPE_[A-Z0-9]+|EVENT_ID\d|QUE_MAX_\w+|\w+_MODE_BIT|)"
      R"(BLOCK_COUT|BLOCK_STRIDE_POS_IN_SM|DUMP_MSG_HEAD_SIZE|L1_DUMP_UB_SIZE|MAX_SLICE_SIZE|ONE_PARAM_SIZE|PLD_BUFFER_SIZE|SINGLE_MSG_SIZE|VDEQ_TENSOR_SIZE)");
  return in_vendor_scope || std::regex_match(name, vendor_style) || std::regex_match(name, vendor_constant)
             ? "not in the modelled API"
             : nullptr;
}

}  // namespace

std::vector<std::string> vendor_headers() {
  std::vector<std::string> all;
  const auto add = [&](std::initializer_list<const char*> folders, const char* names) {
    for (const char* folder : folders) {
      std::istringstream words(names);
      for (std::string name; words >> name;) all.push_back(folder + name + ".h");
    }
  };
  add({""},
      "securec ascendc/host_api/tiling/template_argument utils/tiling/template_argument kernel_tpipe kernel_tensor "
      "kernel_common kernel_utils kernel_type kernel_log kernel_basic_intf kernel_vec_intf");
  add({"", "basic_api/"}, "kernel_operator_list_tensor_intf kernel_operator_intf");
  add({""}, "cpu_debug_launch utils/debug/asc_printf acl/acl_base acl/acl_rt");
  add({"register/"}, "op_def op_def_registry op_impl_registry tilingdata_base register");
  add({""}, "log/ops_log error/ops_error");
  add({"graph/"}, "types c_types tensor utils/type_utils");
  add({"exe_graph/runtime/"},
      "tiling_context infer_shape_context tiling_parse_context shape storage_shape runtime_attrs tensor");
  add({"platform/", "tiling/platform/"}, "platform_ascendc platform_info platform_infos_def soc_spec");
  add({"", "op_common/"}, "log/log");
  add({"", "op_host/", "op_common/op_host/"},
      "util/math_util util/platform_util util/shape_util util/fp16 util/bfloat16 tiling_base_util tiling_util "
      "infershape_elewise_util infershape_broadcast_util");
  return all;
}

void create_empty(const std::filesystem::path& directory, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const std::filesystem::path file = (directory / name).lexically_normal();
    if (std::filesystem::exists(file) || !file.string().starts_with(directory.string())) continue;
    prepare_directory(file.parent_path());
    const std::ofstream empty(file);
  }
}

std::optional<std::string> stand_in_for(const std::string& header) {
  static const std::regex for_kernels(R"((op_common/)?op_kernel/(math|platform)_util\.h)");
  static const std::regex others(
      R"((adv_api|basic_api|exe_graph|graph|impl/dav_\w+|lib|register|runtime|tiling)/[\w/]+\.h|kernel_\w+_intf\.h)");
  if (std::regex_match(header, for_kernels)) return "#include \"framework/base_math.h\"\n";
  return std::regex_match(header, others) ? std::optional<std::string>("") : std::nullopt;
}

std::string missing_header(const std::string& errors) {
  static const std::regex pattern(R"(fatal error: '?([^:'\n]+)(: No such file|' file not found))");
  std::smatch found;
  return std::regex_search(errors, found, pattern) ? found[1].str() : "";
}

std::string missing_api(const std::vector<std::string>& headers, const std::string& errors, const file_owners& owners) {
  // As GCC and Clang word them. The first group that matches is the name.
  static const std::regex unknown(
      R"('(?:\w+::)*(\w+)' (?:was not declared|has not been declared|is not a member of|does not name a|in namespace|is not a namespace)|(?:has no member named|no member named|undeclared identifier|unknown type name|no template named|no type named) '(\w+)')");
  static const std::regex other_form(R"(no matching (?:member )?function for call to '(?:[^(]*::)?([A-Z]\w+))");
  static const std::regex refusal(
      R"re((?:static assertion failed: |static_assert failed.* "|static assertion failed due.*': )(.*is not available.*?|not an element type.*?)"?$)re");
  static const std::regex vendor_scope(
      R"('(?:class |struct |const )*(?:AscendC|Ops|ge|gert|ops|platform_ascendc|fe)\b)");
  static const std::regex place(R"(^([^:]+):(\d+):\d+:)");

  std::map<std::string, std::vector<std::string>> lines;
  std::set<std::string> seen;
  std::string last_place;  // In the operator's files. An error within our headers is reported under it.
  bool has_innermost = false;
  const auto add = [&](const char* kind, const std::string& name) {
    if (kind != nullptr && seen.insert(name).second) lines[kind].push_back(fmt::format("{} ({})", name, last_place));
  };
  std::istringstream stream(errors);
  for (std::string line; std::getline(stream, line);) {
    line.resize(std::min(line.size(), longest_line));
    std::smatch found;
    has_innermost = has_innermost && !boost::contains(line, "In instantiation of");
    const bool is_users = std::regex_search(line, found, place) && owners.is_users(found[1].str());
    if (is_users && (boost::contains(line, "error: ") ||
                     (boost::contains(line, "required from") && !std::exchange(has_innermost, true)))) {
      last_place = std::filesystem::path(found[1].str()).filename().string() + ":" + found[2].str();
    }
    if (!boost::contains(line, "error: ")) continue;
    if (std::regex_search(line, found, refusal)) {
      add("refused for this type or architecture", found[1]);
    } else if (std::regex_search(line, found, unknown)) {
      const std::string name = found[1].matched ? found[1] : found[2];
      add(kind_of(name, std::regex_search(line.substr(0, line.find("did you mean")), vendor_scope)), name);
    } else if (std::regex_search(line, found, other_form) && boost::contains(line, "Tensor")) {
      add("not modelled with these arguments", found[1]);
    }
  }
  std::string text;
  if (!headers.empty())
    text = fmt::format("\n  headers that were not found; -I adds a directory: {}", fmt::join(headers, ", "));
  for (const auto& [kind, names] : lines) text += fmt::format("\n  {}: {}", kind, fmt::join(names, ", "));
  return text.empty() ? "" : "it uses what ulpgate lacks" + text;
}

}  // namespace ulpgate
