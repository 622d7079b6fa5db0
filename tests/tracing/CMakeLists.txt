if(PZSIM_JIT)
  pzsim_add_tests(observer SANITIZE SOURCES observer_test.cpp LIBRARIES pzsim_twins)
endif()
