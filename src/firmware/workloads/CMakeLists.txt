# The programs over which the tables take OpenRISC's instructions per cycle: one round of each.
set(folder "${PROJECT_SOURCE_DIR}/benchmarks/workloads")
foreach(workload aes branchy memory modexp sha256)
  pzsim_add_guest_image(workload-${workload} CORES or1k SOURCES "${folder}/runtime.c" "${folder}/${workload}.c"
    OPTIONS -DRUNTIME_LINUX -DN=1 -ffreestanding LINK_OPTIONS -Wl,--defsym=__stack_top=__stack)
endforeach()
