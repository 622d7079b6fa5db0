/* ECDSA verification (FIPS 186-4) on y^2 + xy = x^3 + x^2 + b, as lists of the co-processor's commands.
 *
 * The sum u1 * G + u2 * Q grows in Lopez and Dahab's coordinates, x = X / Z and y = Y / Z^2, with Z = 0 at infinity.
 * Shamir's trick doubles it once for each bit of both scalars, and then adds G, Q or H = G + Q.
 * Each step leaves Z^2 in T1. The core chooses the next step while that is worked out. */
#include "b233.h"

enum operand { ZERO, ONE, B, GX, GY, QX, QY, HX, HY, X, Y, Z, T1, T2, T3, T4, T5, R, U1, U2 };

#define ADD(d, a, b) PZ_B233_COMMAND(PZ_F2M_ADD, d, a, b)
#define MUL(d, a, b) PZ_B233_COMMAND(PZ_F2M_MULTIPLY, d, a, b)
#define SQR(d, a) PZ_B233_COMMAND(PZ_F2M_SQUARE, d, a, 0)
#define MOV(d, a) PZ_B233_COMMAND(PZ_B233_MOVE, d, a, 0)
#define FP(operation, d, a, b) PZ_B233_COMMAND(PZ_FP_##operation, d, a, b)

static const element order = PZ_B233_ORDER;
static const element constants[] = {
    [ONE] = {1},
    [B] = {0x7d8f90ad, 0x81fe115f, 0x20e9ce42, 0x213b333b, 0x0923bb58, 0x332c7f8c, 0x647ede6c, 0x066},
    [GX] = {0x71fd558b, 0xf8f8eb73, 0x391f8b36, 0x5fef65bc, 0x39f1bb75, 0x8313bb21, 0xc9dfcbac, 0x0fa},
    [GY] = {0x01f81052, 0x36716f7e, 0xf867a7ca, 0xbf8a0bef, 0xe58528be, 0x03350678, 0x6a08a419, 0x100}};

/* clang-format off */
/* T1 = y^2 + xy + x^3 + x^2 + b. */
static const uint32_t curve_equation[] = {
    ADD(T1, QX, QY), MUL(T1, T1, QY), SQR(T2, QX), ADD(T3, QX, ONE), MUL(T2, T2, T3), ADD(T1, T1, T2), ADD(T1, T1, B), 0};

/* From the digest in U1 and s in U2. Adding 0 reduces. */
static const uint32_t scalars[] = {
    FP(ADD, U1, U1, ZERO), FP(INVERT, U2, U2, 0), FP(MULTIPLY, U1, U1, U2), FP(MULTIPLY, U2, R, U2), 0};

/* Z' = X^2 Z^2, X' = X^4 + b Z^4, Y' = b Z^4 Z' + X' (Z' + Y^2 + b Z^4). */
static const uint32_t doubling[] = {
    SQR(T2, X), MUL(Z, T1, T2), SQR(T1, T1), MUL(T1, T1, B), SQR(X, T2), ADD(X, X, T1),
    SQR(Y, Y), ADD(Y, Y, Z), ADD(Y, Y, T1), MUL(Y, Y, X), MUL(T1, T1, Z), ADD(Y, Y, T1), SQR(T1, Z), 0};

/* What adds an affine point (x, y). */
typedef struct addend {
    uint32_t load[5];
    /* T2 = y Z^2 + Y and T3 = x Z + X are both 0 if the points are equal. T4 = Z T3. */
    uint32_t compare[6];
    /* Z' = T4^2, E = T2 T4, X' = T2^2 + T3^2 (T4 + Z^2) + E, Y' = (E + Z') (X' + x Z') + (x + y) Z'^2. */
    uint32_t add[18];
} addend;

#define ADDEND(x, y) {                                                                                                 \
    {MOV(Z, ONE), MOV(X, x), MOV(Y, y), SQR(T1, Z)},                                                                   \
    {MUL(T2, y, T1), ADD(T2, T2, Y), MUL(T3, x, Z), ADD(T3, T3, X), MUL(T4, Z, T3)},                                   \
    {SQR(Z, T4), MUL(T5, T2, T4), SQR(X, T2), SQR(T3, T3), ADD(T4, T4, T1), MUL(T3, T3, T4), ADD(X, X, T3),            \
     ADD(X, X, T5), MUL(T1, x, Z), ADD(T1, T1, X), ADD(T5, T5, Z), MUL(Y, T5, T1), SQR(T1, Z), ADD(T2, x, y),          \
     MUL(T1, T1, T2), ADD(Y, Y, T1), SQR(T1, Z)}}

