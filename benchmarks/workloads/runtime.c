/* Start-up, output and exit for the speed workloads, on three targets:
 *
 *   -DRUNTIME_LINUX   RISC-V, ecall 64 (write) and 93 (exit)
 *   -DRUNTIME_HTIF    RISC-V, bare metal, tohost and fromhost
 *   neither           the host: cc -O2 -I. runtime.c WORKLOAD.c
 *
 * The RISC-V targets use no CSR and take no trap other than those two ecalls.
 * They rely on the ELF loader to zero .bss.
 */
#include "runtime.h"

#if defined(RUNTIME_LINUX)

static void system_call(long number, long arg0, long arg1, long arg2) {
    register long a0 __asm__("a0") = arg0;
    register long a1 __asm__("a1") = arg1;
    register long a2 __asm__("a2") = arg2;
    register long a7 __asm__("a7") = number;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

void print(const char* text, size_t size) {
    system_call(64, 1, (long)text, size);
}

_Noreturn void runtime_exit(int status) {
    for (;;) system_call(93, status, 0, 0);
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

__asm__(".pushsection .text.start, \"ax\"\n"
        ".globl _start\n"
        ".type _start, @function\n"
        "_start:\n"
        "    la sp, __stack_top\n"
        "    call main\n"
        "    tail runtime_exit\n"
        ".size _start, . - _start\n"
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
