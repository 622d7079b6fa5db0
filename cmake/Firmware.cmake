# Cross-compiles guest code, and lays out the firmware kit that `pzsim cc` uses:
#   share/pzsim/include/, link.ld     for every core
#   share/pzsim/CORE/                 kit.json (the compiler and its options), GCC specs, generated headers,
#                                     and a CMake toolchain file with its own find_package(pzsim)
#   share/pzsim/CORE/VARIANT/         the libraries
# PZSIM_GUEST_CORES lists the cores whose compiler was found, and PZSIM_ZONE_CORES those of them that can have the zone.

set(kit "${PROJECT_BINARY_DIR}/share/pzsim")
set(runtime "${PROJECT_SOURCE_DIR}/src/firmware/runtime")
set(PZSIM_GUEST_CORES "" CACHE INTERNAL "")
set(PZSIM_ZONE_CORES "" CACHE INTERNAL "")
add_custom_target(firmware-kit ALL)
add_custom_target(tidy-firmware)
install(DIRECTORY "${kit}" DESTINATION share)
configure_file("${runtime}/link.ld" "${kit}/link.ld" COPYONLY)

# {kit}, {core}, {variant} and {isa} are filled in here and by `pzsim cc`.
set(guest_options
  --specs={kit}/{core}/pzsim.specs --pzsim-isa={isa}
  -isystem{kit}/include -isystem{kit}/{core}/include -L{kit}/{core}/{variant}
  -O2 -g -ffunction-sections -fdata-sections -Wl,--no-warn-rwx-segments)
