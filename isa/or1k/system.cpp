// Access to the special-purpose registers, exceptions, and the two ways to call the host.
#include "extensions.hpp"
#include "formats.hpp"
#include "special_registers.hpp"

namespace pzsim::or1k {
namespace {

using namespace format;

constexpr Register r3 = general_register(3);
constexpr Register r4 = general_register(4);
constexpr Register r5 = general_register(5);
constexpr Register r11 = general_register(11);
constexpr Register r12 = general_register(12);

SprNumber spr_of(const Builder& b, const Operands& op) {
    return op.a.index == 0 ? spr_number(b, op.i) : SprNumber{(b.read(op.a) | op.i) & 0xffff, std::nullopt};
}

void report(const Builder& b, U32 value) {
    const auto print = [&](std::string_view text) {
        for (const char letter : text) b.service(PZ_SERVICE_PRINT, b.u32(uint32_t(letter)));
    };
    print("report(0x");
    for (uint32_t digits_left = 8; digits_left-- > 0;) {
        const U32 digit = value >> 4 * digits_left & 15;
        b.service(PZ_SERVICE_PRINT, digit + select(digit.less_unsigned(10), b.u32('0'), 'a' - 10));
    }
    print(");\n");
}

// All but the last are those of the simulator Or1ksim.
enum Hook : uint32_t { Exit = 1, Report = 2, PutCharacter = 4, GetCycles = 6, ExitSilently = 12, Semihosting = 0x5348 };

struct Nop {
    void operator()(Builder& b, const Operands& op) const {
        constexpr uint32_t linux_exit = 93;
        if (op.i == Exit || op.i == ExitSilently) b.service(PZ_SERVICE_LINUX_CALL, b.u32(linux_exit), b.read(r3));
        if (op.i == Report) report(b, b.read(r3));
        if (op.i == PutCharacter) b.service(PZ_SERVICE_PRINT, b.read(r3));
        if (op.i == Semihosting) b.write(r11, low_word(b.service(PZ_SERVICE_SEMIHOSTING, b.read(r3), b.read(r4))));
        if (op.i != GetCycles) return;
        const U64 cycles = b.service(PZ_SERVICE_CYCLES);
        b.write(r11, low_word(cycles));
        b.write(r12, high_word(cycles));
    }
};

struct Nothing {
    void operator()(Builder& /*unused*/, const Operands& /*unused*/) const {}
};

// clang-format off
constexpr auto instructions = records({
    {"l.nop",   "nothing, or a call of the simulator",           k,    {"000101 01 -------- iiiiiiii iiiiiiii"}, PZ_TIMING_ALU, Nop{}},
    {"l.msync", "nothing: accesses are already in order",        none, {"001000 1000000000 00000000 00000000"},  PZ_TIMING_ALU, Nothing{}},
    {"l.psync", "nothing: a write takes effect at once",         none, {"001000 1010000000 00000000 00000000"},  PZ_TIMING_ALU, Nothing{}},
    {"l.csync", "nothing: a store to code takes effect at once", none, {"001000 1100000000 00000000 00000000"},  PZ_TIMING_ALU, Nothing{}},

    {"l.mfspr", "rd = the SPR ra OR i", dak, {"101101 ddddd aaaaa iiiiiiii iiiiiiii"}, PZ_TIMING_SYSTEM,
     [](Builder& b, const Operands& op) {
         const SprNumber which = spr_of(b, op);
         b.write(op.d, select(may_access(b, which, false), read_spr(b, which), 0));
     }},
    {"l.mtspr", "the SPR ra OR i = rb", abk, {"110000 iiiii aaaaa bbbbb iiiiiiiiiii"}, PZ_TIMING_SYSTEM,
     [](Builder& b, const Operands& op) {
         const SprNumber which = spr_of(b, op);
         write_spr(b, which, b.read(op.b), may_access(b, which, true));
     }},
    {"l.sys", "call the environment", k, {"001000 0000000000 iiiiiiii iiiiiiii"}, PZ_TIMING_SYSTEM,
     [](Builder& b, const Operands&) {
         b.trap_if(has_handler(b, address_of(b, b.u32(uint32_t(Vector::SystemCall)))), PZ_TRAP_SYSTEM_CALL, b.u32(0));
         b.write(r11, low_word(b.service(PZ_SERVICE_LINUX_CALL, b.read(r11), b.read(r3), b.read(r4), b.read(r5))));
     }},
    {"l.trap", "breakpoint", k, {"001000 0100000000 iiiiiiii iiiiiiii"}, PZ_TIMING_SYSTEM,
     [](Builder& b, const Operands&) { b.trap(PZ_TRAP_BREAKPOINT); }},
    {"l.rfe", "return from an exception", none, {"001001 ---------- -------- --------"}, PZ_TIMING_SYSTEM,
     [](Builder& b, const Operands& op) {
         b.trap_if((b.read(status) & sr::supervisor).equals(0), PZ_TRAP_ILLEGAL_INSTRUCTION, b.u32(op.word));
         write_spr(b, spr_number(b, spr::sr), b.read(esr), b.u32(1));
         b.write(reservation, 0);
         b.jump(b.read(epcr) & ~3U);
     }},
});
// clang-format on

} // namespace

constexpr pz_extension system = core_extension("system", "or1k", instructions, files);

} // namespace pzsim::or1k
