/* What each core supplies for <pzsim/trap.h>. */
#pragma once

#include <pzsim/trap.h>

/* Called by the trap entry. */
extern pz_trap_handler* pz_installed_handler;
pz_frame* pz_trap_dispatch(pz_frame* frame);

/* As the core's own registers have them. */
typedef struct pz_trap_details {
    uint32_t code, address;
} pz_trap_details;

pz_trap_details pz_last_trap(void);

/* A frame of zeros, just below `stack_top`. */
static inline pz_frame* blank_frame(void* stack_top) {
    pz_frame* frame = (pz_frame*)((uintptr_t)stack_top & -(uintptr_t) _Alignof(pz_frame)) - 1;
    *frame = (pz_frame){0};
    return frame;
}
