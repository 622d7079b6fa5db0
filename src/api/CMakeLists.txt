add_library(pzsim_library STATIC
  allow_list.cpp
  c_api.cpp
  checkpoint.cpp
  firmware.cpp
  gdb_inspection.cpp
  gdb_server.cpp
  leak_check.cpp
  loop_sampler.cpp
  machine.cpp
  pipeline_observer.cpp
  platform.cpp
  profiler.cpp
  running.cpp
  trace.cpp
  machine_config.cpp)
add_library(pzsim::pzsim ALIAS pzsim_library)
target_compile_features(pzsim_library INTERFACE cxx_std_20)
target_include_directories(pzsim_library PUBLIC ../../include)
target_compile_definitions(pzsim_library PRIVATE PZSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(pzsim_library PRIVATE pzsim_engine pzsim_analysis pzsim_profile pzsim_intrinsics)
