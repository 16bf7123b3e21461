// Reading an operator's setting of automatic synchronisation from its build files.
#include "validation/operator/layouts/auto_sync.h"

#include "validation/files/names.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

constexpr const char* own_list = "math/my_op/op_kernel/CMakeLists.txt";
constexpr const char* configuration = "scripts/kernel/binary_config/ascendc_config.json";

struct project : scratch_directory {
  project() {
    put("CMakeLists.txt", "project(operators)\n");
    put(own_list, "");
    options.directory = path("math/my_op");
  }

  void put(const std::string& name, const std::string& contents) const {
    std::filesystem::create_directories(path(name).parent_path());
    write(name, contents);
  }

  auto_sync_setting setting(const std::string& chip = "ascend910b") const {
    ops::OpDef definition("MyOp");
    definition.cores.AddConfig(chip.c_str());
    return auto_sync_of(
        {.arch = &architecture_named(chip), .definition = &definition, .config = definition.cores.configs.data()},
        options);
  }

  std::string state(const std::string& chip = "ascend910b") const {
    const auto_sync_setting found = setting(chip);
    return found.is_on ? "on" : found.is_certain ? "off" : "perhaps off";
  }

  std::string state_with(const std::string& list, const std::string& chip = "ascend910b") const {
    put(own_list, list);
    return state(chip);
  }

  operator_options options;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(automatic_synchronisation, project)

BOOST_AUTO_TEST_CASE(it_is_on_by_default_and_the_option_overrides_the_files) {
  BOOST_TEST((setting().is_on && setting().is_certain));
  BOOST_TEST(setting().source == "the default");
  BOOST_TEST(state_with("\nadd_ops_compile_options(ALL OPTIONS -g\n  --cce-auto-sync=off)") == "off");
  BOOST_TEST(setting().source == "math/my_op/op_kernel/CMakeLists.txt:3");
  BOOST_TEST(options.command_for({}).find("--auto-sync") == std::string::npos);

  options.auto_sync = true;
  BOOST_TEST(state_with("not CMake (") == "on");
  BOOST_TEST(setting().source == "--auto-sync");
  BOOST_TEST(mentions(options.command_for({}), {" --auto-sync on "}));
  BOOST_TEST(options.deciding().empty());
  BOOST_TEST(ends_with(shell("ulpgate kernel . --auto-sync maybe"), 2, {"--auto-sync", "on,off"}));
}

BOOST_AUTO_TEST_CASE(every_way_to_write_the_option_counts) {
  for (const char* list : {
           "add_ops_compile_options(MyOp OPTIONS --cce-auto-sync=off)",
           "add_ops_compile_options(OP_NAME MyOp OPTIONS --cce-auto-sync=off -Werror)",
           "npu_op_kernel_options(kernels MyOp COMPUTE_UNIT Ascend910B1 OPTIONS --cce-auto-sync=off)",
           "ascendc_compile_options(kernels PRIVATE \"-O2 --cce-auto-sync=off\")",
           "target_compile_options(k PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--cce-auto-sync=off>)",
           "add_compile_options(-mllvm -cce-auto-sync=false)",
           "add_compile_options(-DA=\"#)\" [=[--cce-auto-sync=off]=])",
           "\xef\xbb\xbf# It's \"off.\r\nADD_COMPILE_OPTIONS (\r\n  --cce-auto-sync=off\r\n)\r\n",
           "set(FLAGS -g)\nlist(APPEND FLAGS --cce-auto-sync=off)\nadd_ops_compile_options(ALL OPTIONS ${FLAGS})",
           "set(SYNC off)\nadd_compile_options(--cce-auto-sync=${SYNC})",
           "set(CMAKE_ASC_FLAGS \"${CMAKE_ASC_FLAGS} --cce-auto-sync=off\")",
           "add_compile_options(--cce-auto-sync --cce-auto-sync=off)",
           "add_kernel_sources(OPTIONS \"--cce-auto-sync=off\")",
           "add_kernel_sources(KERNEL_SRC a.cpp AUTO_SYNC \"FALSE\")",
       })
    BOOST_TEST(state_with(list) == "off", list);
}

BOOST_AUTO_TEST_CASE(what_does_not_reach_this_kernel_does_not_count) {
  for (const char* list : {
           "# add_compile_options(--cce-auto-sync=off)",
           "add_compile_options(-g # --cce-auto-sync=off\n)",
           "#[==[ ]]\nadd_compile_options(--cce-auto-sync=off)\n]==]",
           "message(STATUS \"try --cce-auto-sync=off\")",
           "set(UNUSED --cce-auto-sync=off)",
           "set(F --cce-auto-sync=off)\nlist(REMOVE_ITEM F --cce-auto-sync=off)\nadd_compile_options(${F})",
           "function(unused)\nadd_compile_options(--cce-auto-sync=off)\nendfunction()",
           "add_compile_options(--cce-auto-sync-log=off)",
           "add_compile_options(--cce-auto-sync=off --cce-auto-sync=on)",
           "add_ops_compile_options(MyOpGrad OPTIONS --cce-auto-sync=off)",
           "add_ops_compile_options(OP_NAME Other OPTIONS --cce-auto-sync=off)",
           "npu_op_kernel_options(kernels ALL COMPUTE_UNIT ascend310p OPTIONS --cce-auto-sync=off)",
           ("add_ops_compile_options(MyOp OPTIONS --cce-auto-sync=on)\n"
            "add_ops_compile_options(ALL OPTIONS --cce-auto-sync=off)"),
           "add_kernel_sources(AUTO_SYNC true)",
           "add_kernel_sources(COMPUTE_UNITS ascend950 ascend910_93 AUTO_SYNC false)",
       })
    BOOST_TEST(state_with(list) == "on", list);
  BOOST_TEST(state("ascend950") == "off");
  BOOST_TEST(state("ascend910_93") == "off");
}

BOOST_AUTO_TEST_CASE(a_condition_that_the_files_leave_open_makes_it_uncertain) {
  const auto under = [&](const std::string& start, const std::string& chip = "ascend910b") {
    return state_with(start + "\nadd_compile_options(--cce-auto-sync=off)\nendif()", chip);
  };
  BOOST_TEST(under("if(FALSE)") == "on");
  BOOST_TEST(under("if(0)\nelse()") == "off");
  BOOST_TEST(under("if(BY_HAND)") == "perhaps off");
  BOOST_TEST(under("option(BY_HAND \"No flags are added\" OFF)\nif(BY_HAND)") == "on");
  BOOST_TEST(under("if(BY_HAND AND (NOT TRUE))") == "on");
  BOOST_TEST(under("if(NOT NEED_COMPILE_OPS OR \"my_op\" IN_LIST NEED_COMPILE_OPS)") == "off");
  const std::string for_one_chip = "if(\"${ASCEND_COMPUTE_UNIT}\" STREQUAL \"ascend950\")";
  BOOST_TEST(under(for_one_chip) == "on");
  BOOST_TEST(under(for_one_chip, "ascend950") == "off");
  BOOST_TEST(under(for_one_chip + "\nelseif(TRUE)", "ascend950") == "on");
  BOOST_TEST(state_with("set(F --cce-auto-sync=off)\nif(A)\nset(F -g)\nendif()\nadd_compile_options(${F})") ==
             "perhaps off");
  BOOST_TEST(state_with("set(F --cce-auto-sync=off)\nif(A)\nset(F ${F} -g)\nendif()\nadd_compile_options(${F})") ==
             "off");
}

BOOST_AUTO_TEST_CASE(the_project_above_counts_and_its_other_directories_do_not) {
  const std::string off = "add_compile_options(--cce-auto-sync=off)\n";
  put("math/other/CMakeLists.txt", off);
  put("math/my_op/tests/CMakeLists.txt", off);
  BOOST_TEST(state() == "on");
  put("math/CMakeLists.txt", "target_compile_options(some PRIVATE --cce-auto-sync=off)");
  BOOST_TEST(state() == "perhaps off");
  put("math/CMakeLists.txt", "include(${CMAKE_SOURCE_DIR}/cmake/flags.cmake)");
  put("cmake/flags.cmake", "include(${CMAKE_CURRENT_LIST_DIR}/flags.cmake)\n" + off);
  BOOST_TEST(state() == "off");
  BOOST_TEST(setting().source == "cmake/flags.cmake:2");
  put("math/my_op/CMakeLists.txt", "project(alone)");
  BOOST_TEST(state() == "on");
}

BOOST_AUTO_TEST_CASE(the_repositorys_configuration_goes_by_type_and_chip) {
  put(configuration,
      "\xef\xbb\xbf[\r\n"
      R"({"name": "MyOpGrad", "compute_units": ["ascend310p"], "auto_sync": false},
         {"name": "MyOp", "compute_units": ["ascend910b"], "auto_sync": false},
         {"name": "MyOp", "compute_units": ["ascend950", "mc62"], "auto_sync": {"ascend950": false, "mc62": true}}])");
  BOOST_TEST(state() == "off");
  BOOST_TEST(setting().source == std::string(configuration) + ":3");
  BOOST_TEST(state("ascend950") == "off");
  BOOST_TEST(setting("ascend950").source == std::string(configuration) + ":4");
  for (const char* chip : {"mc62", "ascend310p", "ascend910_93"}) BOOST_TEST(state(chip) == "on", chip);
  // The vendor's build passes on only a false.
  BOOST_TEST(state_with("add_kernel_sources(AUTO_SYNC true)") == "off");
  BOOST_TEST(state_with("add_kernel_sources(OPTIONS --cce-auto-sync=on)") == "on");

