# The judge, and the program.
file(GLOB sources CONFIGURE_DEPENDS check/*.cpp common/*.cpp criteria/*.cpp files/*.cpp gate/*.cpp observers/*.cpp report/*.cpp score/*.cpp
  score/shortcuts/*.cpp sweep/*.cpp
  tensors/*.cpp)
list(FILTER sources EXCLUDE REGEX "digest_kernel.cpp$")
add_library(ulpgate_validation STATIC ${sources})
add_library(ulpgate::validation ALIAS ulpgate_validation)
set_target_properties(ulpgate_validation PROPERTIES EXPORT_NAME validation)
ulpgate_own_code(ulpgate_validation)
target_include_directories(ulpgate_validation
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${ULPGATE_INCLUDE_DIR}/validation/include>
  PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_features(ulpgate_validation PUBLIC cxx_std_20)
target_link_libraries(ulpgate_validation PUBLIC ulpgate_ascendc
  PRIVATE ulpgate_reference fmt::fmt hwy::hwy pugixml::pugixml tomlplusplus::tomlplusplus PkgConfig::libzip Threads::Threads
  $<BUILD_INTERFACE:ulpgate_highway> $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
ulpgate_add_per_isa(ulpgate_validation sweep/digest_kernel.cpp PkgConfig::xxhash)
add_subdirectory(suite)
add_subdirectory(operator)

# Nothing in these runs once per result, and their templates are slow to optimise.
file(GLOB plumbing cli/*.cpp gate/*.cpp report/*.cpp files/results*.cpp files/cell_*.cpp files/safetensors.cpp
  check/capture.cpp check/check_report.cpp criteria/advice.cpp criteria/contract*.cpp criteria/criterion.cpp criteria/objections.cpp)
set_source_files_properties(${plumbing} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

foreach(part html css js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/page/page.${part})
  file(READ report/page/page.${part} text)
  string(APPEND page_sources "constexpr const char* page_${part} = R\"page(${text})page\";\n")
endforeach()
file(CONFIGURE OUTPUT page_sources.h CONTENT "@page_sources@" @ONLY)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(ulpgate ${cli_sources})
ulpgate_own_code(ulpgate)
target_link_libraries(ulpgate PRIVATE ulpgate_operator CLI11::CLI11 Boost::headers nlohmann_json::nlohmann_json)

# Users' kernels are loaded into the program, and call the model there.
set_target_properties(ulpgate PROPERTIES ENABLE_EXPORTS ON)
target_link_options(ulpgate PRIVATE LINKER:--whole-archive,$<TARGET_FILE:ulpgate_ascendc>,--no-whole-archive)

# The program finds the contract, the baseline and the headers relative to itself, in the build tree as when installed.
target_compile_definitions(ulpgate PRIVATE ULPGATE_DATA_FROM_BIN="../share/ulpgate")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share ${PROJECT_BINARY_DIR}/${ULPGATE_INCLUDE_DIR})
foreach(folder impl validation)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/${ULPGATE_INCLUDE_DIR}/${folder} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/reports ${PROJECT_BINARY_DIR}/share/ulpgate SYMBOLIC)

if(ULPGATE_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(ULPGATE_TESTS)
  add_subdirectory(tests)
endif()
