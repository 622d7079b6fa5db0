pzsim_add_tests(tuned SOURCES tuned_test.cpp LIBRARIES pzsim_tables)