  options.directory = path("experimental/math/my_op");
  put("experimental/math/my_op/CMakeLists.txt", "");
  BOOST_TEST(state() == "perhaps off");
  put("experimental/math/my_op/CMakeLists.txt", "add_kernel_sources(AUTO_SYNC false)");
  BOOST_TEST(state() == "off");
}

BOOST_AUTO_TEST_CASE(a_file_that_cannot_be_parsed_is_named) {
  const auto error_with = [&](const char* name, const char* contents) {
    put(name, contents);
    return failure_of([&] { setting(); });
  };
  BOOST_TEST(mentions(error_with(own_list, "\nset(A \"b)\n"), {"CMakeLists.txt:2: this quote", "--auto-sync"}));
  BOOST_TEST(mentions(error_with(own_list, "set(A\n"), {"CMakeLists.txt:1: this command is never closed"}));
  BOOST_TEST(mentions(error_with(own_list, "#[[\n"), {"this bracket is never closed"}));
  BOOST_TEST(mentions(error_with(configuration, "[{"), {"ascendc_config.json", "not valid JSON"}));
  BOOST_TEST(mentions(error_with(configuration, "{}"), {"must be a list"}));
  BOOST_TEST(mentions(error_with(configuration, R"([{"name": "MyOp", "auto_sync": {"ascend910b": "no"}}])"),
                      {"'auto_sync' of MyOp must be true or false"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
