# No loop should turn into a call of the C library, which is built for size and not for constant time.
set(PZSIM_CRYPTO_OPTIONS -fno-tree-loop-distribute-patterns CACHE INTERNAL "")

pzsim_add_guest_library(crypto
  HEADERS pzsim/crypto.h pzsim/kernel.h pzsim/lightweight.h pzsim/zone_mac.h
  OPTIONS ${PZSIM_CRYPTO_OPTIONS}
  PORTABLE_SOURCES
    aes_base.c
    aes_bytewise.c
    aes_keys.c
    aes_tables.c
    des_bytewise.c
    hash.c
    sha1.c
    sha256.c
  SOURCES
    aes_lightweight.c
    aes_zone.c
    core_arithmetic.c
    des_lightweight.c
    ecmul.c
    extension_field.c
    field.c
    inversion.c
    modexp.c
    pairing_curves.c
    point.c
    rv32/scalar_crypto.c
    sha256_lightweight.c
    tate_k2.c
    tate_k4.c
    tuned/ecmul.c
    tuned/general_formulas.c
    tuned/long_product.c
    tuned/long_sums.c
    tuned/pair.c
    tuned/power.c
    tuned/rv32/mac_arithmetic.c
    tuned/rv32/mac_formulas.c
    tuned/rv32/mac_unrolled.c
    tuned/rv32/mac_x25519.c
    tuned/select_row.c
    tuned/tate.c
    tuned/unrolled_product.c
    tuned/x25519.c
    tuned/x25519_frame.c
    zone_arithmetic.c)
