// Xtensa, configured as the lx106, as a base core: its registers, and how it takes exceptions and interrupts.
#include "catalog.hpp"
#include "extensions.hpp"
#include "special_registers.hpp"

namespace pzsim::xtensa {
namespace {

constexpr std::array<std::string_view, 16> register_names{"a0", "a1", "a2",  "a3",  "a4",  "a5",  "a6",  "a7",
                                                          "a8", "a9", "a10", "a11", "a12", "a13", "a14", "a15"};

// With so few registers, GCC uses them all. It starts from the arguments, and spills through a1.
constexpr std::array<uint16_t, 16> busiest_registers{2, 3, 4, 5, 1, 6, 7, 8, 12, 9, 13, 14, 10, 15, 11, 0};

std::vector<const pz_extension*> extensions(std::string_view isa) {
    if (!isa.starts_with("xtensa")) return {};
    if (isa != "xtensa") throw std::invalid_argument{"use xtensa, which is the lx106 configuration"};
    return {&system, &computation, &control, &density};
}

// "moveqz address, address, size" for a secret, and "movnez" for what is public.
std::optional<SecretMark> secret_mark(uint32_t word) {
    const auto address = uint16_t(word >> 8 & 15);
    if ((word & 0xef'000f) != 0x83'0000 || (word >> 12 & 15) != address) return std::nullopt;
    return SecretMark{(word & 0x10'0000) == 0, address, uint16_t(word >> 4 & 15)};
}

void reset(Builder& b, std::string_view /*isa*/) {
    constexpr uint32_t uncached_regions = 0x2222'2222;
    b.write(ps, state::interrupt_level | state::exception_mode);
    b.write(vecbase, 0x4000'0000);
    b.write(timer_due, b.u64(uint64_t{1} << 32));
    b.write(itlb, uncached_regions);
    b.write(dtlb, uncached_regions);
}

struct Cause {
    uint32_t code;
    bool has_address;
};

Cause cause_of(pz_trap trap) {
    switch (trap) {
    case PZ_TRAP_SYSTEM_CALL: return {1, false};
    case PZ_TRAP_INTERRUPT: return {4, false};
    case PZ_TRAP_MISALIGNED_LOAD:
    case PZ_TRAP_MISALIGNED_STORE: return {9, true};
    case PZ_TRAP_FETCH_FAULT: return {14, true};
    case PZ_TRAP_LOAD_FAULT:
    case PZ_TRAP_STORE_FAULT: return {15, true};
    default: return {0, false}; // an illegal instruction
    }
}

void enter_debug_exception(const Builder& b, U32 pc, U32 cause) {
    b.write(debugcause, cause);
    b.write(epc2, pc);
    b.write(eps2, b.read(ps));
    b.write(ps, (b.read(ps) & ~state::interrupt_level) | (state::exception_mode | state::debug_level));
}

void enter_general_exception(const Builder& b, Cause cause, U32 pc, U32 address) {
    const Bit is_double = (b.read(ps) & state::exception_mode).differs(0);
    b.write(depc, select(is_double, pc, b.read(depc)));
    b.write(epc1, select(is_double, b.read(epc1), pc));
    b.write(exccause, cause.code);
    if (cause.has_address) b.write(excvaddr, address);
    b.write(ps, b.read(ps) | state::exception_mode);
}

void enter_trap(Builder& b, pz_trap trap, U32 pc, U32 detail) {
    const bool is_debug = trap == PZ_TRAP_BREAKPOINT;
    if (is_debug)
        enter_debug_exception(b, pc, detail);
    else
        enter_general_exception(b, cause_of(trap), pc, detail);
    const U32 vector = is_debug ? debug_vector(b) : exception_vector(b);
    b.jump_if(has_handler(b, vector), vector);
}

// Both sources are of level 1.
void poll(Builder& b) {
    const Bit is_open = (b.read(ps) & (state::interrupt_level | state::exception_mode)).equals(0);
    const U32 allowed = select(is_open, b.read(intenable), 0);
    const U32 due = pending_interrupts(b) & allowed;
    const Bit still_waiting = b.read(waiting) & due.equals(0);
    b.write(waiting, still_waiting);
    b.service(PZ_SERVICE_IDLE, still_waiting);

    const Bit awaits_timer = (allowed & timer_interrupt).differs(0) & due.equals(0);
    b.service(PZ_SERVICE_POLL_AT, select(awaits_timer, b.read64(timer_due), UINT64_MAX));
    b.trap_if(due.differs(0), PZ_TRAP_INTERRUPT, b.u32(31) - due.leading_zeros());
}

} // namespace

constexpr Core core{
    .name = "xtensa",
    .elf_machine = 94,
    .default_preset = "zone-xtensa",
    .extensions = extensions,
    .register_names = register_names,
    .zero_register = std::nullopt,
    .stack_pointer = 1,
    .return_address = 0,
    .busiest_registers = busiest_registers,
    .instruction_length = [](uint8_t first_byte) { return (first_byte & 8) == 0 ? 3U : 2U; },
    .emit_directive = ".byte {0}&255, {0}>>8&255, {0}>>16",
    .secret_mark = secret_mark,
    .reset = reset,
    .enter_trap = enter_trap,
    .poll = poll,
    .first_argument = 2,
    .argument_count = 6,
    .debugging = &debugging,
};

} // namespace pzsim::xtensa
