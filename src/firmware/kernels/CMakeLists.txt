# src/tables builds these into the program. They are linked for no scratchpad and so fit any, or none: the runner
# chooses where their operands and their stack lie.
foreach(image aes ecmul field hash modexp tate)
  pzsim_add_guest_image(${image} SOURCES ${image}.c OPTIONS ${PZSIM_CRYPTO_OPTIONS}
    LINK_OPTIONS -Wl,--defsym=pz_scratchpad_size=0)
endforeach()

pzsim_measure_kernels(aes SOURCES aes.c OPTIONS ${PZSIM_CRYPTO_OPTIONS} CORES rv32 xtensa KERNELS aes_base aes_fast)
