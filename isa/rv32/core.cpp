// RV32 as a base core: its ISA strings, its registers, and how it takes traps and interrupts.
#include "catalog.hpp"
#include "csr.hpp"
#include "extensions.hpp"

#include <string>

namespace pzsim::rv32 {
namespace {

constexpr std::array<std::string_view, 32> register_names{
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0",  "a1",  "a2", "a3", "a4", "a5",
    "a6",   "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"};

// GCC hands out a5 to a0 first, and keeps what lives across calls in s0 and s1.
constexpr std::array<uint16_t, 12> busiest_registers{15, 14, 10, 2, 11, 13, 8, 12, 9, 1, 18, 16};

// The single-letter extensions of an ISA string, as the bits of misa.
uint32_t letters_of(std::string_view isa) {
    uint32_t letters = 0;
    for (const char letter : isa.substr(4, isa.find_first_of("_z") - 4)) letters |= 1U << (letter - 'a') % 32U;
    return letters;
}

std::vector<const pz_extension*> extensions(std::string_view isa) {
    if (!isa.starts_with("rv32")) return {};
    std::string_view rest = isa.substr(4);
    const auto take = [&](std::string_view name) {
        const size_t separator = rest.starts_with('_') && name.size() > 1 ? 1 : 0;
        const bool found = rest.substr(separator).starts_with(name);
        if (found) rest.remove_prefix(separator + name.size());
        return found;
    };
    const bool has_base = take("i");
    const bool has_multiply = take("m");
    const bool has_compressed = take("c");
    take("zicsr");
    take("zifencei");
    if (!has_base || !rest.empty()) throw std::invalid_argument{"use rv32i, rv32im, rv32ic or rv32imc"};

    std::vector result{&machine_mode, has_compressed ? &base_beside_compressed : &base};
    if (has_multiply) result.push_back(&multiply);
    if (has_compressed) result.push_back(&compressed);
    return result;
}

// "slt zero, address, size" for a secret, and "sltu" for what is public.
std::optional<SecretMark> secret_mark(uint32_t word) {
    if ((word & 0xfe00'6fff) != 0x2033) return std::nullopt;
    return SecretMark{(word & 0x1000) == 0, uint16_t(word >> 15 & 31), uint16_t(word >> 20 & 31)};
}

void reset(Builder& b, std::string_view isa) {
    constexpr uint32_t has_32_bits = 1U << 30;
    b.write(misa, has_32_bits | letters_of(isa));
    b.write(mstatus, status::came_from_machine_mode);
}

uint32_t exception_code(pz_trap trap) {
    switch (trap) {
    case PZ_TRAP_MISALIGNED_FETCH: return 0;
    case PZ_TRAP_FETCH_FAULT: return 1;
    case PZ_TRAP_BREAKPOINT: return 3;
    case PZ_TRAP_MISALIGNED_LOAD: return 4;
    case PZ_TRAP_LOAD_FAULT: return 5;
    case PZ_TRAP_MISALIGNED_STORE: return 6;
    case PZ_TRAP_STORE_FAULT: return 7;
    case PZ_TRAP_SYSTEM_CALL: return 11;
    default: return 2; // an illegal instruction
    }
}

void enter_trap(Builder& b, pz_trap trap, U32 pc, U32 detail) {
    const bool is_interrupt = trap == PZ_TRAP_INTERRUPT;
    b.write(mepc, pc);
    b.write(mcause, is_interrupt ? detail | 1U << 31 : b.u32(exception_code(trap)));
    b.write(mtval, is_interrupt ? b.u32(0) : detail);
    b.write(mstatus, (b.read(mstatus) & status::interrupts_on) << 4 | status::came_from_machine_mode);
    const U32 vector = b.read(mtvec);
    const U32 entry = is_interrupt ? select(vector & 1, detail << 2, 0) : b.u32(0);
    b.jump_if(b.read(has_handler), (vector & ~3U) + entry);
}

void poll(Builder& b) {
    constexpr uint32_t software = 3;
    constexpr uint32_t timer = 7;
    constexpr uint32_t external = 11;
    const U32 due = low_word(b.service(PZ_SERVICE_INTERRUPT_LINES)) & b.read(mie);
    const Bit still_waiting = b.read(waiting) & due.equals(0);
    b.write(waiting, still_waiting);
    b.service(PZ_SERVICE_IDLE, still_waiting);

    U32 most_urgent = b.u32(timer);
    for (const uint32_t line : {software, external}) most_urgent = select(due >> line & 1, b.u32(line), most_urgent);
    b.trap_if(due.differs(0) & (b.read(mstatus) & status::interrupts_on).differs(0), PZ_TRAP_INTERRUPT, most_urgent);
}

} // namespace

constexpr Core core{
    .name = "rv32",
    .elf_machine = 243,
    .default_preset = "zone",
    .extensions = extensions,
    .register_names = register_names,
    .zero_register = 0,
    .stack_pointer = 2,
    .return_address = 1,
    .busiest_registers = busiest_registers,
    .instruction_length = [](uint8_t first_byte) { return first_byte % 4 == 3 ? 4U : 2U; },
    .emit_directive = ".insn 4, {0}",
    .secret_mark = secret_mark,
    .reset = reset,
    .enter_trap = enter_trap,
    .poll = poll,
};

} // namespace pzsim::rv32
