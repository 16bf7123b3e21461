# Needs Clang. Each target compiles only the sources under test, with coverage and sanitizers.
set(root ${PROJECT_SOURCE_DIR})
set(files ${root}/validation/files)
file(GLOB formulas CONFIGURE_DEPENDS ${root}/reference/formula/*.cpp)
add_library(ulpgate_fuzzed STATIC
  ${files}/archive.cpp ${files}/disk.cpp ${files}/json.cpp ${files}/names.cpp ${files}/npy.cpp ${files}/pickle.cpp
  ${files}/safetensors.cpp ${files}/tensor.cpp ${root}/validation/check/columns.cpp ${root}/validation/score/encoding.cpp
  ${root}/impl/arch/chips.cpp ${root}/reference/arrays/arrays.cpp ${root}/reference/interval/enclose.cpp ${formulas}
  ${root}/reference/shortcuts/expansion.cpp ${root}/reference/shortcuts/taylor.cpp $<TARGET_OBJECTS:ulpgate_reference_baseline>)
ulpgate_own_code(ulpgate_fuzzed)
target_compile_options(ulpgate_fuzzed PUBLIC -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_link_options(ulpgate_fuzzed PUBLIC -fsanitize=fuzzer,address,undefined)
target_link_libraries(ulpgate_fuzzed PUBLIC fmt::fmt nlohmann_json::nlohmann_json PkgConfig::libzip)

add_custom_target(fuzzers)
foreach(name npy safetensors archive pickle formula)
  add_executable(fuzz_${name} $<IF:$<STREQUAL:${name},formula>,formula.cpp,readers.cpp>)
  ulpgate_own_code(fuzz_${name})
  target_compile_definitions(fuzz_${name} PRIVATE ULPGATE_READER="${name}")
  target_link_libraries(fuzz_${name} PRIVATE ulpgate_fuzzed)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
