/* Two tasks sum in all their registers and flags while the tick timer switches between them, at ever other cycles. */
#include <pzsim/trap.h>
#include <stdio.h>

static pz_frame* other;
static uint32_t switches, calls;
static volatile uint64_t other_sum;

__attribute__((noipa)) static uint64_t sum(uint32_t seed) {
    uint64_t total = 0;
    for (uint32_t n = 0; n < 20000; n++) total += n % 3 == 0 ? (uint64_t)n * seed : seed - n;
    return total;
}

static void task(void* seed) {
    other_sum = sum((uintptr_t)seed);
    for (;;) continue;
}

static pz_frame* handler(pz_frame* frame, pz_trap_cause cause) {
    if (cause == PZ_OTHER_TRAP) pz_trap_abort(frame);
    if (cause == PZ_SYSTEM_CALL) return calls++, frame;
    pz_frame* next = other;
    other = frame;
    pz_timer_start(300 + ++switches % 61);
    return next;
}

int main(void) {
    static char stack[1024];
    const uint64_t expected = sum(0xdeadbeef), other_expected = sum(0x87654321);
    other = pz_frame_new(task, (void*)0x87654321, stack + sizeof stack);
    pz_trap_install(handler);
    pz_timer_start(100);
    const uint64_t got = sum(0xdeadbeef);
    while (other_sum != other_expected) continue;
    pz_timer_stop();
    pz_system_call();
    printf("%d %d %lu\n", got == expected, switches > 1000, (unsigned long)calls);
    return *(volatile int*)0x50000000;
}
