// The loads, stores and jumps of ORBIS32.
#include "aligned_access.hpp"
#include "extensions.hpp"
#include "formats.hpp"
#include "registers.hpp"

namespace pzsim::or1k {
namespace {

using namespace aligned;
using namespace format;

constexpr Register reserved_word = named("reserved_word");

constexpr Format load{"{d}, {i}({a})", {reg('d'), reg('a'), signed_i}};
constexpr Format store{"{i}({a}), {b}", {reg('a'), reg('b'), signed_i}};
constexpr Format jump{
    "{i}", {number('i', PZ_OPERAND_TARGET, "27:2", [](uint32_t offset, uint32_t pc) { return pc + offset; })}};

struct LoadAndReserve {
    void operator()(Builder& b, const Operands& op) const {
        const U32 base = aligned_base(b, op, 4, PZ_TRAP_MISALIGNED_LOAD);
        const U32 word = b.load(base, op.i, 4);
        b.write(op.d, word);
        b.write(reserved_word, word);
        b.write(reservation, base + (op.i + 1));
    }
};

// A store in between shows by the changed word, so that plain stores need not look at the reservation.
struct StoreIfReserved {
    void operator()(Builder& b, const Operands& op) const {
        const U32 base = aligned_base(b, op, 4, PZ_TRAP_MISALIGNED_STORE);
        const U32 word = b.load(base, op.i, 4);
        const Bit succeeds = b.read(reservation).equals(base + (op.i + 1)) & word.equals(b.read(reserved_word));
        b.store(base, op.i, 4, select(succeeds, b.read(op.b), word));
        b.write(flag, succeeds);
        b.write(reservation, 0);
    }
};

template <bool Links, bool ToRegister>
struct Jump {
    void operator()(Builder& b, const Operands& op) const {
        const U32 target = ToRegister ? b.read(op.a) : b.u32(op.i);
        b.trap_if((target & 3).differs(0), PZ_TRAP_MISALIGNED_FETCH, target);
        if (Links) b.write(link_register, op.pc + 8);
        b.jump(target);
    }
};

// clang-format off
constexpr auto instructions = records({
    {"l.lwz", "load a word",                    load, {"100001 ddddd aaaaa iiiiiiii iiiiiiii"}, PZ_TIMING_LOAD, Load<4>{}},
    {"l.lws", "load a word",                    load, {"100010 ddddd aaaaa iiiiiiii iiiiiiii"}, PZ_TIMING_LOAD, Load<4>{}},
    {"l.lbz", "load a byte",                    load, {"100011 ddddd aaaaa iiiiiiii iiiiiiii"}, PZ_TIMING_LOAD, Load<1>{}},
    {"l.lbs", "load a signed byte",             load, {"100100 ddddd aaaaa iiiiiiii iiiiiiii"}, PZ_TIMING_LOAD, Load<1, true>{}},
    {"l.lhz", "load a half word",               load, {"100101 ddddd aaaaa iiiiiiii iiiiiiii"}, PZ_TIMING_LOAD, Load<2>{}},
    {"l.lhs", "load a signed half word",        load, {"100110 ddddd aaaaa iiiiiiii iiiiiiii"}, PZ_TIMING_LOAD, Load<2, true>{}},
    {"l.lwa", "load a word, and reserve it",    load, {"011011 ddddd aaaaa iiiiiiii iiiiiiii"}, PZ_TIMING_LOAD, LoadAndReserve{}},

    {"l.sw",  "store a word",                   store, {"110101 iiiii aaaaa bbbbb iiiiiiiiiii"}, PZ_TIMING_STORE, Store<4>{}},
    {"l.sb",  "store a byte",                   store, {"110110 iiiii aaaaa bbbbb iiiiiiiiiii"}, PZ_TIMING_STORE, Store<1>{}},
    {"l.sh",  "store a half word",              store, {"110111 iiiii aaaaa bbbbb iiiiiiiiiii"}, PZ_TIMING_STORE, Store<2>{}},
    {"l.swa", "store a word if it is reserved", store, {"110011 iiiii aaaaa bbbbb iiiiiiiiiii"}, PZ_TIMING_STORE, StoreIfReserved{}},

    {"l.j",    "jump",         jump, {"000000 iiiiiiiiii iiiiiiii iiiiiiii"}, PZ_TIMING_JUMP, Jump<false, false>{}},
    {"l.jal",  "call",         jump, {"000001 iiiiiiiiii iiiiiiii iiiiiiii"}, PZ_TIMING_JUMP, Jump<true, false>{}},
    {"l.jr",   "jump to ra",   a,    {"010001 ---------- aaaaa -----------"}, PZ_TIMING_INDIRECT_JUMP, Jump<false, true>{}},
    {"l.jalr", "call ra",      a,    {"010010 ---------- aaaaa -----------"}, PZ_TIMING_INDIRECT_JUMP, Jump<true, true>{}},
    {"l.bnf",  "jump unless F", jump, {"000011 iiiiiiiiii iiiiiiii iiiiiiii"}, PZ_TIMING_BRANCH,
     [](Builder& b, const Operands& op) { b.jump_if(b.read(flag).equals(0), op.i); }},
    {"l.bf",   "jump if F",    jump, {"000100 iiiiiiiiii iiiiiiii iiiiiiii"}, PZ_TIMING_BRANCH,
     [](Builder& b, const Operands& op) { b.jump_if(b.read(flag), op.i); }},
});
// clang-format on

} // namespace

constexpr pz_extension transfers = core_extension("transfers", "or1k", instructions, files);

} // namespace pzsim::or1k
