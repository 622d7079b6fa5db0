cmake_minimum_required(VERSION 3.22)
project(firmware LANGUAGES C)
enable_testing()

find_package(pzsim 0.1 REQUIRED)

# A script of the project's own: the kit's, with one more symbol.
file(READ "${pzsim_DIR}/../link.ld" script)
file(CONFIGURE OUTPUT own.ld CONTENT "@script@\nfrom_script = 42;\n" @ONLY)

foreach(name stock own)
  add_executable(${name} main.c)
  target_link_libraries(${name} PRIVATE pzsim::firmware)
  add_test(NAME ${name} COMMAND pzsim::program run $<TARGET_FILE:${name}>)
endforeach()
set_target_properties(own PROPERTIES PZSIM_LINK_SCRIPT "${PROJECT_BINARY_DIR}/own.ld")
set_tests_properties(stock PROPERTIES PASS_REGULAR_EXPRESSION "word 7, symbol 0")
set_tests_properties(own PROPERTIES PASS_REGULAR_EXPRESSION "word 7, symbol 42")
