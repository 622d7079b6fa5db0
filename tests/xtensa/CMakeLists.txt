if(xtensa IN_LIST PZSIM_GUEST_CORES)
  pzsim_add_tests(xtensa SOURCES against_tools_test.cpp machine_test.cpp programs.cpp)
endif()
