pzsim_add_tests(profile SOURCES commands_test.cpp pages_test.cpp profiler_test.cpp)
target_compile_definitions(profile_tests PRIVATE PZSIM_PROGRAM="$<TARGET_FILE:pzsim>")
