/* What firmware built with `pzsim cc` may use on every core and machine. docs/firmware.md is the manual. */
#ifndef PZSIM_FIRMWARE_H
#define PZSIM_FIRMWARE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Puts a static object in the scratchpad, or in RAM on a machine that has none. Write it on the definition alone.
 * Each use has its own section, so constants and variables can mix and the linker drops what nothing refers to. */
#define PZ_LOCAL PZ_LOCAL_NUMBERED_(__COUNTER__)
#define PZ_LOCAL_NUMBERED_(number) PZ_LOCAL_SECTION_(number)
#define PZ_LOCAL_SECTION_(number) __attribute__((section(".pz_local." #number)))

/* The part of the scratchpad that PZ_LOCAL objects leave free. pz_zone_call's stack grows down from its top. */
extern char pz_zone_stack_bottom[], pz_zone_stack_top[];

/* Runs function(argument) with its stack in the scratchpad, then clears every base register that it may have changed.
 * Calls nest. The zone's registers and that stack keep their contents; pz_zone_erase() in <pzsim/zone.h> clears them.
 */
void pz_zone_call(void (*function)(void*), void* argument);
/* The same on a stack of your choice in the scratchpad, such as a task's partition. Nothing checks for overflow. */
void pz_zone_call_on(void (*function)(void*), void* argument, void* stack_top);

#define PZ_INLINE static __inline__ __attribute__((always_inline))

#if defined(__riscv)

/* The base ISA sets these aside as hints for custom use. */
#define PZ_SECRET_MARK_ "slt zero, %0, %1"
#define PZ_PUBLIC_MARK_ "sltu zero, %0, %1"

/* The cycles since reset. */
PZ_INLINE uint64_t pz_cycles(void) {
    uint32_t high, low, high_again;
    do {
        __asm__ volatile("rdcycleh %0\n rdcycle %1\n rdcycleh %2" : "=r"(high), "=r"(low), "=r"(high_again)::"memory");
    } while (__builtin_expect(high != high_again, 0));
    return (uint64_t)high << 32 | low;
}

#elif defined(__XTENSA__)

/* Conditional moves of a register to itself, which compilers never emit. */
#define PZ_SECRET_MARK_ "moveqz %0, %0, %1"
#define PZ_PUBLIC_MARK_ "movnez %0, %0, %1"

__attribute__((weak)) uint32_t pz_cycles_seen_[2];

/* The cycles since reset. CCOUNT has 32 bits, so the upper half is right if calls are under 2^32 cycles apart. */
PZ_INLINE uint64_t pz_cycles(void) {
    uint32_t low;
    __asm__ volatile("rsr.ccount %0" : "=r"(low)::"memory");
    if (__builtin_expect(low < pz_cycles_seen_[0], 0)) ++pz_cycles_seen_[1];
    pz_cycles_seen_[0] = low;
    return (uint64_t)pz_cycles_seen_[1] << 32 | low;
}

#elif defined(__or1k__)

/* An l.nop whose number holds those of the two registers. */
__asm__(".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, "
        "28, 29, 30, 31\n.set .Lpz_r\\n, \\n\n.endr");
#define PZ_SECRET_MARK_ "l.nop 0x6000 + 32 * .Lpz_%0 + .Lpz_%1"
#define PZ_PUBLIC_MARK_ "l.nop 0x6400 + 32 * .Lpz_%0 + .Lpz_%1"

/* The cycles since reset, from the simulator, which leaves the tick timer to the program. */
PZ_INLINE uint64_t pz_cycles(void) {
    register uint32_t low __asm__("r11"), high __asm__("r12");
    __asm__ volatile("l.nop 6" : "=r"(low), "=r"(high)::"memory");
    return (uint64_t)high << 32 | low;
}

#else
#error "<pzsim/firmware.h> is for guest code; compile it with 'pzsim cc'"
#endif

/* These declare bytes secret, or no longer secret. Each is one instruction that changes no state. */
PZ_INLINE void pz_secret(const volatile void* bytes, size_t size) {
    __asm__ volatile(PZ_SECRET_MARK_ : : "r"(bytes), "r"(size) : "memory");
}

PZ_INLINE void pz_public(const volatile void* bytes, size_t size) {
    __asm__ volatile(PZ_PUBLIC_MARK_ : : "r"(bytes), "r"(size) : "memory");
}

#ifdef __cplusplus
}
#endif
#endif
