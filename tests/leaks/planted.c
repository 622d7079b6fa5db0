/* Planted leaks, each with a twin that does the same job or a like one without leaking.
 * The argument names the function to run, a hundred times so that the JIT gets it. Without one it lists the leaks. */
#include <pzsim/zone.h>
#include <valgrind/memcheck.h>

#include <stdio.h>
#include <string.h>

/* The test passes `key` as --secret and `output` as --public. */
volatile uint32_t key[4] = {0x8badf00d, 0x12345678, 0xfedcba98, 0x0f1e2d3c};
volatile uint32_t output[4];
static volatile uint32_t sink[4], guess[4], one = 1;
static volatile uint8_t table[256];
PZ_LOCAL static volatile uint32_t zone_key[4] = {1, 2, 3, 4}, zone_sink[4];
PZ_LOCAL static volatile uint8_t zone_table[256];

#define OPAQUE __attribute__((noipa)) static
#define BYTES(object) ((const volatile uint8_t*)(object))

OPAQUE uint32_t hidden(uint32_t value) {
    return value;
}
OPAQUE void act(void) {
    sink[0] = 1;
}
OPAQUE void act_otherwise(void) {
    sink[1] = 2;
}
static void (*const volatile actions[2])(void) = {act, act_otherwise};

OPAQUE uint32_t same_early_exit(void) {
    for (int i = 0; i < 16; i++)
        if (BYTES(key)[i] != BYTES(guess)[i]) return 0;
    return 1;
}
OPAQUE uint32_t difference(void) {
    uint32_t all = 0;
    for (int i = 0; i < 16; i++) all |= BYTES(key)[i] ^ BYTES(guess)[i];
    return all;
}
OPAQUE uint32_t scan(uint32_t index) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < 16; i++) found |= table[i] & hidden(((i ^ index) - 1) >> 8);
    return found;
}
OPAQUE void copy(volatile void* to, const volatile void* from) {
    memcpy((void*)to, (const void*)from, 16 * one);
}
OPAQUE void spill(void* unused) {
    (void)unused;
    volatile uint32_t local = zone_key[0];
    zone_sink[0] = local;
}
OPAQUE uint32_t opened(uint32_t value) {
    pz_public(&value, sizeof value);
    return value;
}
OPAQUE uint32_t marked(uint32_t value, int declassify) {
    VALGRIND_MAKE_MEM_UNDEFINED(&value, sizeof value);
    if (declassify) VALGRIND_MAKE_MEM_DEFINED(&value, sizeof value);
    return value;
}

/* Hand-written entries to the zone. */
#if defined(__riscv)
#define ENTER_AND_LEAVE(scrub)                                                                                         \
    __asm__ volatile("mv t1, sp\n mv sp, %0\n lw t0, 0(%1)\n" scrub "\n mv sp, t1\n li t0, 0"                          \
                     :                                                                                                 \
                     : "r"(pz_zone_stack_top), "r"(zone_key)                                                           \
                     : "t0", "t1")
#define CLEAR "li t0, 0"
#define CLEAR_BY_ITSELF "xor t0, t0, t0"
#define CLEAR_MOST "srli t0, t0, 31"
#else
#define ENTER_AND_LEAVE(scrub)                                                                                         \
    __asm__ volatile("mov a9, sp\n mov sp, %0\n l32i a8, %1, 0\n" scrub "\n mov sp, a9\n movi a8, 0"                   \
                     :                                                                                                 \
                     : "r"(pz_zone_stack_top), "r"(zone_key)                                                           \
                     : "a8", "a9")
#define CLEAR "movi a8, 0"
#define CLEAR_BY_ITSELF "xor a8, a8, a8"
#define CLEAR_MOST "extui a8, a8, 31, 1"
#endif

#define BRANCH_ON(value)                                                                                               \
    if (value) act()
#define ZONE_KEY_IN(n) pz_cr_load(n, zone_key, 0)

