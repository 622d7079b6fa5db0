cmake_minimum_required(VERSION 3.22)
project(host LANGUAGES CXX)
enable_testing()

find_package(pzsim 0.1 REQUIRED COMPONENTS static)
find_package(PkgConfig REQUIRED)
pkg_check_modules(by_pkg_config REQUIRED IMPORTED_TARGET pzsim)

add_custom_command(OUTPUT sum.elf DEPENDS sum.c
  COMMAND pzsim::program cc "${PROJECT_SOURCE_DIR}/sum.c" -o sum.elf VERBATIM)
add_custom_target(firmware ALL DEPENDS sum.elf)

add_library(main OBJECT main.cpp)
target_link_libraries(main PRIVATE pzsim::headers)
foreach(library pzsim::pzsim pzsim::static PkgConfig::by_pkg_config)
  string(MAKE_C_IDENTIFIER ${library} name)
  add_executable(${name} $<TARGET_OBJECTS:main>)
  target_link_libraries(${name} PRIVATE ${library})
  add_test(NAME ${name} COMMAND ${name} sum.elf)
endforeach()
add_test(NAME tables COMMAND pzsim::program tables --machine zone zone/5/fp-add/160)
