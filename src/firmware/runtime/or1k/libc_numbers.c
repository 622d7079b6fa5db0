/* The conversions, random numbers and sorting of <stdlib.h>. */
#include "../runtime.h"

#include <ctype.h>
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>

static int digit_value(int letter) {
    return isdigit(letter) ? letter - '0' : isalpha(letter) ? tolower(letter) - 'a' + 10 : INT16_MAX;
}

/* For a type whose greatest value is `most`. */
static uint64_t parse(const char* text, char** end, int base, uint64_t most, bool is_signed) {
    const char* at = text;
    while (isspace(*at)) at++;
    const bool is_negative = *at == '-';
    if (*at == '-' || *at == '+') at++;
    if ((base == 0 || base == 16) && at[0] == '0' && tolower(at[1]) == 'x' && isxdigit(at[2])) at += 2, base = 16;
    if (base == 0) base = *at == '0' ? 8 : 10;

    const uint64_t limit = most + (is_signed && is_negative);
    uint64_t value = 0;
    bool overflows = false;
    for (; digit_value(*at) < base; text = ++at) {
        overflows |= value > (limit - digit_value(*at)) / base;
        value = value * base + digit_value(*at);
    }
    if (end != NULL) *end = (char*)text;
    if (overflows) return errno = ERANGE, limit;
    return is_negative ? -value : value;
}

unsigned long long strtoull(const char* text, char** end, int base) {
    return parse(text, end, base, UINT64_MAX, false);
}

long long strtoll(const char* text, char** end, int base) {
    return (long long)parse(text, end, base, INT64_MAX, true);
}

unsigned long strtoul(const char* text, char** end, int base) {
    return (unsigned long)parse(text, end, base, UINT32_MAX, false);
}

long strtol(const char* text, char** end, int base) {
    return (long)parse(text, end, base, INT32_MAX, true);
}

REPLACEABLE long atol(const char* text) {
    return strtol(text, NULL, 10);
}

REPLACEABLE int atoi(const char* text) {
    return (int)strtol(text, NULL, 10);
}

REPLACEABLE int abs(int number) {
    return number < 0 ? -number : number;
}

long labs(long number) {
    return number < 0 ? -number : number;
}

static uint64_t random_state = 1;

REPLACEABLE void srand(unsigned seed) {
    random_state = seed;
}

/* Knuth's MMIX multiplier. */
REPLACEABLE int rand(void) {
    random_state = random_state * 6364136223846793005U + 1;
    return (int)(random_state >> 33);
}

static void swap(char* a, char* b, size_t size) {
    for (size_t n = 0; n < size; n++) {
        const char kept = a[n];
        a[n] = b[n];
        b[n] = kept;
    }
}

/* Heapsort, which needs no memory. */
REPLACEABLE void qsort(void* items, size_t count, size_t size, int (*compare)(const void*, const void*)) {
    char* bytes = items;
    for (size_t unbuilt = count / 2; count > 1;) {
        if (unbuilt > 0)
            unbuilt--;
        else
            swap(bytes, bytes + size * --count, size);
        for (size_t parent = unbuilt, child; (child = 2 * parent + 1) < count; parent = child) {
            if (child + 1 < count && compare(bytes + size * child, bytes + size * (child + 1)) < 0) child++;
            if (compare(bytes + size * parent, bytes + size * child) >= 0) break;
            swap(bytes + size * parent, bytes + size * child, size);
        }
    }
}
