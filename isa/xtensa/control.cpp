// Xtensa's branches, jumps and the calls of the call0 ABI.
#include "extensions.hpp"
#include "formats.hpp"

namespace pzsim::xtensa {
namespace {

using namespace format;

// The manual's B4CONST. B4CONSTU differs in its first two entries.
constexpr std::array<uint32_t, 16> constants{UINT32_MAX, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 32, 64, 128, 256};

constexpr Format on_number(pz_operand compared) {
    return {"{a}, {j}, {i}", {reg('a'), compared, target}};
}

constexpr Format on_signed =
    on_number(number('j', PZ_OPERAND_SIGNED, nullptr, [](uint32_t field, uint32_t) { return constants[field % 16]; }));
constexpr Format on_unsigned = on_number(number('j', PZ_OPERAND_UNSIGNED, nullptr, [](uint32_t field, uint32_t) {
    return field < 2 ? 0x8000U << field : constants[field];
}));
constexpr Format on_bit = on_number(number('j', PZ_OPERAND_UNSIGNED));
constexpr Format on_zero = ai(target);
constexpr Format on_pair{"{a}, {b}, {i}", {reg('a'), reg('b'), target}};
constexpr Format jump{"{i}", {target}};
constexpr Format call{"{i}", {number('i', PZ_OPERAND_TARGET, "19:2", [](uint32_t offset, uint32_t pc) {
                          return relative(offset, pc & ~3U);
                      })}};

template <pz_op Comparison>
struct Branch {
    void operator()(Builder& b, const Operands& op) const {
        b.jump_if(b.read(op.a).compute(Comparison, b.read(op.b).handle()), op.i);
    }
};

template <pz_op Comparison>
void branch_on_bits(const Builder& b, const Operands& op, U32 bits) {
    b.jump_if(bits.compute(Comparison, bits.operand(0)), op.i);
}

// These compare with zero the bits of rb that ra has, or that it lacks, or one bit of ra.
template <pz_op Comparison>
struct OnShared {
    void operator()(Builder& b, const Operands& op) const {
        branch_on_bits<Comparison>(b, op, b.read(op.a) & b.read(op.b));
    }
};

template <pz_op Comparison>
struct OnMissing {
    void operator()(Builder& b, const Operands& op) const {
        branch_on_bits<Comparison>(b, op, ~b.read(op.a) & b.read(op.b));
    }
};

template <pz_op Comparison>
struct OnChosenBit {
    void operator()(Builder& b, const Operands& op) const {
        branch_on_bits<Comparison>(b, op, b.read(op.a) >> b.read(op.b) & 1);
    }
};

template <pz_op Comparison>
struct OnBit {
    void operator()(Builder& b, const Operands& op) const {
        branch_on_bits<Comparison>(b, op, b.read(op.a) & 1U << op.j);
    }
};

void call_function(const Builder& b, const Operands& op, U32 function) {
    b.write(a0, op.pc + op.length);
    b.jump(function);
}

// clang-format off
constexpr auto instructions = records({
    {"beq",   "branch if ra = rb",                on_pair,     {"iiiiiiii 0001 aaaa bbbb 0111"}, PZ_TIMING_BRANCH, Branch<PZ_EQUAL>{}},
    {"bne",   "branch if ra != rb",               on_pair,     {"iiiiiiii 1001 aaaa bbbb 0111"}, PZ_TIMING_BRANCH, Branch<PZ_NOT_EQUAL>{}},
    {"blt",   "branch if ra < rb, signed",        on_pair,     {"iiiiiiii 0010 aaaa bbbb 0111"}, PZ_TIMING_BRANCH, Branch<PZ_LESS_SIGNED>{}},
    {"bge",   "branch if ra >= rb, signed",       on_pair,     {"iiiiiiii 1010 aaaa bbbb 0111"}, PZ_TIMING_BRANCH, Branch<PZ_AT_LEAST_SIGNED>{}},
    {"bltu",  "branch if ra < rb, unsigned",      on_pair,     {"iiiiiiii 0011 aaaa bbbb 0111"}, PZ_TIMING_BRANCH, Branch<PZ_LESS_UNSIGNED>{}},
    {"bgeu",  "branch if ra >= rb, unsigned",     on_pair,     {"iiiiiiii 1011 aaaa bbbb 0111"}, PZ_TIMING_BRANCH, Branch<PZ_AT_LEAST_UNSIGNED>{}},
    {"bnone", "branch if ra has no bit of rb",    on_pair,     {"iiiiiiii 0000 aaaa bbbb 0111"}, PZ_TIMING_BRANCH, OnShared<PZ_EQUAL>{}},
    {"bany",  "branch if ra has a bit of rb",     on_pair,     {"iiiiiiii 1000 aaaa bbbb 0111"}, PZ_TIMING_BRANCH, OnShared<PZ_NOT_EQUAL>{}},
    {"ball",  "branch if ra has all bits of rb",  on_pair,     {"iiiiiiii 0100 aaaa bbbb 0111"}, PZ_TIMING_BRANCH, OnMissing<PZ_EQUAL>{}},
    {"bnall", "branch if ra lacks a bit of rb",   on_pair,     {"iiiiiiii 1100 aaaa bbbb 0111"}, PZ_TIMING_BRANCH, OnMissing<PZ_NOT_EQUAL>{}},
    {"bbc",   "branch if bit rb of ra is clear",  on_pair,     {"iiiiiiii 0101 aaaa bbbb 0111"}, PZ_TIMING_BRANCH, OnChosenBit<PZ_EQUAL>{}},
    {"bbs",   "branch if bit rb of ra is set",    on_pair,     {"iiiiiiii 1101 aaaa bbbb 0111"}, PZ_TIMING_BRANCH, OnChosenBit<PZ_NOT_EQUAL>{}},
    {"bbci",  "branch if bit j of ra is clear",   on_bit,      {"iiiiiiii 011j aaaa jjjj 0111"}, PZ_TIMING_BRANCH, OnBit<PZ_EQUAL>{}},
    {"bbsi",  "branch if bit j of ra is set",     on_bit,      {"iiiiiiii 111j aaaa jjjj 0111"}, PZ_TIMING_BRANCH, OnBit<PZ_NOT_EQUAL>{}},

    {"beqz",  "branch if ra = 0",                 on_zero,     {"iiiiiiiiiiii aaaa 00 01 0110"},  PZ_TIMING_BRANCH, BranchOnNumber<PZ_EQUAL>{}},
    {"bnez",  "branch if ra != 0",                on_zero,     {"iiiiiiiiiiii aaaa 01 01 0110"},  PZ_TIMING_BRANCH, BranchOnNumber<PZ_NOT_EQUAL>{}},
    {"bltz",  "branch if ra < 0",                 on_zero,     {"iiiiiiiiiiii aaaa 10 01 0110"},  PZ_TIMING_BRANCH, BranchOnNumber<PZ_LESS_SIGNED>{}},
    {"bgez",  "branch if ra >= 0",                on_zero,     {"iiiiiiiiiiii aaaa 11 01 0110"},  PZ_TIMING_BRANCH, BranchOnNumber<PZ_AT_LEAST_SIGNED>{}},
    {"beqi",  "branch if ra = j",                 on_signed,   {"iiiiiiii jjjj aaaa 00 10 0110"}, PZ_TIMING_BRANCH, BranchOnNumber<PZ_EQUAL>{}},
    {"bnei",  "branch if ra != j",                on_signed,   {"iiiiiiii jjjj aaaa 01 10 0110"}, PZ_TIMING_BRANCH, BranchOnNumber<PZ_NOT_EQUAL>{}},
    {"blti",  "branch if ra < j, signed",         on_signed,   {"iiiiiiii jjjj aaaa 10 10 0110"}, PZ_TIMING_BRANCH, BranchOnNumber<PZ_LESS_SIGNED>{}},
    {"bgei",  "branch if ra >= j, signed",        on_signed,   {"iiiiiiii jjjj aaaa 11 10 0110"}, PZ_TIMING_BRANCH, BranchOnNumber<PZ_AT_LEAST_SIGNED>{}},
    {"bltui", "branch if ra < j, unsigned",       on_unsigned, {"iiiiiiii jjjj aaaa 10 11 0110"}, PZ_TIMING_BRANCH, BranchOnNumber<PZ_LESS_UNSIGNED>{}},
    {"bgeui", "branch if ra >= j, unsigned",      on_unsigned, {"iiiiiiii jjjj aaaa 11 11 0110"}, PZ_TIMING_BRANCH, BranchOnNumber<PZ_AT_LEAST_UNSIGNED>{}},

    {"j", "jump", jump, {"iiiiiiiiiiiiiiiiii 00 0110"}, PZ_TIMING_JUMP,
     [](Builder& b, const Operands& op) { b.jump(b.u32(op.i)); }},
    {"call0", "call, with the return address in a0", call, {"iiiiiiiiiiiiiiiiii 00 0101"}, PZ_TIMING_JUMP,
     [](Builder& b, const Operands& op) { call_function(b, op, b.u32(op.i)); }},
    {"jx", "jump to ra", a, {"0000 0000 0000 aaaa 1010 0000"}, PZ_TIMING_INDIRECT_JUMP,
     [](Builder& b, const Operands& op) { b.jump(b.read(op.a)); }},
    {"callx0", "call ra, with the return address in a0", a, {"0000 0000 0000 aaaa 1100 0000"}, PZ_TIMING_INDIRECT_JUMP,
     [](Builder& b, const Operands& op) { call_function(b, op, b.read(op.a)); }},
    {"ret", "jump to a0", none, {"0000 0000 0000 ---- 1000 0000"}, PZ_TIMING_INDIRECT_JUMP, Return{}},
});
// clang-format on

} // namespace

constexpr pz_extension control = core_extension("control", "xtensa", instructions);

} // namespace pzsim::xtensa
