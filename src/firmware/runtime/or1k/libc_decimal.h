/* The exact decimal digits of a double, for printf. */
#pragma once

#include <stdint.h>

/* The number is 0.DIGITS times 10 to the power `point`. It has no zero at either end. */
typedef struct decimal {
    int count, point;
    uint8_t digits[768];
} decimal;

/* Of the magnitude of a finite double with these bits. */
void pz_decimal_from(decimal* number, uint64_t bits);
/* To that many digits, with ties to even. */
void pz_decimal_round(decimal* number, int count);

static inline char digit_at(const decimal* number, int place) {
    return (char)('0' + (place >= 0 && place < number->count ? number->digits[place] : 0));
}
