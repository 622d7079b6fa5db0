/* Doubling and addition in Jacobian coordinates, for any curve. Neither has a branch on its points. */
#include "formulas.h"

/* 10 products. Infinity and points of order two come out with Z = 0. */
void pz_point_double(const pz_curve* curve, pz_word* out, const pz_word* p, pz_word* slope) {
    const pz_field* field = curve->field;
    ELEMENT(m);
    ELEMENT(s);
    ELEMENT(t);
    /* m = 3 X^2 + a Z^4 */
    MUL(t, Z(p), Z(p));
    MUL(t, t, t);
    MUL(m, t, curve->a);
    MUL(t, X(p), X(p));
    ADD(m, m, t);
    ADD(t, t, t);
    ADD(m, m, t);
    /* Z' = 2 Y Z */
    MUL(t, Y(p), Z(p));
    ADD(Z(out), t, t);
    /* s = 4 X Y^2, t = 8 Y^4 */
    MUL(t, Y(p), Y(p));
    ADD(t, t, t);
    MUL(s, X(p), t);
    ADD(s, s, s);
    MUL(t, t, t);
    ADD(t, t, t);
    /* X' = m^2 - 2 s, Y' = m (s - X') - t */
    MUL(X(out), m, m);
    SUB(X(out), X(out), s);
    SUB(X(out), X(out), s);
    SUB(s, s, X(out));
    MUL(s, s, m);
    SUB(Y(out), s, t);
    if (slope != NULL) pz_fp_copy(field, slope, m);
}

/* 16 products. Opposite points give Z = 0; equal points give X = Z = 0. */
void pz_point_add(const pz_curve* curve, pz_word* out, const pz_word* p, const pz_word* q, pz_word* slope) {
    const pz_field* field = curve->field;
    ELEMENT(u);
    ELEMENT(s);
    ELEMENT(h);
    ELEMENT(r);
    ELEMENT(t);
    /* Over a common denominator, p is (u, s) and q - p is (h, r). */
    MUL(t, Z(q), Z(q));
    MUL(u, X(p), t);
    MUL(t, t, Z(q));
    MUL(s, Y(p), t);
    MUL(t, Z(p), Z(p));
    MUL(h, X(q), t);
    MUL(t, t, Z(p));
    MUL(r, Y(q), t);
    SUB(h, h, u);
    SUB(r, r, s);
    /* Z' = Zp Zq h */
    MUL(t, Z(p), Z(q));
    MUL(Z(out), t, h);
    /* X' = r^2 - h^3 - 2 u h^2, Y' = r (u h^2 - X') - s h^3 */
    MUL(t, h, h);
    MUL(u, u, t);
    MUL(h, h, t);
    MUL(t, r, r);
    SUB(t, t, h);
    SUB(t, t, u);
    SUB(X(out), t, u);
    SUB(u, u, X(out));
    MUL(u, u, r);
    MUL(s, s, h);
    SUB(Y(out), u, s);
    if (slope != NULL) pz_fp_copy(field, slope, r);
}
