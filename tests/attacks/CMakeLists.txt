pzsim_add_tests(attacks SOURCES attacks_test.cpp LIBRARIES pzsim_tables)
