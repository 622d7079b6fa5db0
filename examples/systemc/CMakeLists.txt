cmake_minimum_required(VERSION 3.22)
project(platform LANGUAGES CXX)
find_package(pzsim 0.1 REQUIRED COMPONENTS systemc)

add_executable(platform platform.cpp)
target_link_libraries(platform PRIVATE pzsim::systemc)

add_custom_command(OUTPUT ticks.elf DEPENDS ticks.c VERBATIM
  COMMAND pzsim::program cc "${PROJECT_SOURCE_DIR}/ticks.c" -o ticks.elf)
add_custom_target(firmware ALL DEPENDS ticks.elf)

enable_testing()
foreach(quantum_ns 0 20000)
  add_test(NAME "counts five alarms with a quantum of ${quantum_ns} ns" COMMAND platform ticks.elf ${quantum_ns})
endforeach()
