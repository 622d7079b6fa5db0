/* Critical sections, as an RTOS makes them: N times, it masks interrupts around a short update of a queue. */
#include "../runtime.h"
#include "clint.h"

#ifndef N
#define N 2000000
#endif

enum { SLOTS = 16 };

static volatile uint32_t queue[SLOTS], count;

__attribute__((interrupt, aligned(4))) static void on_tick(void) {
    plan_next_interrupt();
}

uint32_t workload(void) {
    start_timer(on_tick);
    uint32_t sum = 0;
    for (uint32_t n = 0; n < N; n++) {
        __asm__ volatile("csrci mstatus, 8" : : : "memory");
        sum += queue[count % SLOTS];
        queue[count++ % SLOTS] = sum ^ n;
        __asm__ volatile("csrsi mstatus, 8" : : : "memory");
    }
    return sum;
}
