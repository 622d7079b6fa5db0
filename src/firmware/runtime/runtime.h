/* What the parts of the runtime share. */
#pragma once

#include <stdint.h>

/* A program may define any of the C library's hooks itself. */
#define REPLACEABLE __attribute__((weak))

enum semihosting_operation {
    SEMIHOST_OPEN = 0x01,
    SEMIHOST_WRITE = 0x05,
    SEMIHOST_READ = 0x06,
    SEMIHOST_EXIT_EXTENDED = 0x20,
    SEMIHOST_ELAPSED = 0x30,
    SEMIHOST_TICK_FREQUENCY = 0x31
};

uintptr_t pz_semihost(enum semihosting_operation operation, void* block);

/* Called by _start. `arguments` is argc followed by argv, as Linux lays them out, or NULL. */
_Noreturn void pz_start(uintptr_t* arguments);

/* pz_zone_call ends here if its guard word has changed. */
void pz_zone_overflow(uint32_t guard_word);
