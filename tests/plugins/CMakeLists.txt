pzsim_add_tests(plugins SOURCES plugins_test.cpp)
pzsim_add_project_test("the plug-in example ends in a table" examples/plugin)
