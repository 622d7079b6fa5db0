add_library(pzsim_analysis STATIC
  backtrace.cpp
  fault_report.cpp
  gdb/connection.cpp
  gdb/register_list.cpp
  gdb/stop_points.cpp
  known_values.cpp
  listing.cpp
  machine_draft.cpp
  region_meter.cpp
  secrets/mask_rules.cpp
  secrets/shadow_pass.cpp
  secrets/tracker.cpp
  source_map.cpp
  trace/commit_log.cpp
  trace/diagram.cpp
  trace/konata.cpp
  trace/perfetto.cpp
  trace/stage_tracker.cpp
  trace/writers.cpp)
# libdw is loaded when it is first needed, so only its headers are used here.
pkg_check_modules(libdw REQUIRED libdw)
target_include_directories(pzsim_analysis PRIVATE ${libdw_INCLUDE_DIRS})
target_link_libraries(pzsim_analysis PUBLIC pzsim_machine PRIVATE PkgConfig::libelf ${CMAKE_DL_LIBS})
