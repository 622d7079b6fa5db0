// The groups of benchmarks. Each prints one table, with a peer or a plain run timed in turns beside pzsim.
#pragma once

namespace pzsim::benchmark {

// beside_qemu.cpp
void time_main_programs();
void time_other_programs();
void time_other_flags();
void time_cold_code();
void time_board_programs();
void time_other_cores();
void time_other_machines();
void time_start_up();

// beside_plain_run.cpp
void time_interrupts();
void time_zone_kernels();
void time_analyses();
void time_growth();

// beside_rtl.cpp
void time_rtl_presets();
void time_reference_engine();
void time_records();

// tracing.cpp
void time_commit_log();
void time_debugger();

// library.cpp
void time_library();

} // namespace pzsim::benchmark
