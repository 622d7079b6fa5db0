if(PZSIM_JIT)
  pzsim_add_tests(observer SANITIZE SOURCES observer_test.cpp LIBRARIES pzsim_twins)
endif()

add_library(pzsim_spike INTERFACE)
target_compile_definitions(pzsim_spike INTERFACE
  PZSIM_CMAKE="${CMAKE_COMMAND}" PZSIM_SPIKE_FOLDER="${PROJECT_BINARY_DIR}/spike")

pzsim_add_tests(tracing SOURCES gdb_test.cpp trace_test.cpp LIBRARIES pzsim_spike)
target_compile_definitions(tracing_tests PRIVATE PZSIM_PROGRAM="$<TARGET_FILE:pzsim>")
