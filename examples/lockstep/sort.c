/* Sorts pseudo-random numbers, with loads and stores of each width, products and quotients. */
#include <stdint.h>

__asm__(".globl _start\n_start: li sp, 0x80010000; call main; li a7, 93; ecall");

enum { Count = 64 };
static volatile int16_t numbers[Count];
static volatile uint8_t digits[Count];

int main(void) {
    uint32_t seed = 1;
    for (int n = 0; n < Count; ++n) {
        seed = seed * 1664525 + 1013904223;
        const int16_t number = (int16_t)(seed >> 16);
        int place = n;
        for (; place > 0 && numbers[place - 1] > number; --place) numbers[place] = numbers[place - 1];
        numbers[place] = number;
        digits[n] = (uint8_t)(seed % (n + 1U));
    }
    volatile uint32_t sum = 0;
    for (int n = 0; n < Count; ++n) sum += digits[n];
    return numbers[0] <= numbers[Count - 1] ? 0 : 1;
}
