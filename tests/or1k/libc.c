/* Prints what the C library makes of many inputs. The test compares that with the host's. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t next_random(void) {
    static uint64_t state = 1;
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static unsigned below(unsigned bound) {
    return (unsigned)(next_random() >> 33) % bound;
}

static const char* random_format(const char* size, const char* letters) {
    static char format[32];
    char* at = format;
    *at++ = '%';
    for (const char* flag = "-+ #0"; *flag != '\0'; flag++)
        if (below(4) == 0) *at++ = *flag;
    if (below(2) == 0) at += sprintf(at, "%u", 1 + below(25));
    if (below(2) == 0) at += sprintf(at, ".%u", below(20));
    sprintf(at, "%s%c|", size, letters[below((unsigned)strlen(letters))]);
    return format;
}

static double random_double(void) {
    static const uint64_t edges[] = {0, 1, 0x7ff0000000000000, 0x7ff8000000000000, 0x7fefffffffffffff};
    union {
        uint64_t bits;
        double value;
    } number = {next_random()};
    const unsigned kind = below(8);
    if (kind == 0) number.bits = (number.bits & 1ULL << 63) | edges[below(5)];
    if (kind < 2) return number.value;
    const double whole = (int)(number.bits % 2000001) - 1000000;
    return kind < 5 ? whole / (1 << below(24)) : whole / 997;
}

static void formats(void) {
    for (int round = 0; round < 400; round++) {
        const unsigned shift = below(64);
        const uint64_t integer = next_random() >> shift;
        const double real = random_double();
        int length = printf(random_format("", "diuoxX"), (unsigned)integer);
        length += printf(random_format("ll", "diuoxX"), (unsigned long long)integer);
        length += printf(random_format(round % 2 ? "h" : "hh", "dux"), (unsigned)integer);
        length += printf(random_format("", "eEfgG"), real);
        char text[8];
        length += snprintf(text, (size_t)round % 8 + 1, "%-*.*s%c%%", round % 9 - 4, round % 5 - 1, "abcdef", 'x');
        printf("%s %d\n", text, length);
    }
}

static void numbers(void) {
    static const char* const texts[] = {"",
                                        " -12x",
                                        "+0x1F",
                                        "0x",
                                        "0777",
                                        "zz",
                                        "-",
                                        "9223372036854775807",
                                        "9223372036854775808",
                                        "-9223372036854775808",
                                        "-9223372036854775809",
                                        "18446744073709551616"};
    for (size_t n = 0; n < sizeof texts / sizeof *texts; n++) {
        for (int base = 0; base <= 36; base += base < 16 ? 8 : 20) {
            char* end;
            errno = 0;
            const long long value = strtoll(texts[n], &end, base);
            printf("%lld %d %d ", value, (int)(end - texts[n]), errno == ERANGE);
            printf("%llu\n", strtoull(texts[n], NULL, base));
        }
    }
}

static int compare_bytes(const void* a, const void* b) {
    return memcmp(a, b, 3);
}

static int sign(int number) {
    return (number > 0) - (number < 0);
}

/* Blocks grow, shrink and go in random order, and each must keep its text. */
static void heap_and_strings(void) {
    char* blocks[16] = {0};
    for (int round = 0; round < 600; round++) {
        char** block = &blocks[below(16)];
        const size_t kept = *block == NULL ? 0 : strlen(*block), length = kept % 64 + below(40);
        if (*block != NULL) printf("%s\n", *block);
        char* text = *block == NULL ? calloc(length + 1, 1) : realloc(*block, length + 1);
        for (size_t n = kept; n < length; n++) text[n] = (char)('a' + below(3));
        text[length] = '\0';
        qsort(text, length / 3, 3, compare_bytes);
        memmove(text + (length > 4 && round % 2), text + (length > 4 && round % 3), length / 2);
        const char *first = strstr(text, "abc"), *last = strrchr(text, 'b');
        printf("%d %d %d ", first ? (int)(first - text) : -1, last ? (int)(last - text) : -1,
               sign(strcmp(text, "aab")));
        *block = text;
        if (below(4) == 0) free(*block), *block = NULL;
    }
}

int main(void) {
    formats();
    numbers();
    heap_and_strings();
    printf("%" PRIu32 " %08" PRIx32 " %" PRId64 " %zu\n", UINT32_MAX, (uint32_t)0xabc, INT64_MIN, sizeof(uint16_t));
    return 0;
}
