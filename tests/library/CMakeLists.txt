pzsim_add_tests(library SOURCES checkpoint_test.cpp platform_test.cpp)

pzsim_add_project_test("examples/embed" examples/embed)
pzsim_add_project_test("examples/systemc" examples/systemc)

set(rtl "${PROJECT_BINARY_DIR}/rtl")
add_test(NAME "library: Ibex's sources are installed"
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${rtl}" -DONLY_SOURCES=ON -P "${PROJECT_SOURCE_DIR}/tests/rtl/build_benches.cmake")
set_tests_properties("library: Ibex's sources are installed" PROPERTIES FIXTURES_SETUP ibex)
pzsim_add_project_test("examples/lockstep" examples/lockstep "-DIBEX=${rtl}/packages/pythondata_cpu_ibex/system_verilog")
set_property(TEST "project: examples/lockstep" APPEND PROPERTY FIXTURES_REQUIRED ibex)
