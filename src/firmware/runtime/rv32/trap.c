#include "../trap_core.h"

enum { INTERRUPTS_ON = 1 << 3, INTERRUPTS_WERE_ON = 1 << 7, CAME_FROM_MACHINE_MODE = 3 << 11, TIMER_ENABLE = 1 << 7 };
enum { USER_CALL = 8, MACHINE_CALL = 11, FIRST_ARGUMENT = 10 };
#define TIMER_INTERRUPT 0x80000007

/* The command line defines these two from the machine's settings. */
extern volatile uint32_t pz_clint_base[];
extern char pz_clint_cycles_per_tick[];
#define DEADLINE (&pz_clint_base[0x4000 / 4])
#define TIME (&pz_clint_base[0xbff8 / 4])

void pz_trap_entry(void);
pz_trap_handler* pz_installed_handler;

void pz_trap_install(pz_trap_handler* handler) {
    pz_installed_handler = handler;
    __asm__ volatile("csrw mscratch, zero\n csrw mtvec, %0\n csrs mstatus, %1" ::"r"(pz_trap_entry), "r"(INTERRUPTS_ON)
                     : "memory");
}

pz_trap_details pz_last_trap(void) {
    pz_trap_details trap;
    __asm__ volatile("csrr %0, mcause\n csrr %1, mtval" : "=r"(trap.code), "=r"(trap.address));
    return trap;
}

pz_frame* pz_trap_dispatch(pz_frame* frame) {
    switch (pz_last_trap().code) {
    case TIMER_INTERRUPT: pz_timer_stop(); return pz_installed_handler(frame, PZ_TIMER);
    case USER_CALL:
    case MACHINE_CALL: frame->pc += 4; return pz_installed_handler(frame, PZ_SYSTEM_CALL);
    default: return pz_installed_handler(frame, PZ_OTHER_TRAP);
    }
}

void pz_timer_start(uint32_t cycles) {
    pz_timer_stop();
    uint32_t high, low;
    do {
        high = TIME[1];
        low = TIME[0];
    } while (high != TIME[1]);
    const uint64_t deadline = ((uint64_t)high << 32 | low) + cycles / (uintptr_t)pz_clint_cycles_per_tick;
    DEADLINE[0] = (uint32_t)deadline;
    DEADLINE[1] = deadline >> 32;
    __asm__ volatile("csrs mie, %0" ::"r"(TIMER_ENABLE) : "memory");
}

void pz_timer_stop(void) {
    __asm__ volatile("csrc mie, %0" ::"r"(TIMER_ENABLE) : "memory");
}

pz_frame* pz_frame_new(void (*function)(void*), void* argument, void* stack_top) {
    pz_frame* frame = blank_frame(stack_top);
    frame->pc = (uintptr_t)function;
    frame->status = INTERRUPTS_WERE_ON | CAME_FROM_MACHINE_MODE;
    frame->registers[FIRST_ARGUMENT] = (uintptr_t)argument;
    return frame;
}

void pz_frame_drop_privilege(pz_frame* frame) {
    frame->status &= ~CAME_FROM_MACHINE_MODE;
}
