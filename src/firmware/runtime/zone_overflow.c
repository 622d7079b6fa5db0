#include "runtime.h"

#include <signal.h>
#include <unistd.h>

void pz_zone_overflow(void) {
    static const char message[] = "pz_zone_call: the stack ran into the PZ_LOCAL objects; use less of either, or "
                                  "build and run with a larger zone.scratchpad.size\n";
    write(STDERR_FILENO, message, sizeof message - 1);
    _exit(128 + SIGABRT);
}
