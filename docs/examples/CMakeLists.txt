find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS unit_test_framework)

add_executable(example_kernel kernel.cpp)
target_compile_definitions(example_kernel PRIVATE __NPU_ARCH__=2201)
target_link_libraries(example_kernel PRIVATE ulpgate::ascendc)
add_test(NAME example_kernel COMMAND example_kernel)
set_tests_properties(example_kernel PROPERTIES PASS_REGULAR_EXPRESSION "= 0.499023438")

add_executable(example_function_test function_test.cpp)
target_link_libraries(example_function_test PRIVATE ulpgate::validation Boost::unit_test_framework)
add_test(NAME example_function_test COMMAND example_function_test)

add_executable(example_program program.asc)
ulpgate_target_ascendc(example_program ARCH 2201)
add_test(NAME example_program COMMAND example_program)

# Not a test: its figures depend on the host's C library.
add_executable(example_libm_table libm_table.cpp)
target_link_libraries(example_libm_table PRIVATE ulpgate::validation)
