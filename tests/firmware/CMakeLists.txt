pzsim_add_tests(firmware SOURCES kit_test.cpp)
list(JOIN PZSIM_GUEST_CORES " " cores)
target_compile_definitions(firmware_tests PRIVATE
  PZSIM_GUEST_CORES="${cores}" PZSIM_BUILD_DIR="${PROJECT_BINARY_DIR}" PZSIM_CMAKE="${CMAKE_COMMAND}")

file(GLOB arg_SOURCES CONFIGURE_DEPENDS *.c "${PROJECT_SOURCE_DIR}/examples/*/*.c")
tidy_guest_sources(examples-and-tests)
