// Every zone instruction, through its C intrinsic, against GMP's arithmetic.
#include "catalog.hpp"
#include "support/catch.hpp"
#include "support/tools.hpp"

#include <pzsim/pzsim.hpp>

#include <fmt/core.h>
#include <gmpxx.h>

#include <random>

using namespace pzsim;
using namespace pzsim::test;

namespace {

using Number = mpz_class;

// As struct state in apply.c. Numbers are cut to their width when they are written out.
struct State {
    Number d, a, b;
    std::array<Number, 4> temp;
    Number hi, lo, memory;
    Number predicate, carry, carry2, sbox_in, r;

    std::vector<std::pair<Number*, unsigned>> fields() {
        return {{&d, 128},       {&a, 128},       {&b, 128},    {&temp[0], 128}, {&temp[1], 128},
                {&temp[2], 128}, {&temp[3], 128}, {&hi, 128},   {&lo, 128},      {&memory, 128},
                {&predicate, 1}, {&carry, 1},     {&carry2, 1}, {&sbox_in, 32},  {&r, 32}};
    }

    void sum(const Number& total) {
        carry = total >> 128;
        d = total;
    }
    void difference(const Number& total) {
        carry = total >= 0 ? 1 : 0;
        d = total;
    }

    Number accumulator() const { return temp[0] << 256 | hi << 128 | lo; }
    void accumulate(const Number& total) {
        lo = total;
        hi = total >> 128;
        temp[0] = total >> 256;
    }
    void shift_out(const Number& total) {
        d = total;
        accumulate(total % (Number{1} << 384) >> 128);
    }
    void reduce(const Number& offset) {
        d = (hi << 384 | lo << 256 | a << 128 | d) % ((Number{1} << 255) - offset);
        a = d >> 128;
    }
};

Number low_bits(const Number& number, unsigned bits) {
    return number & ((Number{1} << bits) - 1);
}

void append(std::vector<uint8_t>& bytes, State state) {
    for (const auto& [number, bits] : state.fields()) {
        const size_t at = bytes.size();
        bytes.resize(at + std::max(4U, bits / 8));
        mpz_export(&bytes[at], nullptr, -1, 1, 0, 0, low_bits(*number, bits).get_mpz_t());
    }
}

struct Case {
    std::string statement;
    std::function<void(State&)> model;
};

// clang-format off
std::vector<Case> cases() {
    std::vector<Case> list{
        {"pz_set_predicate()", [](State& s) { s.predicate = 1; }},
        {"pz_reset_predicate()", [](State& s) { s.predicate = 0; }},
        {"s->r = pz_read_predicate()", [](State& s) { s.r = s.predicate; }},
        {"pz_or_predicate()", [](State& s) { s.predicate |= s.carry; }},
        {"pz_mf_creg2predicate(0)", [](State& s) { s.predicate = s.d >> 127; s.d *= 2; }},
        {"pz_cond_mv(0, 1)", [](State& s) { if (s.predicate == 1) s.d = s.a; }},
        {"pz_cond_mv_c(0, 1)", [](State& s) { if (s.predicate == 0) s.d = s.a; }},
        {"pz_acc_carry()", [](State& s) { s.predicate = s.carry | s.carry2; }},
        {"pz_shlcr_2sbox_in(0)", [](State& s) { s.sbox_in = s.d >> 96; s.d <<= 32; }},
        {"s->r = pz_lookup_table_op(s->r)", [](State& s) { s.r += s.sbox_in >> 24; s.sbox_in <<= 8; }},
        {"s->r = pz_lookup_table_op_word(s->r)", [](State& s) { s.r += 4 * (s.sbox_in >> 24); s.sbox_in <<= 8; }},

        {"pz_cr_add(0, 1, 2)", [](State& s) { s.sum(s.a + s.b); }},
        {"pz_cr_addc(0, 1, 2)", [](State& s) { s.sum(s.a + s.b + s.carry); }},
        {"pz_cr_addc(0, 0, 0)", [](State& s) { s.sum(2 * s.d + s.carry); }},
        {"pz_cr_sub(0, 1, 2)", [](State& s) { s.difference(s.a - s.b); }},
        {"pz_cr_subc(0, 1, 2)", [](State& s) { s.difference(s.a - s.b - 1 + s.carry); }},
        {"pz_cr_subc(0, 0, 0)", [](State& s) { s.difference(s.carry - 1); }},
        {"pz_cr_and(0, 1, 2)", [](State& s) { s.d = s.a & s.b; }},
        {"pz_cr_or(0, 1, 2)", [](State& s) { s.d = s.a | s.b; }},
        {"pz_cr_xor(0, 1, 2)", [](State& s) { s.d = s.a ^ s.b; }},
        {"pz_cr_not(0, 1)", [](State& s) { s.d = ~s.a; }},
        {"pz_cr_equal(1, 2)", [](State& s) { s.predicate = s.a == s.b ? 1 : 0; }},
        {"pz_cr_less(1, 2)", [](State& s) { s.predicate = s.a < s.b ? 1 : 0; }},
        {"pz_cr_shl(0, 1, s->r)", [](State& s) { s.d = s.a << s.r.get_ui() % 128; }},
        {"pz_cr_shr(0, 1, s->r)", [](State& s) { s.d = s.a >> s.r.get_ui() % 128; }},
        {"pz_cr_shr_carry(0, 1)", [](State& s) { s.d = ((s.carry << 128) + s.a) / 2; s.carry = s.a % 2; }},
        {"pz_cr_mul(1, 2)", [](State& s) { s.lo = s.a * s.b; s.hi = s.lo >> 128; }},
        {"pz_cr_mul(1, 1)", [](State& s) { s.lo = s.a * s.a; s.hi = s.lo >> 128; }},
        {"pz_cr_mul_temp(0, 1, 2)", [](State& s) { s.temp[0] = s.a * s.b; s.temp[1] = s.temp[0] >> 128; }},
        {"pz_cr_mul_temp(1, 1, 2)", [](State& s) { s.temp[2] = s.a * s.b; s.temp[3] = s.temp[2] >> 128; }},

        {"pz_cr_load(0, (uintptr_t)s->memory - 240, 240)", [](State& s) { s.d = s.memory; }},
        {"pz_cr_store(1, (uintptr_t)s->memory - 144, 144)", [](State& s) { s.memory = s.a; }},
        {"pz_cr_move(0, 1)", [](State& s) { s.d = s.a; }},
        {"pz_cr_clear(0)", [](State& s) { s.d = 0; }},
        {"pz_mf_hi(0)", [](State& s) { s.d = s.hi; }},
        {"pz_mf_lo(0)", [](State& s) { s.d = s.lo; }},
        {"pz_mt_hi(1)", [](State& s) { s.hi = s.a; }},
        {"pz_mt_lo(1)", [](State& s) { s.lo = s.a; }},
        {"pz_set_carry()", [](State& s) { s.carry = 1; }},
        {"pz_reset_carry()", [](State& s) { s.carry = 0; }},
        {"pz_swap_carry()", [](State& s) { swap(s.carry, s.carry2); }},
        {"pz_predicate2carry()", [](State& s) { s.carry = s.predicate; }},
        {"s->r = pz_read_carry()", [](State& s) { s.r = s.carry; }},

        // With no guard; tests/guarding has the others.
        {"pz_zone_task(s->r)", [](State&) {}},
        {"pz_zone_owner(s->r)", [](State&) {}},
    };
    for (const unsigned count : {0, 1, 32, 63, 64, 65, 127}) {
        list.push_back({fmt::format("pz_cr_shli(0, {})", count), [=](State& s) { s.d <<= count; }});
        list.push_back({fmt::format("pz_cr_shri(0, {})", count), [=](State& s) { s.d >>= count; }});
    }
    for (unsigned n = 0; n < 4; ++n) {
        const unsigned shift = 32 * n;
        list.push_back({fmt::format("pz_mf_temp(0, {})", n), [=](State& s) { s.d = s.temp[n]; }});
        list.push_back({fmt::format("pz_mt_temp({}, 1)", n), [=](State& s) { s.temp[n] = s.a; }});
        list.push_back({fmt::format("s->r = pz_mf_word(1, {})", n), [=](State& s) { s.r = s.a >> shift; }});
        list.push_back({fmt::format("pz_mt_word(0, s->r, {})", n),
                        [=](State& s) { s.d += (s.r - low_bits(s.d >> shift, 32)) << shift; }});
    }
    return list;
}

std::vector<Case> mac_cases() {
    return {
        {"pz_mac_mul(1, 2)", [](State& s) { s.accumulate(s.a * s.b); }},
        {"pz_mac_mul_out(0, 1, 2)", [](State& s) { s.shift_out(s.a * s.b); }},
        {"pz_mac_add(1, 2)", [](State& s) { s.accumulate(s.accumulator() + s.a * s.b); }},
        {"pz_mac_add_out(0, 1, 2)", [](State& s) { s.shift_out(s.accumulator() + s.a * s.b); }},
        {"pz_mac_twice(1, 2)", [](State& s) { s.accumulate(s.accumulator() + 2 * s.a * s.b); }},
        {"pz_mac_twice_out(0, 1, 2)", [](State& s) { s.shift_out(s.accumulator() + 2 * s.a * s.b); }},
        {"pz_mac_out(0)", [](State& s) { s.shift_out(s.accumulator()); }},
        {"pz_mac_low(0, 1)", [](State& s) { s.d = s.lo * s.a; }},
        {"pz_mac_reduce(0, 1, s->r)", [](State& s) { s.reduce(s.r); }},
        {"pz_mac_reduce(0, 1, 0)", [](State& s) { s.reduce(0); }},
        {"pz_mac_reduce(0, 1, 1)", [](State& s) { s.reduce(1); }},
        {"pz_mac_reduce(0, 1, 0xffffffff)", [](State& s) { s.reduce(0xffffffffU); }},
    };
}
// clang-format on

// Every pair of edge values with either carry, and random ones, in random order so that both engines meet all kinds.
std::vector<State> input_states() {
    gmp_randclass random{gmp_randinit_mt};
    random.seed(1);
    std::vector<Number> values{0, 1, random.get_z_bits(128), random.get_z_bits(128), random.get_z_bits(128)};
    for (const unsigned bit : {63, 64, 127}) {
        values.emplace_back(Number{1} << bit);
        values.emplace_back((Number{1} << bit) - 1);
        values.emplace_back((Number{1} << 128) - (Number{1} << bit));
    }
    values.emplace_back((Number{1} << 128) - 1);

    std::vector<State> states(2 * values.size() * values.size());
    for (size_t n = 0; n < states.size(); ++n) {
        State& state = states[n];
        for (const auto& [number, bits] : state.fields()) *number = random.get_z_bits(bits);
        state.carry = n % 2;
        state.a = values[n / 2 % values.size()];
        state.b = values[n / 2 / values.size()];
        if (n % 3 == 0) state.d = state.a;
        if (n % 3 == 1) state.d = state.b;
        if (n % 4 < 2) state.temp[0] = state.hi = state.lo = n % 4 == 0 ? values.front() : values.back();
        state.r = (state.r & ~Number{127}) + n % 128;
    }
    std::shuffle(states.begin(), states.end(), std::mt19937{1});
    return states;
}

} // namespace

