set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/benchmarks")

add_library(pzsim_workload STATIC workload.cpp)
target_link_libraries(pzsim_workload PUBLIC pzsim_test_support)
target_compile_definitions(pzsim_workload PUBLIC PZSIM_PROGRAM="$<TARGET_FILE:pzsim>")

add_executable(speed beside_plain_run.cpp beside_qemu.cpp beside_rtl.cpp comparison.cpp library.cpp speed.cpp
               tracing.cpp)
target_link_libraries(speed PRIVATE pzsim_rtl pzsim_spike)
add_dependencies(speed pzsim)

# The workloads also build for the host, which lets the compiler's warnings and clang-tidy see them.
enable_language(C)
file(GLOB workloads CONFIGURE_DEPENDS workloads/*.c)
add_library(host_workloads OBJECT ${workloads})
set_target_properties(host_workloads PROPERTIES UNITY_BUILD OFF)

file(GLOB arg_SOURCES CONFIGURE_DEPENDS workloads/rv32/*.c)
tidy_guest_sources(workloads)
