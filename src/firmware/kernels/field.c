/* One operation in Fp, Fp2 or Fp4, between the conversions to and from Montgomery form. */
#include <pzsim/crypto.h>
#include <pzsim/kernel.h>

PZ_INPUT(p);
PZ_INPUT(a);
PZ_INPUT(b);
PZ_OUTPUT(c);

typedef void operation(const pz_field* field, size_t degree, pz_word* out, const pz_word* a, const pz_word* b);

static void run(operation* operate) {
    const size_t words = pz_in_p.size / 4, degree = pz_in_a.size / pz_in_p.size;
    pz_word *a = pz_in_a.data, *b = pz_in_b.data, *c = pz_out_c.data;
    PZ_FIELD(field, &pz_zone_arithmetic, pz_in_p.data, words);
    for (size_t i = 0; i < pz_in_a.size / 4; i += words) pz_fp_enter(field, a + i, a + i);
    for (size_t i = 0; i < pz_in_b.size / 4; i += words) pz_fp_enter(field, b + i, b + i);
    operate(field, degree, c, a, b);
    for (size_t i = 0; i < pz_out_c.size / 4; i += words) pz_fp_leave(field, c + i, c + i);
}

static void times_minus_2(const pz_field* field, size_t degree, pz_word* out, const pz_word* a,
                          const pz_word* b __attribute__((unused))) {
    for (size_t i = 0; i < degree * field->words; i += field->words) pz_fp_times_minus_2(field, out + i, a + i);
}

static void invert_fast(const pz_field* field, size_t degree, pz_word* out, const pz_word* a,
                        const pz_word* b __attribute__((unused))) {
    pz_fpk_invert(field, degree, out, a, pz_fp_invert_fast);
}

static void invert_secure(const pz_field* field, size_t degree, pz_word* out, const pz_word* a,
                          const pz_word* b __attribute__((unused))) {
    pz_fpk_invert(field, degree, out, a, pz_fp_invert_secure);
}

PZ_KERNEL(field_add) {
    run(pz_fpk_add);
}

PZ_KERNEL(field_subtract) {
    run(pz_fpk_subtract);
}

PZ_KERNEL(field_multiply) {
    run(pz_fpk_multiply);
}

PZ_KERNEL(field_times_minus_2) {
    run(times_minus_2);
}

PZ_KERNEL(field_invert_fast) {
    run(invert_fast);
}

PZ_KERNEL(field_invert_secure) {
    run(invert_secure);
}
