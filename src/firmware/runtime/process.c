/* The ways in which a program ends. */
#include "runtime.h"

#include <signal.h>
#include <unistd.h>

REPLACEABLE void _exit(int status) {
    enum { NORMAL_EXIT = 0x20026 };
    uintptr_t block[] = {NORMAL_EXIT, (uintptr_t)status};
    for (;;) pz_semihost(SEMIHOST_EXIT_EXTENDED, block);
}

REPLACEABLE pid_t getpid(void) {
    return 1;
}

/* abort() and raise() end here, with the status that a shell reports for the signal. */
REPLACEABLE int kill(pid_t process __attribute__((unused)), int signal_number) {
    if (signal_number != 0) _exit(128 + signal_number);
    return 0;
}
