pzsim_add_tests(machine SANITIZE SOURCES faults_test.cpp host_test.cpp running_test.cpp LIBRARIES pzsim_engine)
if(PZSIM_JIT)
  target_compile_definitions(machine_tests PRIVATE PZSIM_JIT)
endif()
