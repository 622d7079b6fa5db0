#include "special_registers.hpp"

#include "flags.hpp"
#include "tick_timer.hpp"

namespace pzsim::or1k {
namespace {

constexpr Register evbar = named("evbar");
constexpr Register owns_vectors = named("owns_vectors"); // the guest has written SR or EVBAR

constexpr uint32_t evbar_number = 11, maclo_number = 0x2801, pmr_number = 0x4000, picsr_number = 0x4802;

struct StoredSpr {
    uint32_t number;
    Register place;
    uint32_t bits = UINT32_MAX;
};

constexpr std::array<StoredSpr, 7> stored_sprs{{{evbar_number, evbar, ~0x1fffU},
                                                {32, epcr},
                                                {48, eear},
                                                {64, esr},
                                                {maclo_number, maclo},
                                                {maclo_number + 1, machi},
                                                {0x4800, picmr}}};

struct FixedSpr {
    uint32_t number, value;
};

// UPR lists itself, the MAC unit, power management, the PIC and the tick timer. CPUCFGR lists ORBIS32 and EVBAR.
constexpr std::array<FixedSpr, 2> fixed_sprs{{{1, 1U | 1U << 5 | 7U << 8}, {2, 1U << 5 | 1U << 12}}};

U32 read_sr(const Builder& b) {
    return b.read(status) | b.read(flag) << sr::flag_bit | carry(b) << sr::carry_bit | overflow(b) << sr::overflow_bit |
           sr::fixed_one;
}

void write_sr(const Builder& b, U32 value) {
    constexpr uint32_t kept = sr::supervisor | sr::tick_enabled | sr::interrupts_enabled | sr::caches_enabled |
                              1U << sr::delay_slot_bit | sr::vectors_high | sr::user_may_read;
    b.write(status, value & kept);
    b.write(flag, value >> sr::flag_bit & 1);
    set_flags(b, value >> sr::carry_bit & 1, value >> sr::overflow_bit & 1);
}

Bit is_of_mac_unit(const SprNumber& number) {
    return (number.value - maclo_number).less_unsigned(2);
}

} // namespace

U32 read_spr(const Builder& b, const SprNumber& number) {
    U32 result = b.u32(0);
    const auto offer = [&](uint32_t which, auto read) {
        if (number.may_be(which)) result = select(number.value.equals(which), read(), result);
    };
    for (const FixedSpr& fixed : fixed_sprs) offer(fixed.number, [&] { return b.u32(fixed.value); });
    for (const StoredSpr& stored : stored_sprs) offer(stored.number, [&] { return b.read(stored.place); });
    offer(spr::sr, [&] { return read_sr(b); });
    offer(picsr_number, [&] { return low_word(b.service(PZ_SERVICE_INTERRUPT_LINES)) & b.read(picmr); });
    offer(spr::ttmr, [&] { return read_tick_timer(b).mode; });
    offer(spr::ttcr, [&] { return read_tick_timer(b).count; });
    return result;
}

void write_spr(const Builder& b, const SprNumber& number, U32 value, Bit is_allowed) {
    const auto is = [&](uint32_t which) { return number.value.equals(which) & is_allowed; };
    for (const StoredSpr& stored : stored_sprs)
        if (number.may_be(stored.number))
            b.write(stored.place, select(is(stored.number), value & stored.bits, b.read(stored.place)));
    if (number.may_be(spr::sr)) write_sr(b, select(is(spr::sr), value, read_sr(b)));
    if (number.may_be(spr::sr) || number.may_be(evbar_number))
        b.write(owns_vectors, b.read(owns_vectors) | is(spr::sr) | is(evbar_number));
    if (number.may_be(spr::ttmr) || number.may_be(spr::ttcr)) {
        const TickTimer timer = read_tick_timer(b);
        write_tick_timer(b, select(is(spr::ttmr), value, timer.mode), select(is(spr::ttcr), value, timer.count));
    }
    constexpr uint32_t doze_or_sleep = 3U << 4;
    if (number.may_be(pmr_number)) b.write(waiting, is(pmr_number) & (value & doze_or_sleep).differs(0));
    // All that bears on interrupts, apart from SR, lies from power management on.
    if (number.may_be(spr::sr) || number.known >= pmr_number) b.service(PZ_SERVICE_POLL_AT, b.u64(0));
}

Bit may_access(const Builder& b, const SprNumber& number, bool is_write) {
    const Bit always = (b.read(status) & sr::supervisor) | is_of_mac_unit(number);
    return is_write ? always
                    : always | (number.value.equals(spr::ttcr) & (b.read(status) & sr::user_may_read).differs(0));
}

U32 address_of(const Builder& b, U32 vector) {
    return select((b.read(status) & sr::vectors_high).differs(0), b.u32(0xf000'0000), 0) | b.read(evbar) | vector;
}

// GCC links a program at address 0 by default, where its plain code covers the vectors. Padding precedes a real one.
Bit has_handler(const Builder& b, U32 address) {
    const auto word_before = [&](uint32_t bytes) { return low_word(b.service(PZ_SERVICE_PEEK, address - bytes)); };
    const U32 last = word_before(4);
    const Bit follows_padding = last.equals(0) | (last.equals(nop_word) & word_before(8).equals(nop_word));
    return word_before(0).differs(0) & (follows_padding | b.read(owns_vectors));
}

} // namespace pzsim::or1k
