add_library(pzsim_machine STATIC
  address_range.cpp
  checkpoint/archive.cpp
  checkpoint/contents.cpp
  checkpoint/devices.cpp
  checkpoint/hart.cpp
  checkpoint/host_calls.cpp
  checkpoint/identity.cpp
  checkpoint/saved_state.cpp
  code_cache.cpp
  devices/bus.cpp
  devices/clint.cpp
  devices/plic.cpp
  devices/uart.cpp
  elf_image.cpp
  flat_file.cpp
  guard_spec.cpp
  host/console_input.cpp
  host/host_folder.cpp
  host/htif.cpp
  host/linux_calls.cpp
  host/semihosting.cpp
  loader.cpp
  loop_watch.cpp
  machine_spec.cpp
  memory.cpp
  missing_instruction.cpp
  pipeline_settings.cpp
  plugins/checks.cpp
  plugins/plugin_file.cpp
  protection.cpp
  setting_reader.cpp
  stack_meter.cpp
  system.cpp
  trap_text.cpp
  zone_guard.cpp)

find_package(tomlplusplus REQUIRED)
pkg_check_modules(libelf REQUIRED IMPORTED_TARGET GLOBAL libelf)
target_link_libraries(pzsim_machine
  PUBLIC pzsim_pipeline
  PRIVATE pzsim_isa tomlplusplus::tomlplusplus PkgConfig::libelf ${CMAKE_DL_LIBS})

# The order matters: without --machine, `pzsim cc` and `pzsim kernel` take the first that will do.
set(presets
  zone
  zone-xtensa
  zone-mac
  lightweight
  lightweight-xtensa
  sir10us
  or1200
  vexriscv
  ibex
  cv32e40p
  virt)
list(TRANSFORM presets REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/presets/\\0.toml")
pzsim_embed(pzsim_machine presets ${presets})
