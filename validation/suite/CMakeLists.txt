# The built-in cells. A file in ops/ is found here without being listed.
set(generated ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB op_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ops/*.h)
foreach(file IN LISTS op_files)
  cmake_path(GET file STEM name)
  string(APPEND op_includes "#include \"${file}\"\n")
  string(APPEND op_calls " X(${name})")
endforeach()
file(CONFIGURE OUTPUT suite_ops.h CONTENT "${op_includes}#define ULPGATE_FOR_EACH_OP(X)${op_calls}\n")

# The rows of impl/arch/table.h, in order. suite.cpp asserts that they are.
set(archs 1001 2002 2201 3002 3102 3003 3113 3510 5102 9201 5162)
list(TRANSFORM archs REPLACE ".+" " X(\\0)" OUTPUT_VARIABLE arch_calls)
list(JOIN arch_calls "" arch_calls)
file(CONFIGURE OUTPUT suite_archs.h CONTENT "#define ULPGATE_FOR_EACH_ARCH(X)${arch_calls}\n")

foreach(arch IN LISTS archs)
  add_library(ulpgate_suite_${arch} OBJECT arch_plans.cpp)
  ulpgate_own_code(ulpgate_suite_${arch})
  target_compile_definitions(ulpgate_suite_${arch} PRIVATE __NPU_ARCH__=${arch})
  target_include_directories(ulpgate_suite_${arch} PRIVATE ${generated})
  target_link_libraries(ulpgate_suite_${arch} PRIVATE ulpgate_ascendc)
  # These only build lists and call the library, and there are many of them.
  target_compile_options(ulpgate_suite_${arch} PRIVATE -Og)
  target_sources(ulpgate_validation PRIVATE $<TARGET_OBJECTS:ulpgate_suite_${arch}>)
endforeach()

file(GLOB_RECURSE deciding CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/impl/* ${PROJECT_SOURCE_DIR}/reference/*
  ../criteria/* ../score/* ../sweep/* ../tensors/* *.h *.cpp)
list(JOIN deciding "\n" deciding_lines)
file(CONFIGURE OUTPUT sources.txt CONTENT "${deciding_lines}\n")
add_custom_command(OUTPUT version.cpp DEPENDS ${deciding} ${generated}/sources.txt version.cmake
  COMMAND ${CMAKE_COMMAND} -DLIST=${generated}/sources.txt -DOUTPUT=${generated}/version.cpp -DVERSION=${PROJECT_VERSION}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/version.cmake)
add_library(ulpgate_version OBJECT ${generated}/version.cpp)
ulpgate_own_code(ulpgate_version)

target_sources(ulpgate_validation PRIVATE launch_record.cpp launch_search.cpp measure.cpp plan.cpp
  plan_subject.cpp run.cpp samples.cpp series.cpp statistic_reference.cpp suite.cpp $<TARGET_OBJECTS:ulpgate_version>)
target_include_directories(ulpgate_validation PRIVATE ${generated})
