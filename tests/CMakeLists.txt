find_package(Catch2 REQUIRED)
find_package(nlohmann_json REQUIRED)
include(Catch)

add_library(pzsim_test_support STATIC
  support/guest.cpp
  support/random_program.cpp
  support/tools.cpp)
target_include_directories(pzsim_test_support PUBLIC .)
target_compile_definitions(pzsim_test_support PRIVATE
  PZSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PZSIM_PROGRAM="$<TARGET_FILE:pzsim>")
target_link_libraries(pzsim_test_support PUBLIC pzsim::pzsim fmt::fmt nlohmann_json::nlohmann_json)

# pzsim_add_tests(NAME SOURCES ... [LIBRARIES ...] [SANITIZE]) makes the program NAME_tests.
# With SANITIZE, CI also runs it under ASan and UBSan; it must then not need the pzsim program.
add_custom_target(sanitized_tests)
function(pzsim_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg SANITIZE "" "SOURCES;LIBRARIES")
  add_executable(${name}_tests ${arg_SOURCES})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  # Catch2's macros take far longer to optimise than to run.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_link_libraries(${name}_tests PRIVATE pzsim_test_support Catch2::Catch2WithMain ${arg_LIBRARIES})
  set(label ${name})
  if(arg_SANITIZE)
    set(label sanitize)
    add_dependencies(sanitized_tests ${name}_tests)
  else()
    add_dependencies(${name}_tests pzsim)
  endif()
  catch_discover_tests(${name}_tests TEST_PREFIX "${name}: " PROPERTIES LABELS ${label} TIMEOUT 600)
endfunction()

# The package is installed once and then moved, which must do it no harm.
set(PZSIM_TEST_PREFIX "${PROJECT_BINARY_DIR}/tests/installed")
add_test(NAME "package: installs, and names no folder of the build"
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DBUILD=${PROJECT_BINARY_DIR}"
          "-DPREFIX=${PZSIM_TEST_PREFIX}" "-DBUILD_TYPE=$<CONFIG>" -P "${CMAKE_CURRENT_SOURCE_DIR}/package/install.cmake")
set_tests_properties("package: installs, and names no folder of the build"
                     PROPERTIES FIXTURES_SETUP installed LABELS package)

# pzsim_add_project_test(NAME FOLDER [CMAKE_OPTION...]) builds a folder of the checkout as a project of its own against
# the installed package, and runs its tests. It needs the target `installable`.
function(pzsim_add_project_test name folder)
  string(MAKE_C_IDENTIFIER "${name}" build)
  add_test(NAME "project: ${name}"
    COMMAND "${CMAKE_CTEST_COMMAND}"
      --build-and-test "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/tests/projects/${build}"
      --build-generator "${CMAKE_GENERATOR}" --build-noclean
      --build-options "-DCMAKE_PREFIX_PATH=${PZSIM_TEST_PREFIX}" ${ARGN}
      --test-command "${CMAKE_CTEST_COMMAND}" --output-on-failure --no-tests=error)
  set_tests_properties("project: ${name}" PROPERTIES FIXTURES_REQUIRED installed LABELS package TIMEOUT 600)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder "${suite}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
