/* Traps, a timer and task switches that keep secrets in the zone. docs/context-switches.md is the manual. */
#ifndef PZSIM_TRAP_H
#define PZSIM_TRAP_H

#include <pzsim/firmware.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __XTENSA__
enum { PZ_REGISTER_COUNT = 16 };
#else
enum { PZ_REGISTER_COUNT = 32 };
#endif

/* The base registers of interrupted code, at the top of its own stack. Inside pz_zone_call that is the scratchpad, and
 * they may be secret: keep the pointer, never a copy. The zone's registers are not saved. */
typedef struct pz_frame {
    uint32_t pc;
    uint32_t status;                       /* mstatus, PS or SR */
    uint32_t shift;                        /* Xtensa's SAR */
    uint32_t registers[PZ_REGISTER_COUNT]; /* by number; without sp, a zero register, and gp and tp */
} __attribute__((aligned(16))) pz_frame;

typedef enum {
    PZ_TIMER,       /* the timer has run out, and is now stopped */
    PZ_SYSTEM_CALL, /* the frame's pc is already past it */
    PZ_OTHER_TRAP
} pz_trap_cause;

/* Runs with interrupts off, on a stack of 4 KiB in RAM. Returns the frame to go on with: this one, or another task's.
 */
typedef pz_frame* pz_trap_handler(pz_frame* frame, pz_trap_cause cause);

/* Sends every trap to the handler, and turns interrupts on. */
void pz_trap_install(pz_trap_handler* handler);
/* For a handler: says what the trap was, and ends the program with status 134. */
__attribute__((noreturn)) void pz_trap_abort(const pz_frame* frame);

/* One interrupt, after about that many cycles. It replaces any that is still to come. */
void pz_timer_start(uint32_t cycles);
void pz_timer_stop(void);

PZ_INLINE void pz_system_call(void) {
#ifdef __riscv
    __asm__ volatile("ecall" ::: "memory");
#elif defined(__or1k__)
    __asm__ volatile("l.sys 0" ::: "memory");
#else
    __asm__ volatile("syscall" ::: "memory");
#endif
}

/* A frame that starts function(argument) on a stack of its own, with interrupts on. The function must not return. */
pz_frame* pz_frame_new(void (*function)(void*), void* argument, void* stack_top);
#ifdef __riscv
/* Makes the frame go on in user mode, if the core has it. */
void pz_frame_drop_privilege(pz_frame* frame);
#endif

/* `pzsim cc` defines PZ_ZONE_GUARD as one of these, and PZ_ZONE_PARTITIONS, from the machine's settings. */
enum { PZ_GUARD_NONE, PZ_GUARD_ERASE, PZ_GUARD_PARTITION, PZ_GUARD_EXCLUSIVE, PZ_GUARD_PRIVILEGED };
#ifndef PZ_ZONE_GUARD
#define PZ_ZONE_GUARD PZ_GUARD_NONE
#define PZ_ZONE_PARTITIONS 2
#endif

/* The command line defines these two. */
extern char pz_scratchpad_base[], pz_scratchpad_size[];

PZ_INLINE int pz_is_in_scratchpad(const void* address) {
    return (uintptr_t)address - (uintptr_t)pz_scratchpad_base < (uintptr_t)pz_scratchpad_size;
}

/* The end of a task's partition, for pz_zone_call_on. PZ_LOCAL objects lie at the start of task 0's. */
#define pz_zone_partition_top(task)                                                                                    \
    ((void*)((uintptr_t)pz_scratchpad_base +                                                                           \
             ((task) + 1) * ((uintptr_t)pz_scratchpad_size / PZ_ZONE_PARTITIONS & ~15U)))

#ifdef __cplusplus
}
#endif
#endif
