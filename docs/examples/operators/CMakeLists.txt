# `ulpgate kernel` builds these operators, and those of the tests. These targets only show them to clang-tidy.
foreach(header ascendc/host_api/tiling/template_argument register/op_def_registry register/tilingdata_base
    log/log tiling/platform/platform_ascendc util/math_util)
  file(CONFIGURE OUTPUT stand_ins/${header}.h CONTENT "")
endforeach()
file(CONFIGURE OUTPUT stand_ins/op_host.h CONTENT "#include \"prelude/host.h\"\n")
file(CONFIGURE OUTPUT stand_ins/op_kernel.h CONTENT "#define __NPU_ARCH__ 2201
#define DTYPE_X half
#define DTYPE_Y half
#define TILING_KEY_VAR 1
#include \"framework/kernel_entry.h\"
struct AddScaledTilingData { uint32_t blocks, blocksPerCore; float alpha; };
using ulpgate_tiling_data = AddScaledTilingData;
")
set(test_operators ${PROJECT_SOURCE_DIR}/validation/tests/operators)
foreach(part op_host op_kernel)
  file(GLOB sources */${part}/*.cpp ${test_operators}/*/${part}/*.cpp)
  add_library(example_${part} OBJECT EXCLUDE_FROM_ALL ${sources})
  target_include_directories(example_${part} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/stand_ins)
  target_compile_options(example_${part} PRIVATE -include ${part}.h)
  target_link_libraries(example_${part} PRIVATE ulpgate::ascendc)
endforeach()
target_sources(example_op_kernel PRIVATE bare/kernels.cpp)
add_library(example_reference OBJECT EXCLUDE_FROM_ALL rms_norm/reference.cpp ${test_operators}/forms/reference.cpp)
target_link_libraries(example_reference PRIVATE ulpgate::validation Eigen3::Eigen)
