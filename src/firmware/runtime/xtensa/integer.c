/* The multiplications and divisions that GCC calls. Debian's libgcc leaves them to the ESP8266's ROM.
 * The multiplications have no branch, so they take the same cycles for all values. */
#include "../runtime.h"

#include <stddef.h>

uint64_t __udivmoddi4(uint64_t dividend, uint64_t divisor, uint64_t* remainder);

/* Each partial sum fits 32 bits, so there is no carry to test. */
static inline uint32_t product_high(uint32_t a, uint32_t b) {
    const uint16_t a_low = (uint16_t)a, b_low = (uint16_t)b;
    const uint32_t first = (a >> 16) * b_low + ((uint32_t)a_low * b_low >> 16);
    const uint32_t second = (b >> 16) * a_low + (first & 0xffff);
    return (a >> 16) * (b >> 16) + (first >> 16) + (second >> 16);
}

REPLACEABLE uint64_t __umulsidi3(uint32_t a, uint32_t b) {
    return (uint64_t)product_high(a, b) << 32 | a * b;
}

REPLACEABLE uint64_t __muldi3(uint64_t a, uint64_t b) {
    const uint32_t a_low = (uint32_t)a, b_low = (uint32_t)b;
    const uint32_t high = product_high(a_low, b_low) + a_low * (uint32_t)(b >> 32) + (uint32_t)(a >> 32) * b_low;
    return (uint64_t)high << 32 | a_low * b_low;
}

struct division {
    uint32_t quotient, remainder;
};

/* One step for each bit that the quotient can have. */
static inline struct division divide(uint32_t dividend, uint32_t divisor) {
    if (divisor == 0) __builtin_trap();
    struct division result = {0, dividend};
    if (dividend < divisor) return result;
    int steps = __builtin_clz(divisor) - __builtin_clz(dividend);
    for (divisor <<= steps; steps >= 0; --steps, divisor >>= 1) {
        result.quotient <<= 1;
        if (result.remainder < divisor) continue;
        result.remainder -= divisor;
        ++result.quotient;
    }
    return result;
}

REPLACEABLE uint32_t __udivsi3(uint32_t dividend, uint32_t divisor) {
    return divide(dividend, divisor).quotient;
}

REPLACEABLE uint32_t __umodsi3(uint32_t dividend, uint32_t divisor) {
    return divide(dividend, divisor).remainder;
}

#define MAGNITUDE(type, value) ((value) < 0 ? -(type)(value) : (type)(value))

REPLACEABLE int32_t __divsi3(int32_t dividend, int32_t divisor) {
    const uint32_t quotient = divide(MAGNITUDE(uint32_t, dividend), MAGNITUDE(uint32_t, divisor)).quotient;
    return (int32_t)((dividend ^ divisor) < 0 ? -quotient : quotient);
}

REPLACEABLE uint64_t __udivdi3(uint64_t dividend, uint64_t divisor) {
    return __udivmoddi4(dividend, divisor, NULL);
}

REPLACEABLE uint64_t __umoddi3(uint64_t dividend, uint64_t divisor) {
    uint64_t remainder = 0;
    __udivmoddi4(dividend, divisor, &remainder);
    return remainder;
}

REPLACEABLE int64_t __divdi3(int64_t dividend, int64_t divisor) {
    const uint64_t quotient = __udivmoddi4(MAGNITUDE(uint64_t, dividend), MAGNITUDE(uint64_t, divisor), NULL);
    return (int64_t)((dividend ^ divisor) < 0 ? -quotient : quotient);
}
