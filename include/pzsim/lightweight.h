/* The lightweight instructions for DES, AES and SHA-256 from C: each is a macro pz_MNEMONIC.
 * docs/lightweight.md is the manual, and <pzsim/crypto.h> has whole ciphers that use them. */
#ifndef PZSIM_LIGHTWEIGHT_H
#define PZSIM_LIGHTWEIGHT_H

#include <pzsim/lightweight_intrinsics.h>

#if defined(__cplusplus) && !defined(_Static_assert)
#define _Static_assert static_assert
#endif

#endif
