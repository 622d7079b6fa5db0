/* The timer of the zone preset and of QEMU's spike board. */
#ifndef CLINT_H
#define CLINT_H

#include <stdint.h>

#define MTIMECMP ((volatile uint32_t*)0x02004000)
#define MTIME ((volatile uint32_t*)0x0200bff8)

/* At 100 cycles a tick. The runs are too short to need the high words. */
enum { TICKS_BETWEEN_INTERRUPTS = 10 };

static inline void plan_next_interrupt(void) {
    MTIMECMP[0] = MTIME[0] + TICKS_BETWEEN_INTERRUPTS;
}

static inline void start_timer(void (*handler)(void)) {
    enum { TIMER_ENABLE = 0x80, GLOBAL_ENABLE = 8 };
    MTIMECMP[1] = 0;
    plan_next_interrupt();
    __asm__ volatile("csrw mtvec, %0; csrs mie, %1; csrs mstatus, %2"
                     :
                     : "r"(handler), "r"(TIMER_ENABLE), "r"(GLOBAL_ENABLE)
                     : "memory");
}

#endif
