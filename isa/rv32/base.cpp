// RV32I, apart from its system instructions.
#include "extensions.hpp"
#include "formats.hpp"

namespace pzsim::rv32 {
namespace {

// clang-format off
constexpr auto computations = records({
    {"addi",  "rd = ra + i",            format::i,     {"iiiiiiiiiiii aaaaa 000 ddddd 0010011"},  PZ_TIMING_ALU,   OnImmediate<PZ_ADD>{}},
    {"slti",  "rd = ra < i, signed",    format::i,     {"iiiiiiiiiiii aaaaa 010 ddddd 0010011"},  PZ_TIMING_ALU,   OnImmediate<PZ_LESS_SIGNED>{}},
    {"sltiu", "rd = ra < i, unsigned",  format::i,     {"iiiiiiiiiiii aaaaa 011 ddddd 0010011"},  PZ_TIMING_ALU,   OnImmediate<PZ_LESS_UNSIGNED>{}},
    {"xori",  "rd = ra XOR i",          format::i,     {"iiiiiiiiiiii aaaaa 100 ddddd 0010011"},  PZ_TIMING_ALU,   OnImmediate<PZ_XOR>{}},
    {"ori",   "rd = ra OR i",           format::i,     {"iiiiiiiiiiii aaaaa 110 ddddd 0010011"},  PZ_TIMING_ALU,   OnImmediate<PZ_OR>{}},
    {"andi",  "rd = ra AND i",          format::i,     {"iiiiiiiiiiii aaaaa 111 ddddd 0010011"},  PZ_TIMING_ALU,   OnImmediate<PZ_AND>{}},
    {"slli",  "rd = ra << i",           format::shift, {"0000000 iiiii aaaaa 001 ddddd 0010011"}, PZ_TIMING_SHIFT, OnImmediate<PZ_SHIFT_LEFT>{}},
    {"srli",  "rd = ra >> i",           format::shift, {"0000000 iiiii aaaaa 101 ddddd 0010011"}, PZ_TIMING_SHIFT, OnImmediate<PZ_SHIFT_RIGHT>{}},
    {"srai",  "rd = ra >> i, signed",   format::shift, {"0100000 iiiii aaaaa 101 ddddd 0010011"}, PZ_TIMING_SHIFT, OnImmediate<PZ_SHIFT_RIGHT_SIGNED>{}},

    {"add",   "rd = ra + rb",           format::r,     {"0000000 bbbbb aaaaa 000 ddddd 0110011"}, PZ_TIMING_ALU,   OnRegisters<PZ_ADD>{}},
    {"sub",   "rd = ra - rb",           format::r,     {"0100000 bbbbb aaaaa 000 ddddd 0110011"}, PZ_TIMING_ALU,   OnRegisters<PZ_SUBTRACT>{}},
    {"sll",   "rd = ra << rb",          format::r,     {"0000000 bbbbb aaaaa 001 ddddd 0110011"}, PZ_TIMING_SHIFT, OnRegisters<PZ_SHIFT_LEFT>{}},
    {"slt",   "rd = ra < rb, signed",   format::r,     {"0000000 bbbbb aaaaa 010 ddddd 0110011"}, PZ_TIMING_ALU,   OnRegisters<PZ_LESS_SIGNED>{}},
    {"sltu",  "rd = ra < rb, unsigned", format::r,     {"0000000 bbbbb aaaaa 011 ddddd 0110011"}, PZ_TIMING_ALU,   OnRegisters<PZ_LESS_UNSIGNED>{}},
    {"xor",   "rd = ra XOR rb",         format::r,     {"0000000 bbbbb aaaaa 100 ddddd 0110011"}, PZ_TIMING_ALU,   OnRegisters<PZ_XOR>{}},
    {"srl",   "rd = ra >> rb",          format::r,     {"0000000 bbbbb aaaaa 101 ddddd 0110011"}, PZ_TIMING_SHIFT, OnRegisters<PZ_SHIFT_RIGHT>{}},
    {"sra",   "rd = ra >> rb, signed",  format::r,     {"0100000 bbbbb aaaaa 101 ddddd 0110011"}, PZ_TIMING_SHIFT, OnRegisters<PZ_SHIFT_RIGHT_SIGNED>{}},
    {"or",    "rd = ra OR rb",          format::r,     {"0000000 bbbbb aaaaa 110 ddddd 0110011"}, PZ_TIMING_ALU,   OnRegisters<PZ_OR>{}},
    {"and",   "rd = ra AND rb",         format::r,     {"0000000 bbbbb aaaaa 111 ddddd 0110011"}, PZ_TIMING_ALU,   OnRegisters<PZ_AND>{}},

    {"lb",    "load a signed byte",     format::load,  {"iiiiiiiiiiii aaaaa 000 ddddd 0000011"},  PZ_TIMING_LOAD,  Load<1, true>{}},
    {"lh",    "load a signed halfword", format::load,  {"iiiiiiiiiiii aaaaa 001 ddddd 0000011"},  PZ_TIMING_LOAD,  Load<2, true>{}},
    {"lw",    "load a word",            format::load,  {"iiiiiiiiiiii aaaaa 010 ddddd 0000011"},  PZ_TIMING_LOAD,  Load<4>{}},
    {"lbu",   "load a byte",            format::load,  {"iiiiiiiiiiii aaaaa 100 ddddd 0000011"},  PZ_TIMING_LOAD,  Load<1>{}},
    {"lhu",   "load a halfword",        format::load,  {"iiiiiiiiiiii aaaaa 101 ddddd 0000011"},  PZ_TIMING_LOAD,  Load<2>{}},
    {"sb",    "store a byte",           format::store, {"iiiiiii bbbbb aaaaa 000 iiiii 0100011"}, PZ_TIMING_STORE, Store<1>{}},
    {"sh",    "store a halfword",       format::store, {"iiiiiii bbbbb aaaaa 001 iiiii 0100011"}, PZ_TIMING_STORE, Store<2>{}},
    {"sw",    "store a word",           format::store, {"iiiiiii bbbbb aaaaa 010 iiiii 0100011"}, PZ_TIMING_STORE, Store<4>{}},

    {"lui", "rd = i << 12", format::upper, {"iiiiiiiiiiiiiiiiiiii ddddd 0110111"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, op.i << 12); }},
    {"auipc", "rd = pc + (i << 12)", format::upper, {"iiiiiiiiiiiiiiiiiiii ddddd 0010111"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, op.pc + (op.i << 12)); }},
    {"fence", "nothing: accesses are already in order", format::none, {"------------ ----- 000 ----- 0001111"},
     PZ_TIMING_ALU, [](Builder&, const Operands&) {}},
});

