pzsim_add_guest_library(b233
  HEADERS pzsim/b233.h
  OPTIONS ${PZSIM_CRYPTO_OPTIONS}
  PORTABLE_SOURCES binary_field.c coprocessor.c ecdsa.c prime_field.c software.c)
