# `ulpgate kernel`, as a library for the program and the tests.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ulpgate_operator STATIC ${sources})
ulpgate_own_code(ulpgate_operator)
target_link_libraries(ulpgate_operator PUBLIC ulpgate_validation fmt::fmt
  PRIVATE Boost::headers nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS references/serve_reference.py)
file(READ references/serve_reference.py script)
file(CONFIGURE OUTPUT serve_reference.h CONTENT "constexpr const char* serve_reference = R\"python(@script@)python\";\n" @ONLY)
target_include_directories(ulpgate_operator PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(ulpgate_operator PRIVATE ULPGATE_HEADERS_FROM_BIN="../${ULPGATE_INCLUDE_DIR}"
  "ULPGATE_EIGEN_DIR=\"$<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>\"")

# The others never run once per result, and their templates are slow to optimise.
list(FILTER sources EXCLUDE REGEX
  "/(allowances|element_inputs|input_space|kernel_arguments|length_test|row_runner|tensor_data|unwritten).cpp$")
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