TEST_CASE("each instruction of the zone has a case") {
    const bool is_mac = GENERATE(false, true);
    const std::vector<Case> list = is_mac ? mac_cases() : cases();
    const pz_extension& extension = is_mac ? zone_mac::extension : zone::extension;
    for (const pz_instruction& record : std::span{extension.instructions, extension.instruction_count}) {
        const std::string call = fmt::format("pz_{}(", record.mnemonic);
        CAPTURE(call);
        CHECK(std::ranges::any_of(list, [&](const Case& c) { return c.statement.find(call) != std::string::npos; }));
    }
}

TEST_CASE("the zone's instructions agree with GMP and change nothing else") {
    constexpr Address states_address = 0x2000'0000;
    const std::vector<State> inputs = input_states();
    const bool is_mac = GENERATE(false, true);
    const std::vector<Case> list = is_mac ? mac_cases() : cases();
    std::string statements;
    std::vector<uint8_t> before;
    std::vector<uint8_t> expected;
    for (const Case& c : list) {
        statements += fmt::format("APPLY({})", c.statement);
        for (State state : inputs) {
            append(before, state);
            c.model(state);
            append(expected, state);
        }
    }

    for (const char* preset : is_mac ? std::vector{"zone-mac"} : std::vector{"zone", "zone-xtensa"}) {
        const ScratchFolder folder;
        const Finished build =
            run_pzsim({"cc", "--machine", preset, source_path("tests/zone/apply.c"), "-o", folder.path("apply.elf"),
                       "-DSTATEMENTS=" + statements, fmt::format("-DCOUNT={}", inputs.size()),
                       fmt::format("-DSTATES={}", states_address)});
        REQUIRE(build.errors.empty());
        for (const Engine engine : {Engine::Reference, default_engine()}) {
            Machine machine{MachineConfig::open(preset), engine};
            machine.load(Firmware::open(folder.path("apply.elf")));
            machine.write_memory(states_address, before);
            REQUIRE(machine.run(100'000'000).reason == StopReason::Exit);
            std::vector<uint8_t> after(before.size());
            machine.read_memory(states_address, after);

            const auto wrong = size_t(std::ranges::mismatch(after, expected).in1 - after.begin());
            INFO(preset << ": " << list[std::min(wrong * list.size() / after.size(), list.size() - 1)].statement);
            CHECK(wrong == after.size());
        }
    }
}
