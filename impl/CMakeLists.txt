# The chip. This library depends on neither reference/ nor validation/.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ulpgate_ascendc STATIC ${sources})
add_library(ulpgate::ascendc ALIAS ulpgate_ascendc)
set_target_properties(ulpgate_ascendc PROPERTIES EXPORT_NAME ascendc)
ulpgate_own_code(ulpgate_ascendc)
target_include_directories(ulpgate_ascendc PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
  $<INSTALL_INTERFACE:${ULPGATE_INCLUDE_DIR}/impl/include> $<INSTALL_INTERFACE:${ULPGATE_INCLUDE_DIR}>)
target_compile_features(ulpgate_ascendc INTERFACE cxx_std_17)
# A kernel's scalar code must not gain fused multiply-adds, and it views one buffer as many types.
target_compile_options(ulpgate_ascendc PUBLIC -ffp-contract=off -fno-strict-aliasing)
# A message about a call through a function pointer takes its line from the debug information.
target_compile_options(ulpgate_ascendc INTERFACE $<INSTALL_INTERFACE:-g>)
target_link_libraries(ulpgate_ascendc PRIVATE ${CMAKE_DL_LIBS} $<BUILD_INTERFACE:ulpgate_highway> hwy::hwy fmt::fmt Threads::Threads)

# A short loop that happens to straddle two cache lines takes up to 1.5 times as long.
set_source_files_properties(lanes/float_kernels.cpp lanes/cast_kernels.cpp PROPERTIES COMPILE_OPTIONS -falign-loops=64)
# GCC would otherwise gather the interleaved polynomials of Exp and Ln back into one chain each.
set_property(SOURCE lanes/float_kernels.cpp APPEND PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-ter>)
# It would also stage a call's tail with `rep stos`, which takes longer to start than the rest of a short call.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set_source_files_properties(lanes/run_lanes.cpp PROPERTIES COMPILE_OPTIONS -mstringop-strategy=libcall)
endif()
