// RV32 as a base core: its settings, its registers, and how it takes traps and interrupts.
#include "catalog.hpp"
#include "csr.hpp"
#include "isa_string.hpp"

namespace pzsim::rv32 {
namespace {

constexpr std::array<std::string_view, 32> register_names{
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0",  "a1",  "a2", "a3", "a4", "a5",
    "a6",   "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"};

// GCC hands out a5 to a0 first, and keeps what lives across calls in s0 and s1.
constexpr std::array<uint16_t, 12> busiest_registers{15, 14, 10, 2, 11, 13, 8, 12, 9, 1, 18, 16};

constexpr std::array<CoreSetting, 3> settings{{{"user_mode", 1, 1}, {"pmp_entries", 16, 16}, {"stub_csrs", 0, 1}}};

std::string_view explain_illegal(uint32_t word) {
    const uint32_t opcode = word & 0x7f;
    const bool is_long_float = opcode == 0x07 || opcode == 0x27 || opcode == 0x53 || (opcode & 0x73) == 0x43;
    const bool is_float_csr = opcode == 0x73 && (word & 0x3000) != 0 && word >> 20 >= 1 && word >> 20 <= 3;
    if (word % 4 == 3 ? is_long_float || is_float_csr
                      : word % 2 == 0 && (word & 0x6000) != 0 && (word & 0x6000) != 0x4000)
        return "it is a floating-point instruction, and pzsim has none; build with -march=rv32imc -mabi=ilp32";
    if (word == 0 || word == 0xc000'1073) return "zeroed memory and 'unimp' always trap; check how control got here";
    if (opcode != 0x73) return "";
    if ((word & 0x3000) != 0 && !find_csr(word >> 20))
        return "the machine lacks that CSR; with --set core.stub_csrs=true, such CSRs read as 0";
    return "it needs another privilege mode, or writes a read-only CSR; pzsim has machine mode and user mode";
}

// "slt zero, address, size" for a secret, and "sltu" for what is public.
std::optional<SecretMark> secret_mark(uint32_t word) {
    if ((word & 0xfe00'6fff) != 0x2033) return std::nullopt;
    return SecretMark{(word & 0x1000) == 0, uint16_t(word >> 15 & 31), uint16_t(word >> 20 & 31)};
}

void reset(Builder& b, std::string_view isa) {
    constexpr uint32_t has_32_bits = 1U << 30;
    b.write(misa, b.read(user_mode) << ('u' - 'a') | (has_32_bits | letters_of(isa)));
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
    const Bit was_user = b.read(in_user_mode);
    const uint32_t code_from_user = trap == PZ_TRAP_SYSTEM_CALL ? 8 : exception_code(trap);
    const U32 code = select(was_user, b.u32(code_from_user), exception_code(trap));
    b.write(mepc, pc);
    b.write(mcause, is_interrupt ? detail | 1U << 31 : code);
    b.write(mtval, is_interrupt ? b.u32(0) : detail);
    b.write(reservation, 0);
    const U32 old = b.read(mstatus);
    const U32 kept = old & (status::data_as_before | status::user_may_not_wait);
    const U32 old_mode = select(was_user, b.u32(0), status::came_from_machine_mode);
    set_status(b, kept | old_mode | (old & status::interrupts_on) << 4, b.u32(0));
    // All that a poll would do, now that interrupts are off.
    b.service(PZ_SERVICE_AWAIT, b.u32(0));
    b.write(is_listening, 0);
    const U32 vector = b.read(mtvec);
    const U32 entry = is_interrupt ? select(vector & 1, detail << 2, 0) : b.u32(0);
    b.jump_if(b.read(has_handler), (vector & ~3U) + entry);
}

void poll(Builder& b) {
    constexpr uint32_t software = 3;
    constexpr uint32_t timer = 7;
    constexpr uint32_t external = 11;
    const Bit is_open = b.read(in_user_mode) | (b.read(mstatus) & status::interrupts_on).differs(0);
    const U32 awaited = select(is_open | b.read(waiting), b.read(mie), 0);
    const U32 due = low_word(b.service(PZ_SERVICE_AWAIT, awaited));
    const Bit still_waiting = b.read(waiting) & due.equals(0);
    b.write(waiting, still_waiting);
    b.write(is_listening, is_open & due.equals(0));
    b.service(PZ_SERVICE_IDLE, still_waiting);

    U32 most_urgent = b.u32(timer);
    for (const uint32_t line : {software, external}) most_urgent = select(due >> line & 1, b.u32(line), most_urgent);
    b.trap_if(due.differs(0) & is_open, PZ_TRAP_INTERRUPT, most_urgent);
}

} // namespace

constexpr Core core{
    .name = "rv32",
    .elf_machine = 243,
    .default_preset = "zone",
    .extensions = extensions_of,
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
    .settings = settings,
    .usual_isa = "rv32imac",
    .extension_names = extension_names,
    .plain_isa = plain_isa,
    .explain_illegal = explain_illegal,
    .first_argument = 10,
    .argument_count = 8,
    .interrupt_lines = 1U << 3 | 1U << 7 | 1U << 11,
    .debugging = &debugging,
};

} // namespace pzsim::rv32
