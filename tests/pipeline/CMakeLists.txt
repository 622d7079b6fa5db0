pzsim_add_tests(pipeline SOURCES caches_test.cpp settings_test.cpp snippet.cpp stages_test.cpp)
