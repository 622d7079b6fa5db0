/* Does what its arguments say, with no trap handler, and prints each result. Each step is repeated, so that the JIT has
 * translated it by the time that another task tries it.
 *   task N, owner N    the scheduler's instructions        store OFFSET, load OFFSET   a word of the scratchpad
 *   fill N             sets every register of the zone     wide OFFSET                 the same load, by cr_load
 *   read 0             counts the bits that are set there  jump OFFSET, print OFFSET   runs or writes out that word
 *   user 0             goes to user mode                   secret 0                    makes cr0 secret
 *   spill 0            stores cr0 in RAM                   call 0                      an empty pz_zone_call */
#include <pzsim/trap.h>
#include <pzsim/zone.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STEP(name) static uint32_t name(uint32_t n __attribute__((unused)))
#define WORD(offset) (*(volatile uint32_t*)(pz_scratchpad_base + (offset)))
#define EACH_OF_FOUR(X) X(0) X(1) X(2) X(3)
#define EACH_CRYPTO_REGISTER(X) EACH_OF_FOUR(X) X(4) X(5) X(6) X(7)

crypto_register in_ram;

STEP(task) {
    pz_zone_task(n);
    return 0;
}

STEP(owner) {
    pz_zone_owner(n);
    return 0;
}

STEP(store) {
    return WORD(n) = 7;
}

STEP(load) {
    return WORD(n);
}

STEP(wide) {
    pz_cr_load(0, &WORD(n), 0);
    return pz_mf_word(0, 0);
}

STEP(jump) {
    return ((uint32_t(*)(void)) & WORD(n))();
}

STEP(print) {
    return write(STDERR_FILENO, (const void*)&WORD(n), 4);
}

/* Each word of the 14 wide registers, and sbox_in, becomes n. The three flags become 1. */
STEP(fill) {
#define SET_WORD(i) pz_mt_word(0, n, i);
#define SET_TEMPORARY(i) pz_mt_temp(i, 0);
#define SET_REGISTER(i) pz_cr_move(i, 0);
    SET_WORD(3)
    pz_shlcr_2sbox_in(0);
    EACH_OF_FOUR(SET_WORD)
    EACH_OF_FOUR(SET_TEMPORARY)
    EACH_CRYPTO_REGISTER(SET_REGISTER)
    pz_mt_hi(0);
    pz_mt_lo(0);
    pz_set_predicate();
    pz_set_carry();
    pz_swap_carry();
    pz_set_carry();
    return 0;
}

static uint32_t bits_of_cr0(void) {
    uint32_t bits = 0;
#define COUNT_WORD(i) bits += __builtin_popcount(pz_mf_word(0, i));
    EACH_OF_FOUR(COUNT_WORD)
    return bits;
}

/* It leaves all as it was, provided that all registers hold one value. */
STEP(read_all) {
    uint32_t bits = 0, sbox_in = 0;
#define COUNT_REGISTER(i) pz_cr_move(0, i), bits += bits_of_cr0();
#define COUNT_TEMPORARY(i) pz_mf_temp(0, i), bits += bits_of_cr0();
    EACH_CRYPTO_REGISTER(COUNT_REGISTER)
    EACH_OF_FOUR(COUNT_TEMPORARY)
    pz_mf_hi(0), bits += bits_of_cr0();
    pz_mf_lo(0), bits += bits_of_cr0();
    for (int i = 0; i < 4; i++) sbox_in |= pz_lookup_table_op(0);
    pz_shlcr_2sbox_in(0);
    pz_cr_move(0, 1);
    bits += pz_read_predicate() + pz_read_carry();
    pz_swap_carry();
    return bits + pz_read_carry() + __builtin_popcount(sbox_in);
}

STEP(secret) {
    pz_secret(&WORD(0), 16);
    pz_cr_load(0, &WORD(0), 0);
    return 0;
}

STEP(spill) {
    pz_cr_store(0, &in_ram, 0);
    return 0;
}

static void nothing(void* unused __attribute__((unused))) {}

STEP(call) {
    pz_zone_call(nothing, NULL);
    return 0;
}

static void enter_user_mode(void) {
#ifdef __riscv
    __asm__ volatile("csrw pmpaddr0, %0\n csrwi pmpcfg0, 0x1f\n csrw mstatus, zero\n"
                     "la t0, 1f\n csrw mepc, t0\n mret\n 1:" ::"r"(-1)
                     : "t0");
#endif
}

static const struct {
    const char* name;
    uint32_t (*run)(uint32_t);
    bool has_result;
} steps[] = {{"task", task, 0},     {"owner", owner, 0}, {"store", store, 0}, {"load", load, 1},
             {"wide", wide, 1},     {"jump", jump, 0},   {"print", print, 1}, {"fill", fill, 0},
             {"read", read_all, 1}, {"call", call, 0},   {"spill", spill, 0}, {"secret", secret, 0}};

int main(int count, char** arguments) {
    for (int at = 1; at + 1 < count; at += 2) {
        if (strcmp(arguments[at], "user") == 0) enter_user_mode();
        for (size_t step = 0; step < sizeof steps / sizeof steps[0]; step++) {
            if (strcmp(arguments[at], steps[step].name) != 0) continue;
            const uint32_t operand = strtoul(arguments[at + 1], NULL, 0);
            uint32_t result = 0;
            for (int n = 0; n < 100; n++) result = steps[step].run(operand);
            if (steps[step].has_result) printf("%ld ", (long)result);
        }
    }
    return 0;
}
