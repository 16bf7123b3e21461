cmake_minimum_required(VERSION 3.22)
project(ulpgate VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Accuracy suite for the Ascend C vector API")

option(ULPGATE_TESTS "Build the tests and the documented examples" ${PROJECT_IS_TOP_LEVEL})
option(ULPGATE_BENCHMARKS "Build the benchmarks" OFF)
option(ULPGATE_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
include(GNUInstallDirs)
set(ULPGATE_INCLUDE_DIR ${CMAKE_INSTALL_INCLUDEDIR}/ulpgate-${PROJECT_VERSION_MAJOR})

find_package(Threads REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt 8 REQUIRED)
find_package(hwy 1.0 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(pugixml REQUIRED)
find_package(tomlplusplus 3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

function(ulpgate_own_code target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
    $<$<BOOL:${ULPGATE_WERROR}>:-Werror> -ffp-contract=off -fno-fast-math -fno-math-errno)
endfunction()

# Builds a source once per instruction set, for libraries without run-time dispatch. Each copy has its own namespace
# and its own Eigen, and is optimised in every build type so that it emits no inline function that others share.
function(ulpgate_add_per_isa target source library)
  set(isas baseline)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND isas avx2)
    set(avx2_flags -mavx2 -mfma)
    target_compile_definitions(${target} PRIVATE ULPGATE_HAS_AVX2)
  endif()
  foreach(isa IN LISTS isas)
    add_library(${target}_${isa} OBJECT ${source})
    ulpgate_own_code(${target}_${isa})
    target_link_libraries(${target}_${isa} PRIVATE ${library})
    target_compile_definitions(${target}_${isa} PRIVATE ULPGATE_ISA=${isa} Eigen=Eigen_${isa} EIGEN_FAST_MATH=0 NDEBUG)
    target_compile_options(${target}_${isa} PRIVATE -O3 -fno-trapping-math -fno-sanitize=all ${${isa}_flags})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${isa}>)
  endforeach()
endfunction()

# Only the Highway targets whose bits are tested: AVX2, SSE4, NEON and one lane.
add_library(ulpgate_highway INTERFACE)
target_compile_definitions(ulpgate_highway INTERFACE HWY_COMPILE_ALL_ATTAINABLE HWY_BROKEN_EMU128=1
  "HWY_DISABLED_TARGETS=~(HWY_AVX2|HWY_SSE4|HWY_NEON|HWY_SCALAR)")

add_subdirectory(impl)
add_subdirectory(reference)
add_subdirectory(validation)
