# The mathematics. This library depends on neither impl/ nor validation/.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "array_kernels.cpp$")
add_library(ulpgate_reference STATIC ${sources})
set_target_properties(ulpgate_reference PROPERTIES EXPORT_NAME reference)
ulpgate_own_code(ulpgate_reference)
target_link_libraries(ulpgate_reference PRIVATE fmt::fmt $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:Eigen3::Eigen>)

# GCC 14 sees an impossible subscript in Boost's reduction of an angle.
set_source_files_properties(interval/enclose_long.cpp interval/enclose_longest.cpp
  PROPERTIES COMPILE_OPTIONS -Wno-array-bounds)

ulpgate_add_per_isa(ulpgate_reference arrays/array_kernels.cpp Eigen3::Eigen)

# These run once per formula.
set_source_files_properties(formula/calls.cpp formula/functions.cpp formula/parser.cpp formula/scanner.cpp tensors/stages.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
