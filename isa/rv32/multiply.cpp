// The M extension.
#include "extensions.hpp"
#include "formats.hpp"

namespace pzsim::rv32 {
namespace {

template <U64 (*WidenA)(U32), U64 (*WidenB)(U32)>
struct MultiplyHigh {
    void operator()(Builder& b, const Operands& op) const {
        b.write(op.d, high_word(WidenA(b.read(op.a)) * WidenB(b.read(op.b))));
    }
};

// clang-format off
constexpr auto products = records({
    {"mul",    "low word of ra * rb",             format::r, {"0000001 bbbbb aaaaa 000 ddddd 0110011"}, PZ_TIMING_MULTIPLY,      OnRegisters<PZ_MULTIPLY>{}},
    {"mulh",   "high word, signed by signed",     format::r, {"0000001 bbbbb aaaaa 001 ddddd 0110011"}, PZ_TIMING_MULTIPLY_HIGH, MultiplyHigh<sign_extend, sign_extend>{}},
    {"mulhsu", "high word, signed by unsigned",   format::r, {"0000001 bbbbb aaaaa 010 ddddd 0110011"}, PZ_TIMING_MULTIPLY_HIGH, MultiplyHigh<sign_extend, zero_extend>{}},
    {"mulhu",  "high word, unsigned by unsigned", format::r, {"0000001 bbbbb aaaaa 011 ddddd 0110011"}, PZ_TIMING_MULTIPLY_HIGH, MultiplyHigh<zero_extend, zero_extend>{}},
});

constexpr auto quotients = records({
    {"div",    "signed quotient",                 format::r, {"0000001 bbbbb aaaaa 100 ddddd 0110011"}, PZ_TIMING_DIVIDE,        OnRegisters<PZ_DIVIDE_SIGNED>{}},
    {"divu",   "unsigned quotient",               format::r, {"0000001 bbbbb aaaaa 101 ddddd 0110011"}, PZ_TIMING_DIVIDE,        OnRegisters<PZ_DIVIDE_UNSIGNED>{}},
    {"rem",    "signed remainder",                format::r, {"0000001 bbbbb aaaaa 110 ddddd 0110011"}, PZ_TIMING_DIVIDE,        OnRegisters<PZ_REMAINDER_SIGNED>{}},
    {"remu",   "unsigned remainder",              format::r, {"0000001 bbbbb aaaaa 111 ddddd 0110011"}, PZ_TIMING_DIVIDE,        OnRegisters<PZ_REMAINDER_UNSIGNED>{}},
});
// clang-format on

} // namespace

constexpr pz_extension multiply = core_extension("m", "rv32", products);
constexpr pz_extension divide = core_extension("m", "rv32", quotients);

} // namespace pzsim::rv32
