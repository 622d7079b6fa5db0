pzsim_add_tests(profile SOURCES commands_test.cpp pages_test.cpp profiler_test.cpp)