set(own_guest_options -std=gnu11 -Wall -Wextra)
# The kit names no folder of the build. Only the debug form reaches the assembler.
foreach(folder "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
  list(APPEND own_guest_options "-ffile-prefix-map=${folder}/=" "-fdebug-prefix-map=${folder}/=")
endforeach()
if(PZSIM_WARNINGS_AS_ERRORS)
  list(APPEND own_guest_options -Werror)
endif()

# Sets `result` to the options that give RAM and the scratchpad the addresses that they have in a preset, or else 0.
function(guest_layout preset result)
  set(file "${PROJECT_SOURCE_DIR}/src/machine/presets/${preset}.toml")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(READ "${file}" text)
  string(REGEX REPLACE "[_\"]|iB" "" text "${text}")
  set(options "")
  foreach(memory ram scratchpad)
    foreach(key base size)
      string(REGEX MATCH "[[.]${memory}\\][^[]*\n${key} = ([0-9a-fA-FxKM]+)" found "${text}")
      if(NOT found)
        set(CMAKE_MATCH_1 0)
      endif()
      list(APPEND options "-Wl,--defsym=pz_${memory}_${key}=${CMAKE_MATCH_1}")
    endforeach()
  endforeach()
  set(${result} ${options} PARENT_SCOPE)
endfunction()

# Libraries are built for each of VARIANTS, and a machine gets the first that its core.isa starts with. Images are built
# for the first of all, with PRESET's addresses. ISA_OPTION goes to the compiler and assembler behind the driver's back,
# with %* for core.isa: the driver would pick the wrong C library for an ISA that it has no exact match for.
# Each of the built-in EXTENSIONS gets a header of intrinsics. With OWN_LIBC, the runtime's C library takes picolibc's
# place, and the files in runtime/CORE/include are its headers.
function(add_guest_core core)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OWN_LIBC" "TARGET;PACKAGES;PRESET;ISA_OPTION" "VARIANTS;OPTIONS;EXTENSIONS")
  find_program(PZSIM_${core}_GCC ${arg_TARGET}-gcc)
  find_program(PZSIM_${core}_AR ${arg_TARGET}-ar)
  list(GET arg_OPTIONS 0 first_option) # picolibc's specs, where the core needs them
  execute_process(COMMAND "${PZSIM_${core}_GCC}" ${first_option} -dumpfullversion
                  RESULT_VARIABLE failed OUTPUT_VARIABLE version OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(failed)
    message(STATUS "No firmware for ${core}: it needs the packages ${arg_PACKAGES}")
    file(REMOVE_RECURSE "${kit}/${core}")
    return()
  endif()
  set(PZSIM_GUEST_CORES ${PZSIM_GUEST_CORES} ${core} CACHE INTERNAL "")
  if(zone IN_LIST arg_EXTENSIONS)
    set(PZSIM_ZONE_CORES ${PZSIM_ZONE_CORES} ${core} CACHE INTERNAL "")
  endif()
  set(options ${arg_OPTIONS} ${guest_options})
  guest_layout(${arg_PRESET} layout)
  set(PZSIM_${core}_GCC_VERSION ${version} CACHE INTERNAL "")
  set(PZSIM_${core}_OPTIONS ${options} CACHE INTERNAL "")
  set(PZSIM_${core}_VARIANTS ${arg_VARIANTS} CACHE INTERNAL "")
  set(PZSIM_${core}_LAYOUT ${layout} CACHE INTERNAL "")

  list(GET arg_VARIANTS 0 first_variant)
  configure_file("${PROJECT_SOURCE_DIR}/cmake/package/toolchain.cmake.in" "${kit}/${core}/toolchain.cmake" @ONLY)
  configure_file("${PROJECT_SOURCE_DIR}/cmake/package/firmware-config.cmake.in" "${kit}/${core}/pzsim-config.cmake" @ONLY)
  write_basic_package_version_file("${kit}/${core}/pzsim-config-version.cmake"
                                   COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

  list(JOIN arg_VARIANTS "\", \"" variants)
  list(JOIN options "\",\n    \"" options)
  file(CONFIGURE OUTPUT "${kit}/${core}/kit.json" @ONLY CONTENT [[
{
  "compiler": "@arg_TARGET@-gcc",
  "packages": "@arg_PACKAGES@",
  "variants": ["@variants@"],
  "options": [
    "@options@"
  ]
}
]])
  set(isa_option "${arg_ISA_OPTION}")
  set(libraries "$<JOIN:$<TARGET_PROPERTY:firmware-kit,LIBRARY_OPTIONS>, >")
  if(arg_OWN_LIBC)
    # The compiler's own specs expect newlib: its start-up files, and an entry at the reset vector.
    set(own_libc_specs "*endfile:\n\n\n*link:\n--gc-sections\n")
    file(GLOB_RECURSE libc_headers RELATIVE "${runtime}" "${runtime}/${core}/include/*.h")
    foreach(header IN LISTS libc_headers)
      configure_file("${runtime}/${header}" "${kit}/${header}" COPYONLY)
    endforeach()
  else()
    string(APPEND libraries " -lc")
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${runtime}/pzsim.specs.in")
  file(READ "${runtime}/pzsim.specs.in" specs)
  string(CONFIGURE "${specs}" specs @ONLY)
  file(GENERATE OUTPUT "${kit}/${core}/pzsim.specs" CONTENT "${specs}")

  # The copy keeps a rebuilt generator from rebuilding all guest code.
  set(headers "")
  foreach(extension IN LISTS arg_EXTENSIONS)
    set(header "${kit}/${core}/include/pzsim/${extension}_intrinsics.h")
    add_custom_command(OUTPUT "${header}" DEPENDS pzsim-generate VERBATIM
      COMMAND pzsim-generate intrinsics ${extension} ${core} ${core}-${extension}.h
      COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${core}-${extension}.h "${header}")
    list(APPEND headers "${header}")
  endforeach()
  set(PZSIM_${core}_HEADERS ${headers} CACHE INTERNAL "")
  add_custom_target(guest-headers-${core} DEPENDS ${headers})
endfunction()

# Sets `result` to the compiler and its options.
function(guest_compiler core variant result)
  set(command "${PZSIM_${core}_GCC}" ${PZSIM_${core}_OPTIONS})
  set(isa ${variant})
  foreach(name core variant isa kit)
    string(REPLACE "{${name}}" "${${name}}" command "${command}")
  endforeach()
  set(${result} ${command} PARENT_SCOPE)
endfunction()

# Compiles the caller's arg_SOURCES with its arg_OPTIONS, and sets `objects`.
function(compile_guest_sources name core variant)
  guest_compiler(${core} ${variant} compiler)
  set(objects "")
  foreach(source IN LISTS arg_SOURCES arg_PORTABLE_SOURCES)
    get_filename_component(source "${source}" ABSOLUTE)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    if(DEFINED PZSIM_${folder}_GCC AND NOT folder STREQUAL core)
      continue()
    endif()
    cmake_path(GET source FILENAME file)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}/${variant}/${folder}-${file}.o")
    file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}/${variant}")
    add_custom_command(OUTPUT "${object}" DEPFILE "${object}.d" VERBATIM
      DEPENDS "${source}" guest-headers-${core} ${PZSIM_${core}_HEADERS}
      COMMAND ${compiler} ${own_guest_options} "-I${PROJECT_SOURCE_DIR}/include" "-I${PROJECT_SOURCE_DIR}/src/firmware"
              ${arg_OPTIONS} -MD -MF "${object}.d" -c "${source}" -o "${object}"
      COMMENT "Building ${variant} object ${name}/${file}")
    list(APPEND objects "${object}")
  endforeach()
  set(objects ${objects} PARENT_SCOPE)
endfunction()

# Adds the caller's C sources to tidy-firmware. Clang has no Xtensa target, so it reads them all as RV32.
function(tidy_guest_sources name)
  list(APPEND arg_SOURCES ${arg_PORTABLE_SOURCES})
  list(FILTER arg_SOURCES INCLUDE REGEX "\\.c$")
  list(FILTER arg_OPTIONS INCLUDE REGEX "^-[DI]")
  if(NOT arg_SOURCES OR NOT rv32 IN_LIST PZSIM_GUEST_CORES)
    return()
  endif()
  if(NOT PZSIM_PICOLIBC_HEADERS)
    execute_process(COMMAND "${PZSIM_rv32_GCC}" --specs=picolibc.specs -M -include picolibc.h -xc /dev/null
                    OUTPUT_VARIABLE headers)
    string(REGEX MATCH "([^ ]+)/picolibc.h" found "${headers}")
    set(PZSIM_PICOLIBC_HEADERS "${CMAKE_MATCH_1}" CACHE INTERNAL "")
  endif()
  execute_process(COMMAND "${PZSIM_rv32_GCC}" -print-file-name=include OUTPUT_VARIABLE gcc_headers
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  add_custom_target(tidy-firmware-${name} DEPENDS guest-headers-rv32 VERBATIM
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMAND clang-tidy --quiet ${arg_SOURCES} -- --target=riscv32-unknown-elf -march=rv32im -std=gnu11 ${arg_OPTIONS}
            "-isystem${PZSIM_PICOLIBC_HEADERS}" "-isystem${PROJECT_BINARY_DIR}/share/pzsim/rv32/include"
            "-idirafter${gcc_headers}"
            "-I${PROJECT_SOURCE_DIR}/include" "-I${PROJECT_SOURCE_DIR}/src/firmware")
  add_dependencies(tidy-firmware tidy-firmware-${name})
endfunction()

# pzsim_add_guest_library(NAME [SOURCES ...] [PORTABLE_SOURCES ...] [HEADERS ...] [OPTIONS ...]) adds libpzsim-NAME.a to
# the kit, with HEADERS from include/. `pzsim cc` and images link it. A core that can't have the zone gets the
# PORTABLE_SOURCES alone, and a source in a folder named after a core is for that core alone.
function(pzsim_add_guest_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PORTABLE_SOURCES;HEADERS;OPTIONS")
  foreach(header IN LISTS arg_HEADERS)
    list(APPEND outputs "${kit}/include/${header}")
    add_custom_command(OUTPUT "${kit}/include/${header}" DEPENDS "${PROJECT_SOURCE_DIR}/include/${header}"
      COMMAND "${CMAKE_COMMAND}" -E copy "${PROJECT_SOURCE_DIR}/include/${header}" "${kit}/include/${header}"
      VERBATIM)
  endforeach()
  tidy_guest_sources(${name})
  set(zone_sources ${arg_SOURCES})
  foreach(core IN LISTS PZSIM_GUEST_CORES)
    set(arg_SOURCES "")
    if(core IN_LIST PZSIM_ZONE_CORES)
      set(arg_SOURCES ${zone_sources})
    endif()
    foreach(variant IN LISTS PZSIM_${core}_VARIANTS)
      compile_guest_sources(${name} ${core} ${variant})
      set(archive "${kit}/${core}/${variant}/libpzsim-${name}.a")
      file(MAKE_DIRECTORY "${kit}/${core}/${variant}")
      add_custom_command(OUTPUT "${archive}" DEPENDS ${objects} VERBATIM
        COMMAND "${CMAKE_COMMAND}" -E rm -f "${archive}"
        COMMAND "${PZSIM_${core}_AR}" rcsD "${archive}" ${objects})
      list(APPEND outputs "${archive}")
      set_property(TARGET firmware-kit APPEND PROPERTY ARCHIVES_${variant} "${archive}")
    endforeach()
  endforeach()
  add_custom_target(guest-${name} DEPENDS ${outputs})
  add_dependencies(firmware-kit guest-${name})
  set_property(TARGET firmware-kit APPEND PROPERTY LIBRARY_OPTIONS -lpzsim-${name})
endfunction()

# Compiles the caller's arg_SOURCES for a core's first variant. `${linker} OPTIONS ${link_files} -o FILE` then links
# them, and reads `link_inputs`.
function(prepare_guest_link name core)
  list(GET PZSIM_${core}_VARIANTS 0 variant)
  compile_guest_sources(${name} ${core} ${variant})
  guest_compiler(${core} ${variant} compiler)
  get_property(archives TARGET firmware-kit PROPERTY ARCHIVES_${variant})
  set(linker ${compiler} ${PZSIM_${core}_LAYOUT} PARENT_SCOPE)
  set(link_files -T "${kit}/link.ld" ${objects} PARENT_SCOPE)
  set(link_inputs ${objects} ${archives} firmware-kit "${kit}/link.ld" "${kit}/${core}/pzsim.specs" PARENT_SCOPE)
endfunction()

# pzsim_add_guest_image(NAME SOURCES ... [CORES ...] [OPTIONS ...] [LINK_OPTIONS ...]) builds NAME-CORE.elf, which calls
# `int main(void)` at once and exits with its result. CORES are by default those that can have the zone. The files
# gather in firmware-kit's property IMAGES, and a target that uses them depends on guest-images.
add_custom_target(guest-images)
function(pzsim_add_guest_image name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;CORES;OPTIONS;LINK_OPTIONS")
  tidy_guest_sources(image-${name})
  list(APPEND arg_SOURCES "${runtime}/bare_start.c")
  if(NOT DEFINED arg_CORES)
    set(arg_CORES ${PZSIM_ZONE_CORES})
  endif()
  set(images "")
  foreach(core IN LISTS arg_CORES)
    if(NOT core IN_LIST PZSIM_GUEST_CORES)
      continue()
    endif()
    prepare_guest_link(image-${name} ${core})
    set(image "${CMAKE_CURRENT_BINARY_DIR}/${name}-${core}.elf")
    add_custom_command(OUTPUT "${image}" DEPENDS ${link_inputs} VERBATIM
      COMMAND ${linker} ${arg_LINK_OPTIONS} ${link_files} -o "${image}")
    list(APPEND images "${image}")
  endforeach()
  add_custom_target(guest-image-${name} DEPENDS ${images})
  add_dependencies(guest-images guest-image-${name})
  set_property(TARGET firmware-kit APPEND PROPERTY IMAGES ${images})
endfunction()

# Compressed instructions change no cycle count, so rv32im's libraries also serve rv32imc, as the C library's do.
add_guest_core(rv32 TARGET riscv64-unknown-elf PRESET zone VARIANTS rv32im rv32i EXTENSIONS zone zone_mac lightweight
  PACKAGES "gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf"
  OPTIONS --specs=picolibc.specs -march={variant} -mabi=ilp32 -misa-spec=2.2 ISA_OPTION -march=%*)
# This GCC does not look in picolibc's folder for specs, only in its lib/. Scheduling before register allocation costs
# more in spills, with 16 registers, than it saves in stalls.
add_guest_core(xtensa TARGET xtensa-lx106-elf PRESET zone-xtensa VARIANTS xtensa EXTENSIONS zone lightweight
  PACKAGES "gcc-xtensa-lx106 picolibc-xtensa-lx106-elf"
  OPTIONS --specs=../picolibc.specs -fno-schedule-insns)
# Without these options, GCC leaves out instructions that the first OpenRISC cores lacked.
add_guest_core(or1k TARGET or1k-elf PRESET sir10us VARIANTS or1k OWN_LIBC PACKAGES gcc-or1k-elf
  OPTIONS -mcmov -mror -mrori -msext -msfimm -mshftimm)
