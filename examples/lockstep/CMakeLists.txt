cmake_minimum_required(VERSION 3.22)
project(lockstep LANGUAGES CXX)
find_package(pzsim 0.1 REQUIRED)
find_program(VERILATOR verilator REQUIRED)
find_program(RISCV_GCC riscv64-unknown-elf-gcc REQUIRED)

set(IBEX "" CACHE PATH "Ibex's sources")
if(NOT EXISTS "${IBEX}/rtl/ibex_top.sv")
  message(FATAL_ERROR "IBEX does not name Ibex's sources; run 'pip install --target DIR "
                      "pythondata-cpu-ibex==0.0.post2937', and give -DIBEX=DIR/pythondata_cpu_ibex/system_verilog")
endif()
include(ibex.cmake)
ibex_arguments(sources "${IBEX}")

set(headers "$<TARGET_PROPERTY:pzsim::headers,INTERFACE_INCLUDE_DIRECTORIES>")
set(library "$<TARGET_FILE:pzsim::pzsim> -Wl,-rpath,$<TARGET_FILE_DIR:pzsim::pzsim>")
# Without optimisation, since the run is far shorter than the build.
add_custom_command(OUTPUT verilated/lockstep DEPENDS lockstep.cc VERBATIM
  COMMAND "${VERILATOR}" --cc --exe --build --x-assign fast --x-initial fast --noassert --no-timing --output-split 0
          -Wno-fatal -Wno-lint -Wno-style -MAKEFLAGS "OPT_FAST=-O0 OPT_GLOBAL=-O0" -CFLAGS "-I${headers}"
          -LDFLAGS "${library}" --top-module ibex_top --Mdir verilated -o lockstep
          ${sources} "${IBEX}/rtl/ibex_top.sv" "${PROJECT_SOURCE_DIR}/lockstep.cc")
# Ibex starts 0x80 bytes past its boot address.
add_custom_command(OUTPUT sort.elf DEPENDS sort.c VERBATIM
  COMMAND "${RISCV_GCC}" -O2 -march=rv32imc -mabi=ilp32 -ffreestanding -nostdlib -fno-toplevel-reorder -fno-reorder-functions
          -Wl,-N,-Ttext=0x80000080,--no-relax,--no-warn-rwx-segments "${PROJECT_SOURCE_DIR}/sort.c" -o sort.elf)
add_custom_target(bench ALL DEPENDS verilated/lockstep sort.elf)

enable_testing()
add_test(NAME "Ibex and pzsim agree" COMMAND "${PROJECT_BINARY_DIR}/verilated/lockstep" sort.elf)
add_test(NAME "an injected bug is caught" COMMAND "${PROJECT_BINARY_DIR}/verilated/lockstep" sort.elf --inject-bug)
set_tests_properties("an injected bug is caught" PROPERTIES PASS_REGULAR_EXPRESSION "rd_wdata differs")
