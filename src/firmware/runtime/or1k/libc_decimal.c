#include "libc_decimal.h"

/* Here the lowest digit comes first. The factor is below 2^28. */
static void multiply_and_add(decimal* number, uint32_t factor, uint32_t carry) {
    for (int n = 0; n < number->count || carry > 0; n++) {
        if (n == number->count) number->digits[number->count++] = 0;
        carry += number->digits[n] * factor;
        number->digits[n] = carry % 10;
        carry /= 10;
    }
}

static void drop_trailing_zeros(decimal* number) {
    while (number->count > 0 && number->digits[number->count - 1] == 0) number->count--;
}

/* Dividing by 2 is multiplying by 5 and moving the point. */
void pz_decimal_from(decimal* number, uint64_t bits) {
    enum { FRACTION_BITS = 52, LEAST_EXPONENT = -1074, STRIDE = 12, TWO_TO_STRIDE = 4096, FIVE_TO_STRIDE = 244140625 };
    const int biased = (int)(bits >> FRACTION_BITS & 0x7ff);
    const uint64_t mantissa = (bits & ((1ULL << FRACTION_BITS) - 1)) | (uint64_t)(biased != 0) << FRACTION_BITS;
    const int exponent = LEAST_EXPONENT + (biased != 0 ? biased - 1 : 0);
    number->count = 0;
    for (int shift = 48; shift >= 0; shift -= 16) multiply_and_add(number, 1 << 16, mantissa >> shift & 0xffff);
    int left = exponent < 0 ? -exponent : exponent;
    for (; left >= STRIDE; left -= STRIDE) multiply_and_add(number, exponent < 0 ? FIVE_TO_STRIDE : TWO_TO_STRIDE, 0);
    for (; left > 0; left--) multiply_and_add(number, exponent < 0 ? 5 : 2, 0);

    number->point = mantissa == 0 ? 1 : number->count + (exponent < 0 ? exponent : 0);
    for (int low = 0, high = number->count - 1; low < high; low++, high--) {
        const uint8_t digit = number->digits[low];
        number->digits[low] = number->digits[high];
        number->digits[high] = digit;
    }
    drop_trailing_zeros(number);
}

void pz_decimal_round(decimal* number, int count) {
    if (count >= number->count) return;
    const char first_dropped = digit_at(number, count);
    const int is_tie = first_dropped == '5' && count + 1 == number->count;
    const int goes_up = is_tie ? digit_at(number, count - 1) % 2 : first_dropped >= '5';
    number->count = count < 0 ? 0 : count;
    if (goes_up) {
        while (number->count > 0 && number->digits[number->count - 1] == 9) number->count--;
        if (number->count == 0) number->digits[number->count++] = 0, number->point++;
        number->digits[number->count - 1]++;
    }
    drop_trailing_zeros(number);
}
