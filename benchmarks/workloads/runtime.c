/* Start-up, output and exit for the speed workloads, on three targets:
 *
 *   -DRUNTIME_LINUX   RISC-V, OpenRISC or Xtensa, with Linux's write and exit
 *   -DRUNTIME_HTIF    RISC-V, bare metal, tohost and fromhost
 *   neither           the host: cc -O2 -I. runtime.c WORKLOAD.c
 *
 * The guests use no control register and take no trap other than those two calls.
 * They rely on the ELF loader to zero .bss. OpenRISC needs -Wl,-e,_start. Xtensa needs
 * src/firmware/runtime/xtensa/integer.c, and for QEMU -Wl,--defsym=base=0x10000000 before -T.
 */
#include "runtime.h"

#if defined(RUNTIME_LINUX)

#if defined(__or1k__)

enum { WRITE = 64, EXIT = 93 };

static void system_call(long number, long arg0, long arg1, long arg2) {
    register long r3 __asm__("r3") = arg0;
    register long r4 __asm__("r4") = arg1;
    register long r5 __asm__("r5") = arg2;
    register long r11 __asm__("r11") = number;
    __asm__ volatile("l.sys 1" : "+r"(r11) : "r"(r3), "r"(r4), "r"(r5) : "memory");
}

#elif defined(__XTENSA__)

enum { WRITE = 13, EXIT = 118 };

static void system_call(long number, long arg0, long arg1, long arg2) {
    register long a6 __asm__("a6") = arg0;
    register long a3 __asm__("a3") = arg1;
    register long a4 __asm__("a4") = arg2;
    register long a2 __asm__("a2") = number;
    __asm__ volatile("syscall" : "+r"(a2) : "r"(a6), "r"(a3), "r"(a4) : "memory");
}

#else

enum { WRITE = 64, EXIT = 93 };

static void system_call(long number, long arg0, long arg1, long arg2) {
    register long a0 __asm__("a0") = arg0;
    register long a1 __asm__("a1") = arg1;
    register long a2 __asm__("a2") = arg2;
    register long a7 __asm__("a7") = number;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

#endif

void print(const char* text, size_t size) {
    system_call(WRITE, 1, (long)text, size);
}

_Noreturn void runtime_exit(int status) {
    for (;;) system_call(EXIT, status, 0, 0);
}

#elif defined(RUNTIME_HTIF)

volatile uint32_t tohost[2] __attribute__((section(".tohost"), aligned(64)));
volatile uint32_t fromhost[2] __attribute__((section(".tohost"), aligned(64)));

/* A command is 64 bits, stored low word first: it is complete once the high
 * word is stored. The host clears tohost when it has taken the command. */
static void htif_send(uint32_t device, uint32_t command, uint32_t payload) {
    tohost[0] = payload;
    tohost[1] = device << 24 | command << 16;
    while (tohost[0] != 0) continue;
}

void print(const char* text, size_t size) {
    for (size_t i = 0; i < size; i++) htif_send(1, 1, (uint8_t)text[i]);
}

_Noreturn void runtime_exit(int status) {
    htif_send(0, 0, (uint32_t)status << 1 | 1);
    for (;;) continue;
}

#else

#include <stdio.h>

void print(const char* text, size_t size) {
    fwrite(text, 1, size, stdout);
}

#endif

#if defined(RUNTIME_LINUX) || defined(RUNTIME_HTIF)

#if defined(__or1k__)
#define START                                                                                                          \
    "l.movhi r1, hi(__stack_top)\n l.jal main\n l.ori r1, r1, lo(__stack_top)\n l.j runtime_exit\n l.or r3, r11, "     \
    "r11\n"
#elif defined(__XTENSA__)
#define START "movi sp, __stack_top\n call0 main\n call0 runtime_exit\n"
#else
#define START "la sp, __stack_top\n call main\n tail runtime_exit\n"
#endif

__asm__(".pushsection .text.start, \"ax\"\n"
        ".globl _start\n"
        ".type _start, @function\n"
        "_start:\n" START ".size _start, . - _start\n"
        ".popsection\n");

void* memcpy(void* dst, const void* src, size_t size) {
    uint8_t* to = dst;
    const uint8_t* from = src;
    while (size--) *to++ = *from++;
    return dst;
}

void* memset(void* dst, int value, size_t size) {
    uint8_t* to = dst;
    while (size--) *to++ = value;
    return dst;
}

#endif

int main(void) {
    uint32_t sum = workload();
    char line[9];
    for (int i = 0; i < 8; i++) line[i] = "0123456789abcdef"[sum >> (28 - 4 * i) & 15];
    line[8] = '\n';
    print(line, sizeof line);
    return 0;
}
