// OpenRISC's ORBIS32 as a base core: its registers, and how it takes exceptions and interrupts.
#include "catalog.hpp"
#include "extensions.hpp"
#include "special_registers.hpp"
#include "tick_timer.hpp"

namespace pzsim::or1k {
namespace {

constexpr std::array<std::string_view, 32> register_names{
    "r0",  "r1",  "r2",  "r3",  "r4",  "r5",  "r6",  "r7",  "r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15",
    "r16", "r17", "r18", "r19", "r20", "r21", "r22", "r23", "r24", "r25", "r26", "r27", "r28", "r29", "r30", "r31"};

// GCC hands out the odd registers from r17 first.
constexpr std::array<uint16_t, 12> busiest_registers{17, 19, 1, 3, 21, 11, 4, 23, 16, 5, 25, 18};

constexpr std::array<std::string_view, 5> flag_registers{"flag", "sum", "addend", "multiplicand", "multiplier"};

template <uint32_t Number>
constexpr RegisterView view(std::string_view name) {
    return {name, [](uop::Builder& b) { return read_spr(b, spr_number(b, Number)); },
            [](uop::Builder& b, U32 value) { write_spr(b, spr_number(b, Number), value, b.u32(1)); }};
}

constexpr std::array views{view<spr::sr>("sr"), view<spr::ttmr>("ttmr"), view<spr::ttcr>("ttcr")};

std::vector<const pz_extension*> extensions(std::string_view isa) {
    if (!isa.starts_with("or1k")) return {};
    if (isa != "or1k") throw std::invalid_argument{"use or1k, which is ORBIS32"};
    return {&system, &transfers, &arithmetic};
}

// "l.nop 0x6000 + 32 * address + size" for a secret, and the same from 0x6400 for what is public.
std::optional<SecretMark> secret_mark(uint32_t word) {
    if (word >> 11 != (nop_word | 0x6000) >> 11) return std::nullopt;
    return SecretMark{(word & 0x400) == 0, uint16_t(word >> 5 & 31), uint16_t(word & 31)};
}

std::string_view explain_illegal(uint32_t word) {
    if (word == 0) return "zeroed memory reads as jumps, and a delay slot can't hold one; check how control got here";
    switch (word >> 26) {
    case 0x00:
    case 0x01:
    case 0x03:
    case 0x04:
    case 0x11:
    case 0x12: return "it lies in the delay slot of another jump; put an l.nop before it";
    case 0x09: return "it needs supervisor mode, and can't lie in a delay slot";
    case 0x32: return "it is a floating-point instruction, and pzsim has none; build without -mhard-float";
    default: return "";
    }
}

// An interrupt's detail is the number of the PIC's lowest line that is due, or this.
constexpr uint32_t tick_interrupt = 32;

Vector vector_of(pz_trap trap) {
    switch (trap) {
    case PZ_TRAP_ILLEGAL_INSTRUCTION: return Vector::IllegalInstruction;
    case PZ_TRAP_BREAKPOINT: return Vector::Trap;
    case PZ_TRAP_SYSTEM_CALL: return Vector::SystemCall;
    case PZ_TRAP_INTERRUPT: return Vector::Interrupt;
    case PZ_TRAP_MISALIGNED_FETCH:
    case PZ_TRAP_MISALIGNED_LOAD:
    case PZ_TRAP_MISALIGNED_STORE: return Vector::Alignment;
    default: return Vector::BusError;
    }
}

void enter_trap(Builder& b, pz_trap trap, U32 pc, U32 detail) {
    const Vector vector = vector_of(trap);
    const Bit is_in_slot = low_word(b.service(PZ_SERVICE_IN_DELAY_SLOT));
    b.write(epcr, select(is_in_slot, pc - 4, vector == Vector::SystemCall ? pc + 4 : pc));
    if (vector == Vector::BusError || vector == Vector::Alignment) b.write(eear, detail);
    if (vector == Vector::IllegalInstruction) b.write(eear, pc);
    b.write(esr, read_spr(b, spr_number(b, spr::sr)));
    constexpr uint32_t cleared = sr::tick_enabled | sr::interrupts_enabled | 1U << sr::delay_slot_bit;
    b.write(status, (b.read(status) & ~cleared) | sr::supervisor | is_in_slot << sr::delay_slot_bit);
    b.write(reservation, 0);

    const Bit is_tick = vector == Vector::Interrupt ? detail.equals(tick_interrupt) : b.u32(0);
    const U32 handler = address_of(b, select(is_tick, b.u32(uint32_t(Vector::TickTimer)), uint32_t(vector)));
    b.jump_if(has_handler(b, handler), handler);
}

// An interrupt wakes a dozing core even if SR does not let it in.
void poll(Builder& b) {
    const Bit was_waiting = b.read(waiting);
    const Bit takes_lines = (b.read(status) & sr::interrupts_enabled).differs(0);
    const Bit takes_ticks = (b.read(status) & sr::tick_enabled).differs(0);
    const U32 lines = low_word(b.service(PZ_SERVICE_AWAIT, select(takes_lines | was_waiting, b.read(picmr), 0)));
    const TickTimer timer = read_tick_timer(b);
    b.service(PZ_SERVICE_POLL_AT, select(takes_ticks | was_waiting, timer.raises_at, UINT64_MAX));

    const Bit still_waiting = was_waiting & (lines | timer.is_pending()).equals(0);
    b.write(waiting, still_waiting);
    b.service(PZ_SERVICE_IDLE, still_waiting);

    const Bit line_is_due = takes_lines & lines.differs(0);
    const U32 lowest_line = b.u32(31) - (lines & (b.u32(0) - lines)).leading_zeros();
    b.trap_if(line_is_due | (takes_ticks & timer.is_pending()), PZ_TRAP_INTERRUPT,
              select(line_is_due, lowest_line, tick_interrupt));
}

} // namespace

constexpr Core core{
    .name = "or1k",
    .elf_machine = 92,
    .default_preset = "sir10us",
    .extensions = extensions,
    .register_names = register_names,
    .zero_register = 0,
    .stack_pointer = 1,
    .return_address = link_register.index,
    .busiest_registers = busiest_registers,
    .instruction_length = [](uint8_t) { return 4U; },
    .emit_directive = ".long {0}",
    .secret_mark = secret_mark,
    .reset = [](Builder& b, std::string_view) { b.write(status, sr::supervisor); },
    .enter_trap = enter_trap,
    .poll = poll,
    .explain_illegal = explain_illegal,
    .first_argument = 3,
    .argument_count = 6,
    .interrupt_lines = UINT32_MAX,
    .first_result = 11,
    .is_big_endian = true,
    .delay_slot_bytes = 4,
    .flag_registers = flag_registers,
    .views = views,
    .debugging = &debugging,
};

} // namespace pzsim::or1k
