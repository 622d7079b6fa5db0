# The programs over which the tables take OpenRISC's instructions per cycle, with enough rounds to outweigh their set-up.
set(folder "${PROJECT_SOURCE_DIR}/benchmarks/workloads")
set(workloads aes branchy memory modexp sha256)
set(their_rounds 30 10 20 1 10)
foreach(workload rounds IN ZIP_LISTS workloads their_rounds)
  pzsim_add_guest_image(workload-${workload} CORES or1k SOURCES "${folder}/runtime.c" "${folder}/${workload}.c"
    OPTIONS -DRUNTIME_LINUX -DN=${rounds} -ffreestanding LINK_OPTIONS -Wl,--defsym=__stack_top=__stack)
endforeach()
