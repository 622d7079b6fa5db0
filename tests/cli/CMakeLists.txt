pzsim_add_tests(cli SOURCES compare_test.cpp formats_test.cpp refusals_test.cpp run_test.cpp sweep_test.cpp)
target_compile_definitions(cli_tests PRIVATE PZSIM_PROGRAM="$<TARGET_FILE:pzsim>")
