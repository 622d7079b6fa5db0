#include "trap_core.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

void pz_trap_abort(const pz_frame* frame) {
    const pz_trap_details trap = pz_last_trap();
    fprintf(stderr, "an unexpected trap at 0x%08lx: cause %lu, address or value 0x%08lx%s\n", (unsigned long)frame->pc,
            (unsigned long)trap.code, (unsigned long)trap.address,
            pz_is_in_scratchpad((void*)trap.address) ? ", in the scratchpad; see zone.guard" : "");
    _exit(128 + SIGABRT);
}
