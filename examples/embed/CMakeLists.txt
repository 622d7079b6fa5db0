cmake_minimum_required(VERSION 3.22)
project(embed LANGUAGES CXX)
find_package(pzsim 0.1 REQUIRED)

add_executable(embed embed.cpp)
target_link_libraries(embed PRIVATE pzsim::pzsim)

add_custom_command(OUTPUT sensor.elf DEPENDS sensor.c VERBATIM
  COMMAND pzsim::program cc "${PROJECT_SOURCE_DIR}/sensor.c" -o sensor.elf)
add_custom_target(firmware ALL DEPENDS sensor.elf)

enable_testing()
add_test(NAME "sums the samples, before and after a checkpoint" COMMAND embed sensor.elf)
set_tests_properties("sums the samples, before and after a checkpoint" PROPERTIES PASS_REGULAR_EXPRESSION
  "scale\\(7\\) = 21 .*sum 30, with 12 wait states.*sum 300, with 12 wait states")
