/* A plug-in in plain C with one of everything. -DCHANGE=STATEMENT alters its records as it is loaded. */
#include <pzsim/plugin.h>

enum { CRYPTO = 1, TOTAL };
static const pz_register total = {TOTAL, 0};

static void accumulate(const pz_builder* b, const pz_operands* op) {
    const pz_value sum =
        b->compute(b->context, PZ_ADD, b->read(b->context, total, 0), b->read(b->context, op->a, 0), 0);
    b->write(b->context, total, 0, sum);
    b->write(b->context, op->d, 0, sum);
}

static void copy(const pz_builder* b, const pz_operands* op) {
    b->write(b->context, op->d, 0, b->read(b->context, op->a, 0));
}

static void count_bits(const uint64_t* inputs, uint64_t* outputs) {
    outputs[0] = (uint64_t)__builtin_popcountll(inputs[0]);
    outputs[1] = inputs[1] + outputs[0];
}

static void add_bits(const pz_builder* b, const pz_operands* op) {
    const pz_value inputs[] = {b->read(b->context, op->a, 0), b->read(b->context, total, 0)};
    pz_value outputs[2];
    b->call(b->context, count_bits, inputs, 2, outputs, 2);
    b->write(b->context, op->d, 0, b->compute(b->context, PZ_TRUNCATE, outputs[0], 0, 0));
    b->write(b->context, total, 0, b->compute(b->context, PZ_TRUNCATE, outputs[1], 0, 0));
}

/* The same as the zone's cr_xor. */
static void twin_xor(const pz_builder* b, const pz_operands* op) {
    for (uint32_t part = 0; part < 2; part++) {
        const pz_value x = b->read(b->context, op->a, part), y = b->read(b->context, op->b, part);
        b->write(b->context, op->d, part, b->compute(b->context, PZ_XOR, x, y, 0));
    }
}

/* Word 0 adds up what is written to it, and takes five more cycles to read. Any other word is a bus error. */
static bool add_up(void* state, pz_device_access* access) {
    uint32_t* sum = state;
    if (access->offset != 0) return false;
    if (access->is_write) {
        *sum += (uint32_t)access->value;
    } else {
        access->value = *sum;
        access->wait_states = 5;
    }
    return true;
}

/* It asks for an external interrupt from the cycle that its sum names. */
static uint64_t alarm_cycle(const void* state, uint64_t cycle) {
    const uint32_t sum = *(const uint32_t*)state;
    return sum > cycle ? sum : UINT64_MAX;
}

static uint32_t alarm_lines(const void* state, uint64_t cycle) {
    const uint32_t sum = *(const uint32_t*)state;
    return sum != 0 && cycle >= sum ? 1U << 11 : 0;
}

static pz_format rr = {"{d}, {a}", {{.letter = 'd'}, {.letter = 'a'}}};
static pz_format ccc = {
    "{d}, {a}, {b}",
    {{.letter = 'd', .file = CRYPTO}, {.letter = 'a', .file = CRYPTO}, {.letter = 'b', .file = CRYPTO}}};

static pz_instruction instructions[] = {
    {"accumulate", "rd = total += ra", &rr, {"0000000 00000 aaaaa 001 ddddd 1111011"}, PZ_TIMING_ALU, accumulate, NULL},
    {"copy.slow", "rd = ra", &rr, {"0000000 00000 aaaaa 010 ddddd 1111011"}, PZ_TIMING_ALU, copy, "slow"},
    {"copy.mul", "rd = ra", &rr, {"0000000 00000 aaaaa 011 ddddd 1111011"}, PZ_TIMING_ALU, copy, "multiplier"},
    {"add_bits",
     "total += rd = ra's ones",
     &rr,
     {"0000000 00000 aaaaa 100 ddddd 1111011"},
     PZ_TIMING_ALU,
     add_bits,
     NULL},
    {"twin_xor", "cd = ca XOR cb", &ccc, {"0000000 00bbb 00aaa 101 00ddd 1111011"}, PZ_TIMING_ALU, twin_xor, NULL},
};
static pz_register_file files[] = {{"cr", 8, 128}, {"total", 1, 32}};
static pz_unit unit = {.name = "slow", .latency = 6, .count = 4, .overlap = true, .interval = 2};
static pz_extension extension = {PZ_EXTENSION_VERSION, "trial", {"rv32"}, instructions, 5, files, 2, &unit, 1, NULL};
static pz_device device = {"adder", 0x40000000, 8, sizeof(uint32_t), add_up, alarm_lines, alarm_cycle};
static pz_plugin plugin = {PZ_EXTENSION_VERSION, &extension, &device, 1};

const pz_plugin* pzsim_plugin(uint32_t host_version) {
    (void)host_version;
#ifdef CHANGE
    CHANGE;
#endif
    return &plugin;
}
