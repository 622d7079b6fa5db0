/* What the parts of the B-233 library share. */
#pragma once

#include <pzsim/b233.h>

typedef uint32_t element[PZ_B233_WORDS];

#define FOR_EACH_WORD(i) for (size_t i = 0; (i) < PZ_B233_WORDS; (i)++)
/* The tables measure these functions, so each stays one of its own. A result may be an operand. */
#define FIELD_OPERATION __attribute__((noinline, noclone))

FIELD_OPERATION void pz_f2m_add(element c, const element a, const element b);
FIELD_OPERATION void pz_f2m_square(element c, const element a);
FIELD_OPERATION void pz_f2m_multiply(element c, const element a, const element b);
FIELD_OPERATION void pz_f2m_invert(element c, const element a);
FIELD_OPERATION void pz_b233_fp_add(element c, const element a, const element b);
FIELD_OPERATION void pz_b233_fp_subtract(element c, const element a, const element b);
FIELD_OPERATION void pz_b233_fp_multiply(element c, const element a, const element b);
FIELD_OPERATION void pz_b233_fp_invert(element c, const element a);

/* What carries out commands: the co-processor, or C. */
typedef struct field_unit {
    volatile uint32_t (*operands)[PZ_B233_WORDS];
    /* The list ends with 0. On return, its last command may still be at work. */
    void (*start)(const struct field_unit* unit, const uint32_t* commands);
    void (*wait)(void);
} field_unit;

bool pz_b233_verify(const field_unit* unit, const pz_b233_signed* input);

static inline void copy(volatile uint32_t* to, const volatile uint32_t* from) {
    FOR_EACH_WORD(i) to[i] = from[i];
}

static inline bool bit_of(const volatile uint32_t* a, unsigned number) {
    return a[number / 32] >> number % 32 & 1;
}

static inline bool equals_word(const volatile uint32_t* a, uint32_t word) {
    FOR_EACH_WORD(i) {
        if (a[i] != (i == 0 ? word : 0)) return false;
    }
    return true;
}

static inline bool is_below(const element a, const element b) {
    size_t i = PZ_B233_WORDS - 1;
    while (i > 0 && a[i] == b[i]) i--;
    return a[i] < b[i];
}
