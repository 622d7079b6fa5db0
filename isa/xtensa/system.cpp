// Access to the special registers, returns from exceptions, region attributes, and the three ways to call the host.
#include "extensions.hpp"
#include "formats.hpp"
#include "special_registers.hpp"

namespace pzsim::xtensa {
namespace {

using namespace format;

constexpr Register a2 = general_register(2);
constexpr Register a3 = general_register(3);
constexpr Register a4 = general_register(4);
constexpr Register a5 = general_register(5);
constexpr Register a6 = general_register(6);

const char* special_name(uint32_t number) {
    const SpecialRegister* found = find_special_register(number);
    return found == nullptr ? nullptr : found->name;
}

constexpr Format on_special = ai({'i', PZ_OPERAND_UNSIGNED, 0, nullptr, nullptr, special_name});
constexpr Format with_level = di(unsigned_i());
constexpr Format two_codes{"{i}, {j}", {unsigned_i(), number('j', PZ_OPERAND_UNSIGNED)}};
constexpr Format ba{"{b}, {a}", {reg('b'), reg('a')}};

template <bool Reads, bool Writes>
struct AccessSpecial {
    void operator()(Builder& b, const Operands& op) const {
        const SpecialRegister* found = find_special_register(op.i);
        constexpr std::array<uint32_t, 2> not_exchangeable{176, 226};
        if (found == nullptr || (Reads && found->read == nullptr) || (Writes && found->write == nullptr) ||
            (Reads && Writes && std::ranges::count(not_exchangeable, op.i) != 0))
            return Illegal{}(b, op);
        if (Reads) b.write(op.a, found->read(b));
        if (Writes) found->write(b, op, b.read(op.a));
    }
};

void set_level(const Builder& b, uint32_t level) {
    b.write(ps, (b.read(ps) & ~state::interrupt_level) | level);
}

void resume(const Builder& b, Register address, U32 status) {
    b.write(ps, status);
    b.jump(b.read(address));
    poll_interrupts(b);
}

// The debug exception's detail is its DEBUGCAUSE. A break that nothing handles ends the run at any interrupt level.
void break_for(const Builder& b, uint32_t cause) {
    const Bit is_unmasked = (b.read(ps) & state::interrupt_level).less_unsigned(state::debug_level);
    b.trap_if(is_unmasked | (has_handler(b, debug_vector(b)) ^ 1), PZ_TRAP_BREAKPOINT, b.u32(cause));
}

struct Break {
    void operator()(Builder& b, const Operands& op) const {
        const bool is_semihosting = op.i == 1 && op.j == 14;
        if (!is_semihosting) return break_for(b, 1U << 3);
        b.write(a2, low_word(b.service(PZ_SERVICE_SEMIHOSTING, b.read(a2), b.read(a3))));
    }
};

struct CallNumber {
    uint32_t own, generic;
};

// Makes the Linux call that a2 names in `numbers`.
U32 call_host(const Builder& b, std::initializer_list<CallNumber> numbers, std::array<Register, 3> arguments) {
    U32 generic = b.u32(UINT32_MAX);
    for (const CallNumber call : numbers) generic = select(b.read(a2).equals(call.own), b.u32(call.generic), generic);
    return low_word(
        b.service(PZ_SERVICE_LINUX_CALL, generic, b.read(arguments[0]), b.read(arguments[1]), b.read(arguments[2])));
}

enum Generic : uint32_t { Read = 63, Write = 64, Exit = 93, ExitGroup = 94, Brk = 214 };

struct SystemCall {
    void operator()(Builder& b, const Operands& /*unused*/) const {
        b.trap_if(has_handler(b, exception_vector(b)), PZ_TRAP_SYSTEM_CALL, b.u32(0));
        b.write(a2, call_host(b, {{12, Read}, {13, Write}, {83, Brk}, {118, Exit}, {119, ExitGroup}}, {a6, a3, a4}));
    }
};

// The call of Tensilica's simulator and of QEMU's. It gives -1 and an error number, where Linux gives one number.
struct SimulatorCall {
    void operator()(Builder& b, const Operands& /*unused*/) const {
        const U32 result = call_host(b, {{1, Exit}, {3, Read}, {4, Write}}, {a3, a4, a5});
        const U32 failed = result.shift_right_signed(31);
        b.write(a2, result | failed);
        b.write(a3, (b.u32(0) - result) & failed);
    }
};

constexpr uint32_t region_bits = 0xe000'0000;

U32 attribute_place(U32 address) {
    return address >> 29 << 2;
}

template <uint32_t HitBit>
struct FindRegion {
    void operator()(Builder& b, const Operands& op) const { b.write(op.d, (b.read(op.a) & region_bits) | HitBit); }
};

template <const Register& Table>
struct ReadRegion {
    void operator()(Builder& b, const Operands& op) const {
        const U32 address = b.read(op.a);
        b.write(op.d, (address & region_bits) | (b.read(Table) >> attribute_place(address) & 15));
    }
};

template <const Register& Table>
struct WriteRegion {
    void operator()(Builder& b, const Operands& op) const {
        const U32 place = attribute_place(b.read(op.a));
        b.write(Table, (b.read(Table) & ~(b.u32(15) << place)) | (b.read(op.b) & 15) << place);
    }
};

// clang-format off
constexpr auto instructions = records({
    {"rsr", "read a special register",     on_special, {"0000 0011 iiii iiii aaaa 0000"}, PZ_TIMING_SYSTEM, AccessSpecial<true, false>{}},
    {"wsr", "write a special register",    on_special, {"0001 0011 iiii iiii aaaa 0000"}, PZ_TIMING_SYSTEM, AccessSpecial<false, true>{}},
    {"xsr", "exchange a special register", on_special, {"0110 0001 iiii iiii aaaa 0000"}, PZ_TIMING_SYSTEM, AccessSpecial<true, true>{}},

    {"isync", "nothing: a store to code takes effect at once", none, {"0000 0000 0010 0000 0000 0000"}, PZ_TIMING_ALU, Nothing{}},
    {"rsync", "nothing: a write takes effect at once",         none, {"0000 0000 0010 0000 0001 0000"}, PZ_TIMING_ALU, Nothing{}},
    {"esync", "nothing: a write takes effect at once",         none, {"0000 0000 0010 0000 0010 0000"}, PZ_TIMING_ALU, Nothing{}},
    {"dsync", "nothing: a write takes effect at once",         none, {"0000 0000 0010 0000 0011 0000"}, PZ_TIMING_ALU, Nothing{}},
    {"excw",  "nothing: exceptions are precise",               none, {"0000 0000 0010 0000 1000 0000"}, PZ_TIMING_ALU, Nothing{}},
    {"memw",  "nothing: accesses are already in order",        none, {"0000 0000 0010 0000 1100 0000"}, PZ_TIMING_ALU, Nothing{}},
    {"extw",  "nothing: accesses are already in order",        none, {"0000 0000 0010 0000 1101 0000"}, PZ_TIMING_ALU, Nothing{}},
    {"nop",   "nothing",                                       none, {"0000 0000 0010 0000 1111 0000"}, PZ_TIMING_ALU, Nothing{}},

    {"ill",     "an illegal instruction",        none,      {"0000 0000 0000 0000 0000 0000"}, PZ_TIMING_SYSTEM, Illegal{}},
    {"rfdo",    "illegal, with no debug probe",  i,         {"1111 0001 1110 iiii 0000 0000"}, PZ_TIMING_SYSTEM, Illegal{}},
    {"syscall", "call the environment",          none,      {"0000 0000 0101 0000 0000 0000"}, PZ_TIMING_SYSTEM, SystemCall{}},
    {"simcall", "call the simulator",            none,      {"0000 0000 0101 0001 0000 0000"}, PZ_TIMING_SYSTEM, SimulatorCall{}},
    {"break",   "breakpoint or host call",       two_codes, {"0000 0000 0100 iiii jjjj 0000"}, PZ_TIMING_SYSTEM, Break{}},
    {"break.n", "breakpoint",                    i,         {"1111 iiii 0010 1101"},           PZ_TIMING_SYSTEM,
     [](Builder& b, const Operands&) { break_for(b, 1U << 4); }},

    {"rfe", "return from an exception", none, {"0000 0000 0011 0000 0000 0000"}, PZ_TIMING_SYSTEM,
     [](Builder& b, const Operands&) { resume(b, epc1, b.read(ps) & ~state::exception_mode); }},
    {"rfde", "return from a double exception", none, {"0000 0000 0011 0010 0000 0000"}, PZ_TIMING_SYSTEM,
     [](Builder& b, const Operands&) { b.jump(b.read(depc)); }},
    {"rfi", "return from an interrupt of level i", i, {"0000 0000 0011 iiii 0001 0000"}, PZ_TIMING_SYSTEM,
     [](Builder& b, const Operands& op) {
         if (op.i != 2 && op.i != 3) return Illegal{}(b, op);
         resume(b, op.i == 2 ? epc2 : epc3, b.read(op.i == 2 ? eps2 : eps3));
     }},
    {"rsil", "rd = ps; the interrupt level = i", with_level, {"0000 0000 0110 iiii dddd 0000"}, PZ_TIMING_SYSTEM,
     [](Builder& b, const Operands& op) {
         b.write(op.d, b.read(ps));
         set_level(b, op.i);
         if (op.i == 0) poll_interrupts(b);
     }},
    {"waiti", "the interrupt level = i; wait for an interrupt", i, {"0000 0000 0111 iiii 0000 0000"}, PZ_TIMING_SYSTEM,
     [](Builder& b, const Operands& op) {
         set_level(b, op.i);
         b.write(waiting, 1);
         poll_interrupts(b);
     }},

    {"rer",    "rd = 0: no external register exists",      da, {"0100 0000 0110 aaaa dddd 0000"}, PZ_TIMING_SYSTEM, MoveImmediate{}},
    {"wer",    "write an external register",               ba, {"0100 0000 0111 aaaa bbbb 0000"}, PZ_TIMING_SYSTEM, Nothing{}},
    {"ritlb0", "read a region's address",                  da, {"0101 0000 0011 aaaa dddd 0000"}, PZ_TIMING_SYSTEM, FindRegion<0>{}},
    {"rdtlb0", "read a region's address",                  da, {"0101 0000 1011 aaaa dddd 0000"}, PZ_TIMING_SYSTEM, FindRegion<0>{}},
    {"iitlb",  "nothing: a region can't be invalid",       a,  {"0101 0000 0100 aaaa 0000 0000"}, PZ_TIMING_SYSTEM, Nothing{}},
    {"idtlb",  "nothing: a region can't be invalid",       a,  {"0101 0000 1100 aaaa 0000 0000"}, PZ_TIMING_SYSTEM, Nothing{}},
    {"pitlb",  "find the region of ra",                    da, {"0101 0000 0101 aaaa dddd 0000"}, PZ_TIMING_SYSTEM, FindRegion<1>{}},
    {"pdtlb",  "find the region of ra",                    da, {"0101 0000 1101 aaaa dddd 0000"}, PZ_TIMING_SYSTEM, FindRegion<1>{}},
    {"witlb",  "write a region's attributes for code",     ba, {"0101 0000 0110 aaaa bbbb 0000"}, PZ_TIMING_SYSTEM, WriteRegion<itlb>{}},
    {"wdtlb",  "write a region's attributes for data",     ba, {"0101 0000 1110 aaaa bbbb 0000"}, PZ_TIMING_SYSTEM, WriteRegion<dtlb>{}},
    {"ritlb1", "read a region's attributes for code",      da, {"0101 0000 0111 aaaa dddd 0000"}, PZ_TIMING_SYSTEM, ReadRegion<itlb>{}},
    {"rdtlb1", "read a region's attributes for data",      da, {"0101 0000 1111 aaaa dddd 0000"}, PZ_TIMING_SYSTEM, ReadRegion<dtlb>{}},
});
// clang-format on

} // namespace

constexpr pz_extension system = core_extension("system", "xtensa", instructions, special_files);

} // namespace pzsim::xtensa