/* By the bits of u2 and u1, less 1. */
static const addend addends[] = {ADDEND(GX, GY), ADDEND(QX, QY), ADDEND(HX, HY)};

static const uint32_t keep_as_h[] = {
    PZ_B233_COMMAND(PZ_F2M_INVERT, T1, Z, 0), MUL(HX, X, T1), SQR(T1, T1), MUL(HY, Y, T1), MOV(Z, ZERO), 0};

/* T1 = x - r modulo the order. */
static const uint32_t compare_with_r[] = {
    PZ_B233_COMMAND(PZ_F2M_INVERT, T1, Z, 0), MUL(T1, X, T1), FP(ADD, T1, T1, ZERO), FP(SUBTRACT, T1, T1, R), 0};
/* clang-format on */

/* The operand must not be the result of the last command, unless that has been waited for. */
static bool is_zero(const field_unit* unit, enum operand which) {
    return equals_word(unit->operands[which], 0);
}

static void add(const field_unit* unit, const addend* point) {
    if (is_zero(unit, Z)) {
        unit->start(unit, point->load);
        return;
    }
    unit->start(unit, point->compare);
    unit->start(unit, is_zero(unit, T3) && is_zero(unit, T2) ? doubling : point->add);
}

static bool is_scalar(const element a) {
    return !equals_word(a, 0) && is_below(a, order);
}

/* The curve has twice as many points as the group, which holds those whose x has the trace 1. */
static bool has_valid_key(const field_unit* unit, const pz_b233_signed* input) {
    if ((input->qx[PZ_B233_WORDS - 1] | input->qy[PZ_B233_WORDS - 1]) >> PZ_B233_BITS % 32 != 0) return false;
    unit->start(unit, curve_equation);
    unit->wait();
    return is_zero(unit, T1) && bit_of(input->qx, 0) != bit_of(input->qx, 159);
}

/* Its leftmost 233 bits. */
static void load_digest(volatile uint32_t* to, const uint8_t* digest, size_t bytes) {
    enum { MOST_BYTES = (PZ_B233_BITS + 7) / 8 };
    const unsigned surplus = bytes >= MOST_BYTES ? 8 * MOST_BYTES - PZ_B233_BITS : 0;
    uint32_t words[PZ_B233_WORDS + 1] = {0};
    if (bytes > MOST_BYTES) bytes = MOST_BYTES;
    for (size_t i = 0; i < bytes; i++) words[i / 4] |= (uint32_t)digest[bytes - 1 - i] << i % 4 * 8;
    FOR_EACH_WORD(i) to[i] = words[i] >> surplus | words[i + 1] << 1 << (31 - surplus);
}

bool pz_b233_verify(const field_unit* unit, const pz_b233_signed* input) {
    volatile uint32_t(*operands)[PZ_B233_WORDS] = unit->operands;
    if (!is_scalar(input->r) || !is_scalar(input->s)) return false;
    for (size_t n = 0; n < sizeof constants / sizeof *constants; n++) copy(operands[n], constants[n]);
    copy(operands[QX], input->qx);
    copy(operands[QY], input->qy);
    copy(operands[R], input->r);
    copy(operands[U2], input->s);
    load_digest(operands[U1], input->digest, input->digest_bytes);
    if (!has_valid_key(unit, input)) return false;
    unit->start(unit, scalars);

    unit->start(unit, addends[0].load);
    add(unit, &addends[1]);
    const bool h_is_infinity = is_zero(unit, Z);
    unit->start(unit, keep_as_h);
    unit->wait();

    for (unsigned bit = PZ_B233_BITS; bit-- > 0;) {
        const unsigned which = bit_of(operands[U1], bit) + 2 * bit_of(operands[U2], bit);
        if (!is_zero(unit, Z)) unit->start(unit, doubling);
        if (which != 0 && !(which == 3 && h_is_infinity)) add(unit, &addends[which - 1]);
    }
    unit->start(unit, compare_with_r);
    unit->wait();
    return !is_zero(unit, Z) && is_zero(unit, T1);
}