/* clang-format off */
#define COMMON_LEAKS(X) \
    X(branch, bit_test,      BRANCH_ON(key[0] & 1),                             sink[0] = hidden(-(key[0] & 1)) & sink[1]) \
    X(branch, compare,       sink[0] = same_early_exit(),                       sink[0] = difference()) \
    X(branch, loop_count,    for (uint32_t n = key[0] & 7; n > 0; n--) act(),   for (uint32_t n = one + 7; n > 0; n--) sink[0] = key[0]) \
    X(branch, length,        sink[0] = strnlen((const char*)key, 16),           copy(sink, key)) \
    X(branch, call,          ((void (*)(void))((uintptr_t)act ^ (hidden(-(key[0] & 1)) & ((uintptr_t)act ^ (uintptr_t)act_otherwise))))(), \
                                                                                sink[0] = key[0]; actions[one]()) \
    X(branch, and_mask,      BRANCH_ON(hidden(key[0] & 0xf0) & 0x18),           BRANCH_ON(hidden(key[0] & 0xf0) & 0x0f)) \
    X(branch, or_mask,       BRANCH_ON(hidden(key[0] | 0xf0) & 0x18),           BRANCH_ON(hidden(key[0] | 0xf0) & 0x30)) \
    X(branch, variable_mask, BRANCH_ON(hidden(key[0] & one) & 1),               BRANCH_ON(hidden(key[0] & one) & 2)) \
    X(branch, shift_left,    BRANCH_ON(hidden(key[0] << 7) & 0xff),             BRANCH_ON(hidden(key[0] << 8) & 0xff)) \
    X(branch, shift_signed,  BRANCH_ON(hidden((int32_t)key[0] >> 8) >> 24),     BRANCH_ON(hidden(key[0] >> 8) >> 24)) \
    X(branch, shift_count,   BRANCH_ON(hidden(one << (key[0] & 31)) & 4),       BRANCH_ON(hidden(one << (hidden(key[0] << 5) & 31)) & 4)) \
    X(branch, carry,         BRANCH_ON(hidden((key[0] & 16) + sink[3]) & 32),   BRANCH_ON(hidden((key[0] & 16) + sink[3]) & 15)) \
    X(branch, product,       BRANCH_ON(hidden((key[0] & 4) * one) & 256),       BRANCH_ON(hidden(hidden(key[0] & 4) * one) & 3)) \
    X(branch, signed_byte,   BRANCH_ON(hidden(*(volatile int8_t*)key) >> 8),    BRANCH_ON(hidden(BYTES(key)[0]) >> 8)) \
    X(branch, through_bytes, sink[2] = key[0] << 8; BRANCH_ON(BYTES(sink)[9]),  sink[2] = key[0] << 8; BRANCH_ON(BYTES(sink)[8])) \
    X(branch, overwritten,   sink[2] = key[0]; BRANCH_ON(sink[2]),              sink[2] = key[0]; sink[2] = 1; BRANCH_ON(sink[2])) \
    X(branch, filled_later,  key[1] = 5; BRANCH_ON(key[1]),                     sink[0] = key[0]; pz_public(&key[1], 4); key[1] = 5; BRANCH_ON(key[1])) \
    X(branch, declassified,  BRANCH_ON(hidden(key[0])),                         BRANCH_ON(opened(key[0]))) \
    X(branch, ctgrind,       BRANCH_ON(marked(one, 0)),                         sink[0] = marked(one, 0); BRANCH_ON(marked(one, 1))) \
    X(branch, asserted,      VALGRIND_CHECK_VALUE_IS_DEFINED(key[2]),           sink[0] = key[0]; VALGRIND_CHECK_VALUE_IS_DEFINED(one)) \
    X(branch, output,        sink[2] = key[0]; BRANCH_ON(sink[2] & 1),          output[0] = key[0]; BRANCH_ON(output[0] & 1)) \
    X(branch, predicate,     ZONE_KEY_IN(0); pz_mf_creg2predicate(0); BRANCH_ON(pz_read_predicate()), \
                                                                                ZONE_KEY_IN(0); pz_mf_creg2predicate(0); pz_cond_mv(1, 0)) \
    X(branch, zone_carry,    ZONE_KEY_IN(0); pz_cr_add(1, 0, 0); BRANCH_ON(pz_read_carry()), \
                                                                                ZONE_KEY_IN(0); pz_cr_clear(0); pz_cr_add(1, 0, 0); BRANCH_ON(pz_read_carry())) \
    X(branch, predicated,    ZONE_KEY_IN(0); pz_mf_creg2predicate(0); pz_cr_clear(1); pz_cr_load(2, guess, 0); pz_cond_mv(1, 2); BRANCH_ON(pz_mf_word(1, 0)), \
                                                                                ZONE_KEY_IN(0); pz_reset_predicate(); pz_cr_clear(1); pz_cond_mv(1, 0); BRANCH_ON(pz_mf_word(1, 0))) \
    X(branch, looked_up,     BRANCH_ON(zone_table[key[0] & 255]),               sink[0] = zone_table[key[0] & 255]; BRANCH_ON(zone_table[one])) \
    X(address, sbox,         sink[0] = table[key[0] & 15],                      sink[0] = scan(key[0] & 15)) \
    X(address, scatter,      table[key[0] & 255] = 1,                           zone_table[key[0] & 255] = 1) \
    X(address, zone_lookup,  ZONE_KEY_IN(0); pz_shlcr_2sbox_in(0); zone_sink[0] = *BYTES(pz_lookup_table_op(table)), \
                                                                                ZONE_KEY_IN(0); pz_shlcr_2sbox_in(0); zone_sink[0] = *BYTES(pz_lookup_table_op(zone_table))) \
    X(address, wide_load,    pz_cr_load(0, table + (key[0] & 16), 0),           pz_cr_load(0, zone_table + (key[0] & 16), 0)) \
    X(escape, word,          sink[0] = zone_key[0],                             zone_sink[0] = zone_key[0]) \
    X(escape, one_bit,       table[0] = hidden(zone_key[0] << 7),               table[0] = hidden(zone_key[0] << 8)) \
    X(escape, wide_store,    ZONE_KEY_IN(0); pz_cr_store(0, sink, 0),           ZONE_KEY_IN(0); pz_cr_store(0, output, 0)) \
    X(escape, product_high,  ZONE_KEY_IN(0); pz_cr_mul(0, 0); pz_mf_hi(1); sink[0] = pz_mf_word(1, 3), \
                                                                                pz_cr_load(0, key, 0); pz_cr_mul(0, 0); pz_mf_hi(1); sink[0] = pz_mf_word(1, 3)) \
    X(escape, mixed,         sink[0] = key[0] ^ zone_key[0],                    zone_sink[0] = key[0]; sink[0] = zone_sink[0]) \
    X(escape, copied,        copy(sink, zone_key),                              copy(zone_sink, zone_key); pz_public(zone_sink, 16); copy(sink, zone_sink)) \
    X(escape, spilled,       spill(NULL),                                       pz_zone_call(spill, NULL)) \
    X(residue, unscrubbed,   ENTER_AND_LEAVE(""),                               ENTER_AND_LEAVE(CLEAR)) \
    X(residue, one_bit_left, ENTER_AND_LEAVE(CLEAR_MOST),                       ENTER_AND_LEAVE(CLEAR_BY_ITSELF))

