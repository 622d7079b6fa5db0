find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(pzsim
  cc_command.cpp
  check_command.cpp
  findings.cpp
  kernel_command.cpp
  listing_commands.cpp
  main.cpp
  output.cpp
  run_command.cpp
  tables_command.cpp
  terminal.cpp)
target_link_libraries(pzsim PRIVATE pzsim::pzsim pzsim_kit pzsim_support pzsim_tables CLI11::CLI11 nlohmann_json::nlohmann_json)
install(TARGETS pzsim)
