/* Applies each statement of STATEMENTS to a list of zone states, which the test has put at STATES. */
#include <pzsim/zone.h>
#ifdef __riscv
#include <pzsim/zone_mac.h>
#endif

struct state {
    uint32_t cr[3][4], temp[4][4], hi[4], lo[4], memory[4];
    uint32_t predicate, carry, carry2, sbox_in, r;
};

#define TEMPORARIES(X) X(0) X(1) X(2) X(3)
#define REGISTERS(X) X(0) X(1) X(2)

static void set_predicate(uint32_t bit) {
    pz_reset_predicate();
    if (bit) pz_set_predicate();
}

static void enter(const struct state* s) {
#define LOAD_TEMPORARY(n) pz_cr_load(7, s->temp[n], 0), pz_mt_temp(n, 7);
#define LOAD_REGISTER(n) pz_cr_load(n, s->cr[n], 0);
    TEMPORARIES(LOAD_TEMPORARY)
    REGISTERS(LOAD_REGISTER)
    pz_cr_load(7, s->hi, 0);
    pz_mt_hi(7);
    pz_cr_load(7, s->lo, 0);
    pz_mt_lo(7);
    pz_mt_word(7, s->sbox_in, 3);
    pz_shlcr_2sbox_in(7);
    set_predicate(s->carry2);
    pz_predicate2carry();
    pz_swap_carry();
    set_predicate(s->carry);
    pz_predicate2carry();
    set_predicate(s->predicate);
}

static void leave(struct state* s) {
#define STORE_TEMPORARY(n) pz_mf_temp(7, n), pz_cr_store(7, s->temp[n], 0);
#define STORE_REGISTER(n) pz_cr_store(n, s->cr[n], 0);
    TEMPORARIES(STORE_TEMPORARY)
    REGISTERS(STORE_REGISTER)
    pz_mf_hi(7);
    pz_cr_store(7, s->hi, 0);
    pz_mf_lo(7);
    pz_cr_store(7, s->lo, 0);
    s->predicate = pz_read_predicate();
    s->carry = pz_read_carry();
    pz_swap_carry();
    s->carry2 = pz_read_carry();
    s->sbox_in = 0;
    for (int byte = 0; byte < 4; byte++) s->sbox_in = s->sbox_in << 8 | pz_lookup_table_op(0);
}

int main(void) {
    struct state* s = (struct state*)STATES;
#define APPLY(statement)                                                                                               \
    for (int n = 0; n < COUNT; n++, s++) {                                                                             \
        enter(s);                                                                                                      \
        statement;                                                                                                     \
        leave(s);                                                                                                      \
    }
    STATEMENTS
    return 0;
}