/* The lx106 has no divider and no CLINT. */
#if defined(__riscv)
#define MTIMECMP ((volatile uint32_t*)0x02004000)
#define LEAKS(X) COMMON_LEAKS(X) \
    X(branch, via_device,    MTIMECMP[0] = key[0]; BRANCH_ON(MTIMECMP[0] & 1),  MTIMECMP[0] = one; sink[0] = key[0]; BRANCH_ON(MTIMECMP[0] & 1)) \
    X(latency, dividend,     sink[0] = key[0] / one,                            sink[0] = key[0] * one) \
    X(latency, divisor,      sink[0] = one / (key[0] | 1),                      sink[0] = key[0] + one / one) \
    X(latency, remainder,    sink[0] = key[0] % hidden(3329),                   sink[0] = (uint64_t)key[0] * 1290167 >> 32)
#else
#define LEAKS(X) COMMON_LEAKS(X)
#endif

#define DEFINE(kind, name, leaky, clean) \
    OPAQUE void leaky_##name(void) { leaky; __asm__ volatile(""); } \
    OPAQUE void clean_##name(void) { clean; }
#define ENTRY(kind, name, leaky, clean) {#kind, #name, leaky_##name, clean_##name},
/* clang-format on */

LEAKS(DEFINE)

static const struct {
    const char *kind, *name;
    void (*leaky)(void), (*clean)(void);
} leaks[] = {LEAKS(ENTRY)};

int main(int count, char** arguments) {
    pz_secret(zone_key, sizeof zone_key);
    for (size_t n = 0; n < sizeof leaks / sizeof *leaks; n++) {
        if (count < 3) printf("%s %s\n", leaks[n].kind, leaks[n].name);
        if (count < 3 || strcmp(arguments[1], leaks[n].name) != 0) continue;
        void (*const function)(void) = strcmp(arguments[2], "leaky") == 0 ? leaks[n].leaky : leaks[n].clean;
        for (int round = 0; round < 100; round++) function();
    }
    return 0;
}