template <uint32_t Align>
struct Jal {
    void operator()(Builder& b, const Operands& op) const { jump_and_link<Align>(b, op, op.d, b.u32(op.i)); }
};

template <uint32_t Align>
struct Jalr {
    void operator()(Builder& b, const Operands& op) const { jump_and_link<Align>(b, op, op.d, b.read(op.a) + op.i); }
};

template <uint32_t Align>
constexpr auto instructions = concatenate(computations, records({
    {"beq",  "branch if ra = rb",            format::branch, {"iiiiiii bbbbb aaaaa 000 iiiii 1100011"}, PZ_TIMING_BRANCH, Branch<Align, PZ_EQUAL>{}},
    {"bne",  "branch if ra != rb",           format::branch, {"iiiiiii bbbbb aaaaa 001 iiiii 1100011"}, PZ_TIMING_BRANCH, Branch<Align, PZ_NOT_EQUAL>{}},
    {"blt",  "branch if ra < rb, signed",    format::branch, {"iiiiiii bbbbb aaaaa 100 iiiii 1100011"}, PZ_TIMING_BRANCH, Branch<Align, PZ_LESS_SIGNED>{}},
    {"bge",  "branch if ra >= rb, signed",   format::branch, {"iiiiiii bbbbb aaaaa 101 iiiii 1100011"}, PZ_TIMING_BRANCH, Branch<Align, PZ_AT_LEAST_SIGNED>{}},
    {"bltu", "branch if ra < rb, unsigned",  format::branch, {"iiiiiii bbbbb aaaaa 110 iiiii 1100011"}, PZ_TIMING_BRANCH, Branch<Align, PZ_LESS_UNSIGNED>{}},
    {"bgeu", "branch if ra >= rb, unsigned", format::branch, {"iiiiiii bbbbb aaaaa 111 iiiii 1100011"}, PZ_TIMING_BRANCH, Branch<Align, PZ_AT_LEAST_UNSIGNED>{}},
    {"jal",  "jump and link",                format::jump,   {"iiiiiiiiiiiiiiiiiiii ddddd 1101111"},    PZ_TIMING_JUMP,   Jal<Align>{}},
    {"jalr", "jump to ra + i and link",      format::load,   {"iiiiiiiiiiii aaaaa 000 ddddd 1100111"},  PZ_TIMING_INDIRECT_JUMP, Jalr<Align>{}},
}));
// clang-format on

} // namespace

constexpr pz_extension base = core_extension("rv32i", "rv32", instructions<4>);
constexpr pz_extension base_beside_compressed = core_extension("rv32i", "rv32", instructions<2>);

} // namespace pzsim::rv32
