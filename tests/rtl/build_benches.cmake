# cmake -DFOLDER=... -P build_benches.cmake installs the pinned RTL under FOLDER, and verilates FOLDER/CORE/Vbench for
# each core. Neither step is repeated while its inputs stay the same. -DONLY_SOURCES=ON leaves out the second.
set(here "${CMAKE_CURRENT_LIST_DIR}")
set(packages "${FOLDER}/packages")
file(LOCK "${FOLDER}" DIRECTORY) # tests run side by side

function(run)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${ARGV0} failed (${status}); './quickstart test' installs Verilator and pip.\n${log}")
  endif()
endfunction()

if("${here}/requirements.txt" IS_NEWER_THAN "${packages}/installed")
  file(REMOVE_RECURSE "${packages}")
  run(python3 -m pip install --no-deps --no-compile --only-binary :all: --require-hashes --target "${packages}"
      -r "${here}/requirements.txt")
  file(TOUCH "${packages}/installed")
endif()

if(ONLY_SOURCES)
  return()
endif()

function(verilate core)
  set(sources "${here}/bench/memory.sv" "${here}/bench/${core}.sv" "${here}/bench/driver.cc")
  run(verilator --cc --exe --build -j 2 -O3 --x-assign fast --x-initial fast --noassert --no-timing
      -Wno-fatal -Wno-lint -Wno-style --timescale 1ns/1ps -MAKEFLAGS OPT_FAST=-O2
      --top-module bench "-I${here}/bench" --Mdir "${FOLDER}/${core}" ${ARGN} ${sources})
endfunction()

verilate(vexriscv "${packages}/pythondata_cpu_vexriscv/verilog/VexRiscv.v")

include("${here}/../../examples/lockstep/ibex.cmake")
ibex_arguments(ibex "${packages}/pythondata_cpu_ibex/system_verilog")
verilate(ibex ${ibex})

set(cv32 "${packages}/pythondata_cpu_cv32e40p/system_verilog")
set(includes apu_core_pkg fpu_pkg pkg)
list(TRANSFORM includes REPLACE ".+" "${cv32}/rtl/include/cv32e40p_\\0.sv")
verilate(cv32e40p -Wno-BLKANDNBLK -y "${cv32}/rtl" ${includes} "${cv32}/rtl/vendor/pulp_platform_fpnew/src/fpnew_pkg.sv"
         "${cv32}/rtl/cv32e40p_register_file_ff.sv" "${cv32}/bhv/cv32e40p_sim_clock_gate.sv")
