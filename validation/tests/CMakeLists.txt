find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS unit_test_framework)
pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET mpfr)

function(ulpgate_test_code target)
  ulpgate_own_code(${target})
  target_link_libraries(${target} PRIVATE ulpgate_validation Boost::unit_test_framework fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml)
  target_compile_definitions(${target} PRIVATE ULPGATE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    ULPGATE_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" ULPGATE_COMPILER="${CMAKE_CXX_COMPILER}")
  target_compile_options(${target} PRIVATE -O0)  # Building them takes longer than running them.
endfunction()

set(core_archs 2201)
set(memory_api_archs 2201)
set(vector_api_archs 2201 3510)
set(composite_archs 2002 2201 3510 5102)
set(vendor_rules_archs 2002 2201 3510)
set(pipes_archs 2201 3510)
set(schedules_archs 2201 3510)
set(between_cores_archs 2201)
set(masks_archs 1001 2201 3002 3003 3102 3510 5102)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set(per_arch between_cores core composite masks memory_api pipes schedules vector_api vendor_rules)
list(JOIN per_arch "|" per_arch_pattern)
list(FILTER sources EXCLUDE REGEX "/(${per_arch_pattern})_test.cpp$")
add_executable(ulpgate_tests ${sources})
ulpgate_test_code(ulpgate_tests)
target_link_libraries(ulpgate_tests PRIVATE ulpgate_operator PkgConfig::mpfr)
add_dependencies(ulpgate_tests ulpgate)

# A call through a pointer finds its line there.
set_source_files_properties(vendor_rules_test.cpp PROPERTIES COMPILE_OPTIONS -g1)

# One program holds them all, which also shows that the architectures' symbols stay apart.
foreach(name IN LISTS per_arch)
  foreach(arch IN LISTS ${name}_archs)
    add_library(${name}_test_${arch} OBJECT ${name}_test.cpp)
    ulpgate_test_code(${name}_test_${arch})
    target_compile_definitions(${name}_test_${arch} PRIVATE __NPU_ARCH__=${arch})
    target_link_libraries(ulpgate_tests PRIVATE ${name}_test_${arch})
  endforeach()
endforeach()

# Boost.Test runs a disabled case if its suite is named, so this one is excluded as well.
set(browser_case reports/a_reader_filters_opens_a_cell_and_follows_its_link)

# Every suite that is not named here runs under `others`.
set(suites lanes references scoring compiling commands dumps gating reports manual operator_directories toolchain
  verdicts criteria hazards shapes settings python programs)
foreach(suite IN LISTS suites)
  add_test(NAME ${suite} COMMAND ulpgate_tests --run_test=${suite} --run_test=!${browser_case})
  list(APPEND exclusions --run_test=!${suite})
endforeach()
add_test(NAME others COMMAND ulpgate_tests ${exclusions})

# This one shows that impl/ links by itself.
add_executable(framework_test standalone/framework_test.cpp)
ulpgate_own_code(framework_test)
target_link_libraries(framework_test PRIVATE ulpgate::ascendc Boost::unit_test_framework)
add_test(NAME framework COMMAND framework_test)

find_program(chromium chromium)
add_test(NAME browser COMMAND ulpgate_tests --run_test=${browser_case})
if(NOT chromium)
  set_tests_properties(browser PROPERTIES DISABLED TRUE)
endif()

find_program(clang NAMES clang++ clang++-14)
add_test(NAME operator_by_clang COMMAND ulpgate kernel ${PROJECT_SOURCE_DIR}/docs/examples/operators/silu
  --reference "x / (1 + exp(-x))" --dtype f16 --cache clang-cache --out clang-report)
set_tests_properties(operator_by_clang PROPERTIES ENVIRONMENT CXX=${clang})
if(NOT clang)
  set_tests_properties(operator_by_clang PROPERTIES DISABLED TRUE)
endif()

if(ULPGATE_FUZZERS)
  add_subdirectory(fuzz)
endif()
