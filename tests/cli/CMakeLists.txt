pzsim_add_tests(cli SOURCES refusals_test.cpp run_test.cpp)
