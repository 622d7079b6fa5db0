// The A extension, for one hart. The ordering bits change nothing.
#include "csr.hpp"
#include "extensions.hpp"
#include "formats.hpp"

namespace pzsim::rv32 {
namespace {

using operand::reg;

constexpr Format reserve{"{d}, ({a})", {reg('d'), reg('a')}};
constexpr Format update{"{d}, {b}, ({a})", {reg('d'), reg('b'), reg('a')}};

// Shared with machine mode, whose traps end a reservation.
constexpr std::array files{machine_files[reservation.file - 1]};
constexpr Register reserved{1, 0};

U32 aligned_address(const Builder& b, const Operands& op, pz_trap trap) {
    const U32 address = b.read(op.a);
    b.trap_if((address & 3).differs(0), trap, address);
    return address;
}

template <Binary Combine>
struct Update {
    void operator()(Builder& b, const Operands& op) const {
        const U32 address = aligned_address(b, op, PZ_TRAP_MISALIGNED_STORE);
        const U32 old = b.load(address, 0, 4);
        b.store(address, 0, 4, Combine(old, b.read(op.b)));
        b.write(op.d, old);
    }
};

U32 second(U32 /*unused*/, U32 b) {
    return b;
}

// clang-format off
constexpr auto instructions = records({
    {"amoswap.w", "swap with memory",           update, {"00001 -- bbbbb aaaaa 010 ddddd 0101111"}, PZ_TIMING_LOAD, Update<second>{}},
    {"amoadd.w",  "add to memory",              update, {"00000 -- bbbbb aaaaa 010 ddddd 0101111"}, PZ_TIMING_LOAD, Update<computed<PZ_ADD>>{}},
    {"amoxor.w",  "XOR into memory",            update, {"00100 -- bbbbb aaaaa 010 ddddd 0101111"}, PZ_TIMING_LOAD, Update<computed<PZ_XOR>>{}},
    {"amoand.w",  "AND into memory",            update, {"01100 -- bbbbb aaaaa 010 ddddd 0101111"}, PZ_TIMING_LOAD, Update<computed<PZ_AND>>{}},
    {"amoor.w",   "OR into memory",             update, {"01000 -- bbbbb aaaaa 010 ddddd 0101111"}, PZ_TIMING_LOAD, Update<computed<PZ_OR>>{}},
    {"amomin.w",  "keep the lesser, signed",    update, {"10000 -- bbbbb aaaaa 010 ddddd 0101111"}, PZ_TIMING_LOAD, Update<first_if<PZ_LESS_SIGNED>>{}},
    {"amomax.w",  "keep the greater, signed",   update, {"10100 -- bbbbb aaaaa 010 ddddd 0101111"}, PZ_TIMING_LOAD, Update<first_if<PZ_AT_LEAST_SIGNED>>{}},
    {"amominu.w", "keep the lesser, unsigned",  update, {"11000 -- bbbbb aaaaa 010 ddddd 0101111"}, PZ_TIMING_LOAD, Update<first_if<PZ_LESS_UNSIGNED>>{}},
    {"amomaxu.w", "keep the greater, unsigned", update, {"11100 -- bbbbb aaaaa 010 ddddd 0101111"}, PZ_TIMING_LOAD, Update<first_if<PZ_AT_LEAST_UNSIGNED>>{}},

    {"lr.w", "load and reserve a word", reserve, {"00010 -- 00000 aaaaa 010 ddddd 0101111"}, PZ_TIMING_LOAD,
     [](Builder& b, const Operands& op) {
         const U32 address = aligned_address(b, op, PZ_TRAP_MISALIGNED_LOAD);
         b.write(op.d, b.load(address, 0, 4));
         b.write(reserved, address | 1);
     }},
    // One that fails must pass the same permission checks, so it stores what is already there.
    {"sc.w", "store if still reserved; rd = 0 if so", update, {"00011 -- bbbbb aaaaa 010 ddddd 0101111"}, PZ_TIMING_LOAD,
     [](Builder& b, const Operands& op) {
         const U32 address = aligned_address(b, op, PZ_TRAP_MISALIGNED_STORE);
         const Bit fails = b.read(reserved).differs(address | 1);
         b.store(address, 0, 4, select(fails, b.load(address, 0, 4), b.read(op.b)));
         b.write(op.d, fails);
         b.write(reserved, 0);
     }},
});
// clang-format on

} // namespace

constexpr pz_extension atomics = core_extension("a", "rv32", instructions, files);

} // namespace pzsim::rv32
