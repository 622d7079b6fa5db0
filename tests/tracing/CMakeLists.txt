if(PZSIM_JIT)
  pzsim_add_tests(observer SANITIZE SOURCES observer_test.cpp LIBRARIES pzsim_twins)
endif()

pzsim_add_tests(tracing SOURCES gdb_test.cpp trace_test.cpp)
target_compile_definitions(tracing_tests PRIVATE PZSIM_PROGRAM="$<TARGET_FILE:pzsim>" PZSIM_CMAKE="${CMAKE_COMMAND}"
  PZSIM_SPIKE_FOLDER="${PROJECT_BINARY_DIR}/spike")
