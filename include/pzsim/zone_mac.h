/* The zone's multiply-accumulate instructions from C, on RV32: each is a macro pz_MNEMONIC.
 * docs/zone-mac.md is the manual. */
#ifndef PZSIM_ZONE_MAC_H
#define PZSIM_ZONE_MAC_H

#include <pzsim/zone.h>
#include <pzsim/zone_mac_intrinsics.h>

#endif
