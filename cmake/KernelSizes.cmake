# pzsim_measure_kernels(NAME SOURCES ... KERNELS ... CORES ... [OPTIONS ...]) links each of the functions KERNELS alone,
# without start-up code, and keeps what `size` says of it in FUNCTION-CORE.txt. The files gather in firmware-kit's
# property KERNEL_SIZES, and give the tables their code_bytes and data_bytes. CORE/FUNCTION is for that core alone.
function(pzsim_measure_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS;CORES;OPTIONS")
  list(APPEND arg_OPTIONS -DPZ_KERNELS_APART_)
  set(sizes "")
  foreach(core IN LISTS arg_CORES)
    if(NOT core IN_LIST PZSIM_GUEST_CORES)
      continue()
    endif()
    prepare_guest_link(sizes-${name} ${core})
    string(REGEX REPLACE "ar$" "size" size "${PZSIM_${core}_AR}")
    foreach(kernel IN LISTS arg_KERNELS)
      string(REGEX REPLACE "^${core}/" "" kernel "${kernel}")
      if(kernel MATCHES "/")
        continue()
      endif()
      set(stem "${CMAKE_CURRENT_BINARY_DIR}/sizes-${name}/${kernel}-${core}")
      # The kit's specs ask for _start; defining it here keeps the start-up code out.
      add_custom_command(OUTPUT "${stem}.txt" BYPRODUCTS "${stem}.elf" DEPENDS ${link_inputs} VERBATIM
        COMMAND ${linker} -Wl,--gc-sections,--defsym=_start=${kernel},--defsym=pz_scratchpad_size=0
                ${link_files} -o "${stem}.elf"
        COMMAND "${CMAKE_COMMAND}" -E chdir sizes-${name} "${size}" --format=gnu ${kernel}-${core}.elf > "${stem}.txt")
      list(APPEND sizes "${stem}.txt")
    endforeach()
  endforeach()
  add_custom_target(guest-sizes-${name} DEPENDS ${sizes})
  add_dependencies(guest-images guest-sizes-${name})
  set_property(TARGET firmware-kit APPEND PROPERTY KERNEL_SIZES ${sizes})
endfunction()
