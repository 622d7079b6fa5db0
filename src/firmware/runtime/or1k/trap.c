#include "../trap_core.h"

enum { EVBAR = 11, SR = 17, EEAR = 48, TTMR = 0x5000, TTCR = 0x5100 };
enum { SUPERVISOR = 1, TICK_ENABLED = 2, INTERRUPTS_ENABLED = 4, FIRST_ARGUMENT = 3 };
enum { TICK_VECTOR = 0x500, SYSTEM_CALL_VECTOR = 0xc00 };
#define ONE_SHOT_WITH_INTERRUPT 0xa0000000U

#define READ_SPR(number, into) __asm__ volatile("l.mfspr %0, r0, %1" : "=r"(into) : "i"(number))
#define WRITE_SPR(number, value) __asm__ volatile("l.mtspr r0, %0, %1" ::"r"(value), "i"(number) : "memory")

extern char pz_trap_vectors[];
pz_trap_handler* pz_installed_handler;
uint32_t pz_trap_vector; /* the entry sets it */

/* The timer's period has 28 bits, so a longer wait goes on in laps. */
static uint32_t cycles_left;

void pz_trap_install(pz_trap_handler* handler) {
    pz_installed_handler = handler;
    uint32_t status;
    READ_SPR(SR, status);
    WRITE_SPR(EVBAR, pz_trap_vectors);
    WRITE_SPR(SR, status | TICK_ENABLED | INTERRUPTS_ENABLED);
}

pz_trap_details pz_last_trap(void) {
    pz_trap_details trap = {.code = pz_trap_vector >> 8};
    READ_SPR(EEAR, trap.address);
    return trap;
}

pz_frame* pz_trap_dispatch(pz_frame* frame) {
    if (pz_trap_vector == SYSTEM_CALL_VECTOR) return pz_installed_handler(frame, PZ_SYSTEM_CALL);
    if (pz_trap_vector != TICK_VECTOR) return pz_installed_handler(frame, PZ_OTHER_TRAP);
    if (cycles_left > 0) {
        pz_timer_start(cycles_left);
        return frame;
    }
    pz_timer_stop();
    return pz_installed_handler(frame, PZ_TIMER);
}

void pz_timer_start(uint32_t cycles) {
    enum { LONGEST_LAP = (1 << 28) - 1 };
    const uint32_t lap = cycles < LONGEST_LAP ? cycles : LONGEST_LAP;
    pz_timer_stop();
    cycles_left = cycles - lap;
    WRITE_SPR(TTCR, 0);
    WRITE_SPR(TTMR, ONE_SHOT_WITH_INTERRUPT | lap);
}

void pz_timer_stop(void) {
    WRITE_SPR(TTMR, 0);
}

pz_frame* pz_frame_new(void (*function)(void*), void* argument, void* stack_top) {
    pz_frame* frame = blank_frame(stack_top);
    frame->pc = (uintptr_t)function;
    frame->status = SUPERVISOR | TICK_ENABLED | INTERRUPTS_ENABLED;
    frame->registers[FIRST_ARGUMENT] = (uintptr_t)argument;
    return frame;
}
