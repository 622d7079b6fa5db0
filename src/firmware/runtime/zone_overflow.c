#include "runtime.h"

#include <signal.h>
#include <unistd.h>

/* The command line defines this for a machine that may erase the scratchpad, and the guard word with it. */
extern char pz_zone_is_guarded[] __attribute__((weak));

void pz_zone_overflow(uint32_t guard_word) {
    if (guard_word == 0 && pz_zone_is_guarded != NULL) return;
    static const char message[] = "pz_zone_call: the stack ran into the PZ_LOCAL objects; use less of either, or "
                                  "build and run with a larger zone.scratchpad.size\n";
    write(STDERR_FILENO, message, sizeof message - 1);
    _exit(128 + SIGABRT);
}
