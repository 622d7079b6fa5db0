# src/tables builds these into the program. They are linked for no scratchpad and so fit any, or none: the runner
# chooses where their operands and their stack lie.
foreach(image ecmul field modexp tate x25519)
  pzsim_add_guest_image(${image} SOURCES ${image}.c OPTIONS ${PZSIM_CRYPTO_OPTIONS}
    LINK_OPTIONS -Wl,--defsym=pz_scratchpad_size=0)
endforeach()
foreach(image aes b233 hash)
  pzsim_add_guest_image(${image} SOURCES ${image}.c OPTIONS ${PZSIM_CRYPTO_OPTIONS} CORES ${PZSIM_GUEST_CORES}
    LINK_OPTIONS -Wl,--defsym=pz_scratchpad_size=0)
endforeach()

pzsim_measure_kernels(b233 SOURCES b233.c OPTIONS ${PZSIM_CRYPTO_OPTIONS} CORES ${PZSIM_GUEST_CORES}
  KERNELS ecdsa_b233_base ecdsa_b233_coprocessor)
pzsim_measure_kernels(symmetric SOURCES aes.c OPTIONS ${PZSIM_CRYPTO_OPTIONS} CORES rv32 xtensa
  KERNELS aes_base aes_small aes_fast aes_bytewise aes_lightweight rv32/aes_scalar_crypto des_bytewise des_lightweight)
pzsim_measure_kernels(hash SOURCES hash.c OPTIONS ${PZSIM_CRYPTO_OPTIONS} CORES rv32 xtensa
  KERNELS hash_sha256 hash_sha256_lightweight rv32/hash_sha256_scalar_crypto)
pzsim_measure_kernels(portable-ciphers SOURCES aes.c OPTIONS ${PZSIM_CRYPTO_OPTIONS} CORES or1k
  KERNELS aes_base aes_bytewise des_bytewise)
pzsim_measure_kernels(portable-hash SOURCES hash.c OPTIONS ${PZSIM_CRYPTO_OPTIONS} CORES or1k KERNELS hash_sha256)
foreach(image ecmul modexp)
  pzsim_measure_kernels(${image} SOURCES ${image}.c OPTIONS ${PZSIM_CRYPTO_OPTIONS} CORES rv32 xtensa
    KERNELS ${image}_base ${image}_fast ${image}_secure ${image}_tuned rv32/${image}_tuned_zone_mac)
endforeach()
