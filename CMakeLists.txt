cmake_minimum_required(VERSION 3.22)
project(pzsim VERSION 0.1.2 LANGUAGES CXX
        DESCRIPTION "A cycle-accurate simulator of RISC cores with a protected zone for cryptography")

string(COMPARE EQUAL "${CMAKE_SYSTEM_PROCESSOR}" x86_64 host_is_x86_64)
option(PZSIM_JIT "Build the x86-64 JIT (needs asmjit)" ${host_is_x86_64})
option(PZSIM_TESTS "Build the tests and benchmarks (needs Catch2)" OFF)
option(PZSIM_WARNINGS_AS_ERRORS "Stop at any compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_compile_options(-Wall -Wextra -Wpedantic $<$<BOOL:${PZSIM_WARNINGS_AS_ERRORS}>:-Werror>)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(cmake/Embed.cmake)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)

add_subdirectory(isa)
add_subdirectory(src)
include(cmake/Package.cmake)

if(PZSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
