pzsim_add_tests(leaks SOURCES check_command_test.cpp planted_test.cpp)
