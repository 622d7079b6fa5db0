pzsim_add_tests(rv32 SOURCES against_qemu_test.cpp extensions_test.cpp)
