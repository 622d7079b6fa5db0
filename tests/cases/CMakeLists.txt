pzsim_add_tests(cases SANITIZE SOURCES cases_test.cpp)
