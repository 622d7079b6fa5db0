// The instructions of ORBIS32 that compute: arithmetic, logic, shifts, comparisons and the MAC unit.
#include "extensions.hpp"
#include "flags.hpp"
#include "formats.hpp"

namespace pzsim::or1k {
namespace {

using namespace format;

constexpr Format page{"{d}, {i}", {reg('d'), number('i', PZ_OPERAND_HEX, nullptr, [](uint32_t pages, uint32_t pc) {
                                       return (pages + (pc >> 13)) << 13;
                                   })}};

// The second source of an instruction.
using Second = U32 (*)(const Builder& b, const Operands& op);

U32 rb(const Builder& b, const Operands& op) {
    return b.read(op.b);
}
U32 immediate(const Builder& b, const Operands& op) {
    return b.u32(op.i);
}

template <pz_op Op, Second Source>
struct Combine {
    void operator()(Builder& b, const Operands& op) const {
        b.write(op.d, b.read(op.a).compute(Op, Source(b, op).handle()));
    }
};

template <Second Source>
struct Add {
    void operator()(Builder& b, const Operands& op) const {
        const U32 sum = b.read(op.a) + Source(b, op);
        b.write(op.d, sum);
        // The source that stays in its register is the cheaper one for translated code to keep.
        set_flags_by_addition(b, sum, Source == rb && op.b.index == op.d.index ? b.read(op.a) : Source(b, op));
    }
};

template <Second Source>
struct AddWithCarry {
    void operator()(Builder& b, const Operands& op) const {
        const U32 first = b.read(op.a);
        const U32 second = Source(b, op);
        const Sum<U32> sum = add_with_carry(first, second, carry(b));
        b.write(op.d, sum.value);
        set_flags(b, sum.carry, addition_overflows(sum.value, first, second));
    }
};

template <Second Source>
struct Multiply {
    void operator()(Builder& b, const Operands& op) const {
        b.write(op.d, b.read(op.a) * Source(b, op));
        set_overflow_by_product(b, b.read(op.a), Source(b, op));
    }
};

// The architecture leaves the quotient by zero open. It is the dividend, as in QEMU.
template <pz_op Op, void (*SetFlag)(const Builder&, Bit)>
struct Divide {
    void operator()(Builder& b, const Operands& op) const {
        const Bit is_by_zero = b.read(op.b).equals(0);
        b.write(op.d, b.read(op.a).compute(Op, (b.read(op.b) | is_by_zero).handle()));
        SetFlag(b, is_by_zero);
    }
};

template <uint32_t Bits, bool Signed>
struct Extend {
    void operator()(Builder& b, const Operands& op) const {
        const U32 raised = b.read(op.a) << (32 - Bits);
        b.write(op.d, Signed ? raised.shift_right_signed(32 - Bits) : raised >> (32 - Bits));
    }
};

// Counted from 1, or 0 if none is set.
U32 highest_set_bit(const Builder& b, U32 value) {
    return b.u32(32) - value.leading_zeros();
}

template <pz_op Comparison, Second Source, bool Swapped = false>
struct SetFlag {
    void operator()(Builder& b, const Operands& op) const {
        const U32 first = b.read(op.a);
        const U32 second = Source(b, op);
        b.write(flag, (Swapped ? second : first).compute(Comparison, (Swapped ? first : second).handle()));
    }
};

template <bool Signed>
U64 product(U32 first, U32 second) {
    return Signed ? sign_extend(first) * sign_extend(second) : zero_extend(first) * zero_extend(second);
}

void write_accumulator(const Builder& b, U64 value) {
    b.write(maclo, low_word(value));
    b.write(machi, high_word(value));
}

template <bool Signed>
struct MultiplyDouble {
    void operator()(Builder& b, const Operands& op) const {
        write_accumulator(b, product<Signed>(b.read(op.a), b.read(op.b)));
        (Signed ? set_overflow : set_carry)(b, b.u32(0));
    }
};

template <bool Signed, bool Subtracts, Second Source = rb>
struct Accumulate {
    void operator()(Builder& b, const Operands& op) const {
        const U64 before = join(b.read(machi), b.read(maclo));
        const U64 term = product<Signed>(b.read(op.a), Source(b, op));
        const U64 after = Subtracts ? before - term : before + term;
        write_accumulator(b, after);
        const U64 sum = Subtracts ? before : after;
        if (!Signed) return set_carry(b, sum.less_unsigned(term));
        set_overflow(b, addition_overflows(high_word(sum), high_word(Subtracts ? after : before), high_word(term)));
    }
};

// clang-format off
constexpr auto instructions = records({
    {"l.add",   "rd = ra + rb",      dab, {"111000 ddddd aaaaa bbbbb - 00 ---- 0000"}, PZ_TIMING_ALU, Add<rb>{}},
    {"l.addi",  "rd = ra + i",       dai, {"100111 ddddd aaaaa iiiiiiii iiiiiiii"},    PZ_TIMING_ALU, Add<immediate>{}},
    {"l.addc",  "rd = ra + rb + CY", dab, {"111000 ddddd aaaaa bbbbb - 00 ---- 0001"}, PZ_TIMING_ALU, AddWithCarry<rb>{}},
    {"l.addic", "rd = ra + i + CY",  dai, {"101000 ddddd aaaaa iiiiiiii iiiiiiii"},    PZ_TIMING_ALU, AddWithCarry<immediate>{}},
    {"l.sub",   "rd = ra - rb",      dab, {"111000 ddddd aaaaa bbbbb - 00 ---- 0010"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) {
         b.write(op.d, b.read(op.a) - b.read(op.b));
         set_flags_by_addition(b, b.read(op.a), b.read(op.b));
     }},
    {"l.and",  "rd = ra AND rb", dab, {"111000 ddddd aaaaa bbbbb - 00 ---- 0011"}, PZ_TIMING_ALU, Combine<PZ_AND, rb>{}},
    {"l.or",   "rd = ra OR rb",  dab, {"111000 ddddd aaaaa bbbbb - 00 ---- 0100"}, PZ_TIMING_ALU, Combine<PZ_OR, rb>{}},
    {"l.xor",  "rd = ra XOR rb", dab, {"111000 ddddd aaaaa bbbbb - 00 ---- 0101"}, PZ_TIMING_ALU, Combine<PZ_XOR, rb>{}},
    {"l.andi", "rd = ra AND i",  dak, {"101001 ddddd aaaaa iiiiiiii iiiiiiii"},    PZ_TIMING_ALU, Combine<PZ_AND, immediate>{}},
    {"l.ori",  "rd = ra OR i",   dak, {"101010 ddddd aaaaa iiiiiiii iiiiiiii"},    PZ_TIMING_ALU, Combine<PZ_OR, immediate>{}},
    {"l.xori", "rd = ra XOR i",  dai, {"101011 ddddd aaaaa iiiiiiii iiiiiiii"},    PZ_TIMING_ALU, Combine<PZ_XOR, immediate>{}},
    {"l.movhi", "rd = i << 16", dk, {"000110 ddddd ---- 0 iiiiiiii iiiiiiii"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, op.i << 16); }},
    {"l.adrp", "rd = the address of a page of 8 KiB", page, {"000010 ddddd iiiii iiiiiiii iiiiiiii"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, op.i); }},
    {"l.cmov", "rd = F ? ra : rb", dab, {"111000 ddddd aaaaa bbbbb - 00 ---- 1110"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, select(b.read(flag), b.read(op.a), b.read(op.b))); }},
    {"l.ff1", "rd = the lowest set bit of ra", da, {"111000 ddddd aaaaa ----- - 00 ---- 1111"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, highest_set_bit(b, b.read(op.a) & (b.u32(0) - b.read(op.a)))); }},
    {"l.fl1", "rd = the highest set bit of ra", da, {"111000 ddddd aaaaa ----- - 01 ---- 1111"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, highest_set_bit(b, b.read(op.a))); }},

    {"l.exths", "sign-extend a half word", da, {"111000 ddddd aaaaa ----- - 0000 -- 1100"}, PZ_TIMING_ALU, Extend<16, true>{}},
    {"l.extbs", "sign-extend a byte",      da, {"111000 ddddd aaaaa ----- - 0001 -- 1100"}, PZ_TIMING_ALU, Extend<8, true>{}},
    {"l.exthz", "zero-extend a half word", da, {"111000 ddddd aaaaa ----- - 0010 -- 1100"}, PZ_TIMING_ALU, Extend<16, false>{}},
    {"l.extbz", "zero-extend a byte",      da, {"111000 ddddd aaaaa ----- - 0011 -- 1100"}, PZ_TIMING_ALU, Extend<8, false>{}},
    {"l.extws", "rd = ra",                 da, {"111000 ddddd aaaaa ----- - 0000 -- 1101"}, PZ_TIMING_ALU, Extend<32, true>{}},
    {"l.extwz", "rd = ra",                 da, {"111000 ddddd aaaaa ----- - 0001 -- 1101"}, PZ_TIMING_ALU, Extend<32, false>{}},

    {"l.sll",  "rd = ra << rb",               dab, {"111000 ddddd aaaaa bbbbb - 0000 -- 1000"}, PZ_TIMING_SHIFT, Combine<PZ_SHIFT_LEFT, rb>{}},
    {"l.srl",  "rd = ra >> rb",               dab, {"111000 ddddd aaaaa bbbbb - 0001 -- 1000"}, PZ_TIMING_SHIFT, Combine<PZ_SHIFT_RIGHT, rb>{}},
    {"l.sra",  "rd = ra >> rb, signed",       dab, {"111000 ddddd aaaaa bbbbb - 0010 -- 1000"}, PZ_TIMING_SHIFT, Combine<PZ_SHIFT_RIGHT_SIGNED, rb>{}},
    {"l.ror",  "rd = ra rotated right by rb", dab, {"111000 ddddd aaaaa bbbbb - 0011 -- 1000"}, PZ_TIMING_SHIFT, Combine<PZ_ROTATE_RIGHT, rb>{}},
    {"l.slli", "rd = ra << i",                dak, {"101110 ddddd aaaaa -------- 00 iiiiii"},   PZ_TIMING_SHIFT, Combine<PZ_SHIFT_LEFT, immediate>{}},
    {"l.srli", "rd = ra >> i",                dak, {"101110 ddddd aaaaa -------- 01 iiiiii"},   PZ_TIMING_SHIFT, Combine<PZ_SHIFT_RIGHT, immediate>{}},
    {"l.srai", "rd = ra >> i, signed",        dak, {"101110 ddddd aaaaa -------- 10 iiiiii"},   PZ_TIMING_SHIFT, Combine<PZ_SHIFT_RIGHT_SIGNED, immediate>{}},
    {"l.rori", "rd = ra rotated right by i",  dak, {"101110 ddddd aaaaa -------- 11 iiiiii"},   PZ_TIMING_SHIFT, Combine<PZ_ROTATE_RIGHT, immediate>{}},

    {"l.mul",  "rd = ra * rb",           dab, {"111000 ddddd aaaaa bbbbb - 11 ---- 0110"}, PZ_TIMING_MULTIPLY, Multiply<rb>{}},
    {"l.muli", "rd = ra * i",            dai, {"101100 ddddd aaaaa iiiiiiii iiiiiiii"},    PZ_TIMING_MULTIPLY, Multiply<immediate>{}},
    {"l.mulu", "rd = ra * rb, unsigned", dab, {"111000 ddddd aaaaa bbbbb - 11 ---- 1011"}, PZ_TIMING_MULTIPLY,
     [](Builder& b, const Operands& op) {
         const U64 whole = product<false>(b.read(op.a), b.read(op.b));
         b.write(op.d, low_word(whole));
         set_carry(b, high_word(whole).differs(0));
     }},
    {"l.div",  "rd = ra / rb",           dab, {"111000 ddddd aaaaa bbbbb - 11 ---- 1001"}, PZ_TIMING_DIVIDE, Divide<PZ_DIVIDE_SIGNED, set_overflow>{}},
    {"l.divu", "rd = ra / rb, unsigned", dab, {"111000 ddddd aaaaa bbbbb - 11 ---- 1010"}, PZ_TIMING_DIVIDE, Divide<PZ_DIVIDE_UNSIGNED, set_carry>{}},

    {"l.muld",  "MAC = ra * rb",            ab, {"111000 ----- aaaaa bbbbb - 11 ---- 0111"}, PZ_TIMING_MULTIPLY_HIGH, MultiplyDouble<true>{}},
    // The manual and QEMU end it in 0, and GNU as in 1.
    {"l.muldu", "MAC = ra * rb, unsigned",  ab, {"111000 ----- aaaaa bbbbb - 11 ---- 110-"}, PZ_TIMING_MULTIPLY_HIGH, MultiplyDouble<false>{}},
    {"l.mac",   "MAC += ra * rb",           ab, {"110001 ----- aaaaa bbbbb ------- 0001"},   PZ_TIMING_MULTIPLY_HIGH, Accumulate<true, false>{}},
    {"l.maci",  "MAC += ra * i",            ai, {"010011 ----- aaaaa iiiiiiii iiiiiiii"},    PZ_TIMING_MULTIPLY_HIGH, Accumulate<true, false, immediate>{}},
    {"l.macu",  "MAC += ra * rb, unsigned", ab, {"110001 ----- aaaaa bbbbb ------- 0011"},   PZ_TIMING_MULTIPLY_HIGH, Accumulate<false, false>{}},
    {"l.msb",   "MAC -= ra * rb",           ab, {"110001 ----- aaaaa bbbbb ------- 0010"},   PZ_TIMING_MULTIPLY_HIGH, Accumulate<true, true>{}},
    {"l.msbu",  "MAC -= ra * rb, unsigned", ab, {"110001 ----- aaaaa bbbbb ------- 0100"},   PZ_TIMING_MULTIPLY_HIGH, Accumulate<false, true>{}},
    {"l.macrc", "rd = MACLO; MAC = 0",      d,  {"000110 ddddd ---- 1 00000000 00000000"},   PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) {
         b.write(op.d, b.read(maclo));
         write_accumulator(b, b.u64(0));
     }},

    {"l.sfeq",   "F = ra == rb",           ab, {"111001 00000 aaaaa bbbbb -----------"}, PZ_TIMING_ALU, SetFlag<PZ_EQUAL, rb>{}},
    {"l.sfne",   "F = ra != rb",           ab, {"111001 00001 aaaaa bbbbb -----------"}, PZ_TIMING_ALU, SetFlag<PZ_NOT_EQUAL, rb>{}},
    {"l.sfgtu",  "F = ra > rb, unsigned",  ab, {"111001 00010 aaaaa bbbbb -----------"}, PZ_TIMING_ALU, SetFlag<PZ_LESS_UNSIGNED, rb, true>{}},
    {"l.sfgeu",  "F = ra >= rb, unsigned", ab, {"111001 00011 aaaaa bbbbb -----------"}, PZ_TIMING_ALU, SetFlag<PZ_AT_LEAST_UNSIGNED, rb>{}},
    {"l.sfltu",  "F = ra < rb, unsigned",  ab, {"111001 00100 aaaaa bbbbb -----------"}, PZ_TIMING_ALU, SetFlag<PZ_LESS_UNSIGNED, rb>{}},
    {"l.sfleu",  "F = ra <= rb, unsigned", ab, {"111001 00101 aaaaa bbbbb -----------"}, PZ_TIMING_ALU, SetFlag<PZ_AT_LEAST_UNSIGNED, rb, true>{}},
    {"l.sfgts",  "F = ra > rb",            ab, {"111001 01010 aaaaa bbbbb -----------"}, PZ_TIMING_ALU, SetFlag<PZ_LESS_SIGNED, rb, true>{}},
    {"l.sfges",  "F = ra >= rb",           ab, {"111001 01011 aaaaa bbbbb -----------"}, PZ_TIMING_ALU, SetFlag<PZ_AT_LEAST_SIGNED, rb>{}},
    {"l.sflts",  "F = ra < rb",            ab, {"111001 01100 aaaaa bbbbb -----------"}, PZ_TIMING_ALU, SetFlag<PZ_LESS_SIGNED, rb>{}},
    {"l.sfles",  "F = ra <= rb",           ab, {"111001 01101 aaaaa bbbbb -----------"}, PZ_TIMING_ALU, SetFlag<PZ_AT_LEAST_SIGNED, rb, true>{}},
    {"l.sfeqi",  "F = ra == i",            ai, {"101111 00000 aaaaa iiiiiiii iiiiiiii"}, PZ_TIMING_ALU, SetFlag<PZ_EQUAL, immediate>{}},
    {"l.sfnei",  "F = ra != i",            ai, {"101111 00001 aaaaa iiiiiiii iiiiiiii"}, PZ_TIMING_ALU, SetFlag<PZ_NOT_EQUAL, immediate>{}},
    {"l.sfgtui", "F = ra > i, unsigned",   ai, {"101111 00010 aaaaa iiiiiiii iiiiiiii"}, PZ_TIMING_ALU, SetFlag<PZ_LESS_UNSIGNED, immediate, true>{}},
    {"l.sfgeui", "F = ra >= i, unsigned",  ai, {"101111 00011 aaaaa iiiiiiii iiiiiiii"}, PZ_TIMING_ALU, SetFlag<PZ_AT_LEAST_UNSIGNED, immediate>{}},
    {"l.sfltui", "F = ra < i, unsigned",   ai, {"101111 00100 aaaaa iiiiiiii iiiiiiii"}, PZ_TIMING_ALU, SetFlag<PZ_LESS_UNSIGNED, immediate>{}},
    {"l.sfleui", "F = ra <= i, unsigned",  ai, {"101111 00101 aaaaa iiiiiiii iiiiiiii"}, PZ_TIMING_ALU, SetFlag<PZ_AT_LEAST_UNSIGNED, immediate, true>{}},
    {"l.sfgtsi", "F = ra > i",             ai, {"101111 01010 aaaaa iiiiiiii iiiiiiii"}, PZ_TIMING_ALU, SetFlag<PZ_LESS_SIGNED, immediate, true>{}},
    {"l.sfgesi", "F = ra >= i",            ai, {"101111 01011 aaaaa iiiiiiii iiiiiiii"}, PZ_TIMING_ALU, SetFlag<PZ_AT_LEAST_SIGNED, immediate>{}},
    {"l.sfltsi", "F = ra < i",             ai, {"101111 01100 aaaaa iiiiiiii iiiiiiii"}, PZ_TIMING_ALU, SetFlag<PZ_LESS_SIGNED, immediate>{}},
    {"l.sflesi", "F = ra <= i",            ai, {"101111 01101 aaaaa iiiiiiii iiiiiiii"}, PZ_TIMING_ALU, SetFlag<PZ_AT_LEAST_SIGNED, immediate, true>{}},
});
// clang-format on

} // namespace

constexpr pz_extension arithmetic = core_extension("arithmetic", "or1k", instructions, files);

} // namespace pzsim::or1k
