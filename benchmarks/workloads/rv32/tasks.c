/* The load of a small RTOS: four tasks that a timer preempts every 1,000 cycles, with critical sections.
 * Each does N rounds of work. */
#include "../runtime.h"
#include "clint.h"

#ifndef N
#define N 50000
#endif

enum { TASKS = 4, STACK_WORDS = 256, FRAME_WORDS = 32, ITEMS = 64 };

static uint32_t stacks[TASKS][STACK_WORDS] __attribute__((aligned(16)));
static uint32_t* frames[TASKS];
static unsigned running;
static volatile uint32_t total, finished;

uint32_t* schedule(uint32_t* frame) {
    plan_next_interrupt();
    frames[running] = frame;
    running = (running + 1) % TASKS;
    return frames[running];
}

/* Word 0 of a frame is the pc, and word n is register xn. */
#define SAVED "1,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"
__attribute__((naked, aligned(4))) static void switch_task(void) {
    __asm__("addi sp, sp, -128\n"
            ".irp n," SAVED "\n sw x\\n, 4 * \\n(sp)\n .endr\n"
            "csrr t0, mepc\n sw t0, 0(sp)\n"
            "mv a0, sp\n call schedule\n mv sp, a0\n"
            "lw t0, 0(sp)\n csrw mepc, t0\n"
            ".irp n," SAVED "\n lw x\\n, 4 * \\n(sp)\n .endr\n"
            "addi sp, sp, 128\n mret");
}

static void add_atomically(volatile uint32_t* to, uint32_t amount) {
    __asm__ volatile("csrci mstatus, 8" : : : "memory");
    *to += amount;
    __asm__ volatile("csrsi mstatus, 8" : : : "memory");
}

static void work(uint32_t state) {
    uint32_t items[ITEMS];
    for (int round = 0; round < N; round++) {
        for (int i = 0; i < ITEMS; i++) items[i] = random32(&state);
        uint32_t sum = 0;
        for (int i = 0; i < ITEMS; i++) sum = mix(sum, items[items[i] % ITEMS]);
        add_atomically(&total, sum);
    }
    add_atomically(&finished, 1);
}

static void task(uint32_t seed) {
    work(seed);
    for (;;) __asm__ volatile("wfi");
}

uint32_t workload(void) {
    for (unsigned n = 1; n < TASKS; n++) {
        frames[n] = stacks[n] + STACK_WORDS - FRAME_WORDS;
        frames[n][0] = (uint32_t)task;
        frames[n][10] = n + 1;
    }
    start_timer(switch_task);
    work(1);
    while (finished < TASKS) __asm__ volatile("wfi");
    return total;
}
