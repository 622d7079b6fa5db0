/* Adds a timer interrupt every 1,000 cycles to any workload. Link with --wrap=workload. */
#include "clint.h"

uint32_t plain_workload(void) __asm__("__real_workload");
uint32_t ticking_workload(void) __asm__("__wrap_workload");

static volatile uint32_t ticks;

__attribute__((interrupt, aligned(4))) static void on_tick(void) {
    plan_next_interrupt();
    ticks++;
}

uint32_t ticking_workload(void) {
    start_timer(on_tick);
    return plain_workload();
}
