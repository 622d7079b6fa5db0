find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

add_executable(pzsim
  baseline.cpp
  cc_command.cpp
  check_command.cpp
  compare_command.cpp
  findings.cpp
  gdb_command.cpp
  kernel_command.cpp
  listing_commands.cpp
  main.cpp
  output.cpp
  output_paths.cpp
  profile_command.cpp
  run_command.cpp
  sweep_command.cpp
  tables_command.cpp
  terminal.cpp
  trace_command.cpp)
target_link_libraries(pzsim PRIVATE pzsim::pzsim pzsim_kit pzsim_support pzsim_tables CLI11::CLI11 nlohmann_json::nlohmann_json)

# Loading the C++ libraries would take a third of a short run, so the program has its own copies.
target_sources(pzsim PRIVATE linked_in/fmt.cpp linked_in/toml.cpp)
set_source_files_properties(linked_in/fmt.cpp linked_in/toml.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(pzsim PRIVATE $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_options(pzsim PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed)
