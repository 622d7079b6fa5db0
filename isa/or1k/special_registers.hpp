// The special-purpose registers, and the exception vectors.
#pragma once

#include "registers.hpp"

#include <optional>

namespace pzsim::or1k {

inline constexpr Register status = named("status"); // SR without F, CY and OV
inline constexpr Register epcr = named("epcr");
inline constexpr Register eear = named("eear");
inline constexpr Register esr = named("esr");
inline constexpr Register picmr = named("picmr");
inline constexpr Register waiting = named("waiting");

namespace sr {
constexpr uint32_t supervisor = 1U << 0;
constexpr uint32_t tick_enabled = 1U << 1;
constexpr uint32_t interrupts_enabled = 1U << 2;
constexpr uint32_t caches_enabled = 3U << 3;
constexpr unsigned flag_bit = 9, carry_bit = 10, overflow_bit = 11, delay_slot_bit = 13;
constexpr uint32_t vectors_high = 1U << 14;
constexpr uint32_t fixed_one = 1U << 15;
constexpr uint32_t user_may_read = 1U << 16;
} // namespace sr

namespace spr {
constexpr uint32_t sr = 17, ttmr = 0x5000, ttcr = 0x5100;
} // namespace spr

// The number of an SPR. Where it is not known in advance, the micro-ops cover every register.
struct SprNumber {
    U32 value;
    std::optional<uint32_t> known;

    bool may_be(uint32_t number) const { return known.value_or(number) == number; }
};

inline SprNumber spr_number(const Builder& b, uint32_t number) {
    return {b.u32(number), number};
}

// Those that the core lacks read as 0, and writes to them do nothing.
U32 read_spr(const Builder& b, const SprNumber& number);
void write_spr(const Builder& b, const SprNumber& number, U32 value, Bit is_allowed);
// Whether the present mode may access it.
Bit may_access(const Builder& b, const SprNumber& number, bool is_write);

enum class Vector : uint32_t {
    BusError = 0x200,
    TickTimer = 0x500,
    Alignment = 0x600,
    IllegalInstruction = 0x700,
    Interrupt = 0x800,
    SystemCall = 0xc00,
    Trap = 0xe00
};

U32 address_of(const Builder& b, U32 vector);
Bit has_handler(const Builder& b, U32 address);

constexpr uint32_t nop_word = 0x1500'0000;

} // namespace pzsim::or1k
