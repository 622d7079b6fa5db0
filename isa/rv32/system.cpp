// Zicsr, Zifencei and the instructions that call the environment or leave a trap handler.
#include "csr.hpp"
#include "extensions.hpp"
#include "formats.hpp"

namespace pzsim::rv32 {
namespace {

constexpr Register a0 = general_register(10);
constexpr Register a1 = general_register(11);
constexpr Register a2 = general_register(12);
constexpr Register a7 = general_register(17);

const char* csr_name(uint32_t number) {
    const auto csr = find_csr(number);
    return csr ? csr->name : nullptr;
}

constexpr pz_operand csr_number{'i', PZ_OPERAND_HEX, 0, nullptr, nullptr, csr_name};
constexpr Format csr_register{"{d}, {i}, {a}", {operand::reg('d'), csr_number, operand::reg('a')}};
constexpr Format csr_immediate{"{d}, {i}, {j}",
                               {operand::reg('d'), csr_number, operand::number('j', PZ_OPERAND_UNSIGNED)}};

void illegal_if(const Builder& b, const Operands& op, Bit condition) {
    b.trap_if(condition, PZ_TRAP_ILLEGAL_INSTRUCTION, b.u32(op.word));
}

struct ReturnFromTrap {
    void operator()(Builder& b, const Operands& op) const {
        using namespace status;
        illegal_if(b, op, b.read(in_user_mode));
        const U32 old = b.read(mstatus);
        const Bit to_user = (old & came_from_machine_mode).equals(0);
        const U32 kept = old & select(to_user, b.u32(user_may_not_wait), user_may_not_wait | data_as_before);
        const U32 least_mode = select(b.read(user_mode), b.u32(0), came_from_machine_mode);
        set_status(b, kept | least_mode | (old & interrupts_were_on) >> 4 | interrupts_were_on, to_user);
        poll_interrupts(b);
        b.jump(b.read(mepc));
    }
};

enum class Change { Replace, Set, Clear };

// Serves both formats: the operand that a format lacks is 0.
template <Change How>
struct AccessCsr {
    void operator()(Builder& b, const Operands& op) const {
        const Csr csr = find_csr(op.i).value_or(stub_csr(op.i));
        const bool writes = How == Change::Replace || op.a.index != 0 || op.j != 0;
        const bool is_read_only = op.i >> 10 == 3;
        if (writes && is_read_only) return illegal(b, op);
        if (csr.needs != nullptr) illegal_if(b, op, b.read(*csr.needs) ^ 1);
        illegal_if(b, op, b.read(in_user_mode) & is_forbidden_to_user(b, op.i));

        const U32 old = csr.read(b);
        const U32 source = b.read(op.a) | op.j;
        if (writes && csr.write != nullptr)
            csr.write(b, How == Change::Replace ? source : How == Change::Set ? old | source : old & ~source);
        b.write(op.d, old);
    }
};

struct EnvironmentCall {
    void operator()(Builder& b, const Operands& /*unused*/) const {
        b.trap_if(b.read(has_handler), PZ_TRAP_SYSTEM_CALL, b.u32(0));
        b.write(a0, low_word(b.service(PZ_SERVICE_LINUX_CALL, b.read(a7), b.read(a0), b.read(a1), b.read(a2))));
    }
};

struct Breakpoint {
    void operator()(Builder& b, const Operands& op) const {
        // Between "slli x0, x0, 31" and "srai x0, x0, 7" it is a semihosting call.
        const Bit unmarked = b.service(PZ_SERVICE_PEEK, b.u32(op.pc - 4)).differs(0x01f01013) |
                             b.service(PZ_SERVICE_PEEK, b.u32(op.pc + 4)).differs(0x40705013);
        b.trap_if(unmarked, PZ_TRAP_BREAKPOINT, b.u32(op.pc));
        b.write(a0, low_word(b.service(PZ_SERVICE_SEMIHOSTING, b.read(a0), b.read(a1))));
    }
};

// clang-format off
constexpr auto instructions = records({
    {"csrrw",  "swap a CSR with ra",      csr_register,  {"iiiiiiiiiiii aaaaa 001 ddddd 1110011"}, PZ_TIMING_SYSTEM, AccessCsr<Change::Replace>{}},
    {"csrrs",  "read a CSR, set bits",    csr_register,  {"iiiiiiiiiiii aaaaa 010 ddddd 1110011"}, PZ_TIMING_SYSTEM, AccessCsr<Change::Set>{}},
    {"csrrc",  "read a CSR, clear bits",  csr_register,  {"iiiiiiiiiiii aaaaa 011 ddddd 1110011"}, PZ_TIMING_SYSTEM, AccessCsr<Change::Clear>{}},
    {"csrrwi", "swap a CSR with j",       csr_immediate, {"iiiiiiiiiiii jjjjj 101 ddddd 1110011"}, PZ_TIMING_SYSTEM, AccessCsr<Change::Replace>{}},
    {"csrrsi", "read a CSR, set bits",    csr_immediate, {"iiiiiiiiiiii jjjjj 110 ddddd 1110011"}, PZ_TIMING_SYSTEM, AccessCsr<Change::Set>{}},
    {"csrrci", "read a CSR, clear bits",  csr_immediate, {"iiiiiiiiiiii jjjjj 111 ddddd 1110011"}, PZ_TIMING_SYSTEM, AccessCsr<Change::Clear>{}},
    {"ecall",  "call the environment",    format::none,  {"000000000000 00000 000 00000 1110011"}, PZ_TIMING_SYSTEM, EnvironmentCall{}},
    {"ebreak", "breakpoint or host call", format::none,  {"000000000001 00000 000 00000 1110011"}, PZ_TIMING_SYSTEM, Breakpoint{}},

    {"mret", "return from a trap", format::none, {"001100000010 00000 000 00000 1110011"}, PZ_TIMING_SYSTEM, ReturnFromTrap{}},
    {"wfi", "wait for an interrupt", format::none, {"000100000101 00000 000 00000 1110011"}, PZ_TIMING_SYSTEM,
     [](Builder& b, const Operands& op) {
         illegal_if(b, op, b.read(in_user_mode) & (b.read(mstatus) & status::user_may_not_wait).differs(0));
         b.write(waiting, 1);
         poll_interrupts(b);
     }},
    {"fence.i", "nothing: a store to code takes effect at once", format::none,
     {"------------ ----- 001 ----- 0001111"}, PZ_TIMING_SYSTEM, [](Builder&, const Operands&) {}},
});
// clang-format on

} // namespace

constexpr pz_extension machine_mode = core_extension("zicsr", "rv32", instructions, machine_files);

} // namespace pzsim::rv32
