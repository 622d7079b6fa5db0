add_library(pzsim_rtl STATIC comparison.cpp rtl_core.cpp)
target_include_directories(pzsim_rtl PUBLIC "${PROJECT_SOURCE_DIR}/benchmarks")
target_link_libraries(pzsim_rtl PUBLIC pzsim_workload)
target_compile_definitions(pzsim_rtl PRIVATE
  PZSIM_CMAKE="${CMAKE_COMMAND}" PZSIM_RTL_FOLDER="${PROJECT_BINARY_DIR}/rtl")

pzsim_add_tests(rtl SOURCES rtl_test.cpp LIBRARIES pzsim_rtl)
