if(or1k IN_LIST PZSIM_GUEST_CORES)
  pzsim_add_tests(or1k SOURCES against_tools_test.cpp coprocessor_test.cpp machine_test.cpp programs.cpp
                  LIBRARIES pzsim_tables)
endif()
