#include "../trap_core.h"

enum { EXCEPTION_MODE = 1 << 4, TIMER_BIT = 1 << 6, SYSTEM_CALL = 1, INTERRUPT = 4, FIRST_ARGUMENT = 2 };
/* CCOMPARE0 must be written before CCOUNT gets there, or the interrupt comes 2^32 cycles late. */
enum { SHORTEST_WAIT = 16 };

extern char pz_trap_vectors[];
pz_trap_handler* pz_installed_handler;

void pz_trap_install(pz_trap_handler* handler) {
    pz_installed_handler = handler;
    uint32_t status;
    __asm__ volatile("wsr.vecbase %1\n rsil %0, 0" : "=r"(status) : "r"(pz_trap_vectors) : "memory");
}

pz_trap_details pz_last_trap(void) {
    pz_trap_details trap;
    __asm__ volatile("rsr.exccause %0\n rsr.excvaddr %1" : "=r"(trap.code), "=r"(trap.address));
    return trap;
}

static uint32_t enabled_interrupts(void) {
    uint32_t enabled;
    __asm__ volatile("rsr.intenable %0" : "=r"(enabled));
    return enabled;
}

static void enable_interrupts(uint32_t enabled) {
    __asm__ volatile("wsr.intenable %0\n rsync" ::"r"(enabled) : "memory");
}

static int has_timer_run_out(void) {
    uint32_t pending;
    __asm__ volatile("rsr.interrupt %0" : "=r"(pending));
    return (pending & enabled_interrupts() & TIMER_BIT) != 0;
}

pz_frame* pz_trap_dispatch(pz_frame* frame) {
    const uint32_t code = pz_last_trap().code;
    if (code == SYSTEM_CALL) {
        frame->pc += 3;
        return pz_installed_handler(frame, PZ_SYSTEM_CALL);
    }
    if (code != INTERRUPT || !has_timer_run_out()) return pz_installed_handler(frame, PZ_OTHER_TRAP);
    pz_timer_stop();
    return pz_installed_handler(frame, PZ_TIMER);
}

void pz_timer_start(uint32_t cycles) {
    pz_timer_stop();
    uint32_t deadline;
    __asm__ volatile("rsr.ccount %0\n add %0, %0, %1\n wsr.ccompare0 %0"
                     : "=&r"(deadline)
                     : "r"(cycles < SHORTEST_WAIT ? SHORTEST_WAIT : cycles));
    enable_interrupts(enabled_interrupts() | TIMER_BIT);
}

void pz_timer_stop(void) {
    enable_interrupts(enabled_interrupts() & ~TIMER_BIT);
}

pz_frame* pz_frame_new(void (*function)(void*), void* argument, void* stack_top) {
    pz_frame* frame = blank_frame(stack_top);
    frame->pc = (uintptr_t)function;
    frame->status = EXCEPTION_MODE; /* which the return clears */
    frame->registers[FIRST_ARGUMENT] = (uintptr_t)argument;
    return frame;
}
