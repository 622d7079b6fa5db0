// The code density option: 16-bit forms of the commonest instructions. break.n is with the system instructions.
#include "extensions.hpp"
#include "formats.hpp"

namespace pzsim::xtensa {
namespace {

using namespace format;

constexpr Format load_word = dai(unsigned_i("5:2"));
constexpr Format store_word = store("5:2");
// -1, and 1 to 15.
constexpr Format add_number = dai(number(
    'i', PZ_OPERAND_SIGNED, nullptr, [](uint32_t field, uint32_t) { return field == 0 ? UINT32_MAX : field % 16; }));
// -32 to 95.
constexpr Format move_number =
    di(number('i', PZ_OPERAND_SIGNED, "3:0|6:4", [](uint32_t field, uint32_t) { return (field + 32) % 128 - 32; }));
// Forwards only.
constexpr Format on_zero = ai(number('i', PZ_OPERAND_HEX, "3:0|5:4", relative));

// clang-format off
constexpr auto instructions = records({
    {"l32i.n", "load a word",       load_word,   {"iiii aaaa dddd 1000"}, PZ_TIMING_LOAD,   Load<4>{}},
    {"s32i.n", "store a word",      store_word,  {"iiii aaaa bbbb 1001"}, PZ_TIMING_STORE,  Store<4>{}},
    {"add.n",  "rd = ra + rb",      dab,         {"dddd aaaa bbbb 1010"}, PZ_TIMING_ALU,    Combine<PZ_ADD>{}},
    {"addi.n", "rd = ra + i",       add_number,  {"dddd aaaa iiii 1011"}, PZ_TIMING_ALU,    WithImmediate<PZ_ADD>{}},
    {"movi.n", "rd = i",            move_number, {"iiii dddd 0iii 1100"}, PZ_TIMING_ALU,    MoveImmediate{}},
    {"beqz.n", "branch if ra = 0",  on_zero,     {"iiii aaaa 10ii 1100"}, PZ_TIMING_BRANCH, BranchOnNumber<PZ_EQUAL>{}},
    {"bnez.n", "branch if ra != 0", on_zero,     {"iiii aaaa 11ii 1100"}, PZ_TIMING_BRANCH, BranchOnNumber<PZ_NOT_EQUAL>{}},
    {"mov.n",  "rd = ra",           da,          {"0000 aaaa dddd 1101"}, PZ_TIMING_ALU,    WithImmediate<PZ_ADD>{}},
    {"ret.n",  "jump to a0",        none,        {"1111 ---- 0000 1101"}, PZ_TIMING_INDIRECT_JUMP, Return{}},
    {"nop.n",  "nothing",           none,        {"1111 0000 0011 1101"}, PZ_TIMING_ALU,    Nothing{}},
    {"ill.n",  "an illegal instruction", none,   {"1111 0000 0110 1101"}, PZ_TIMING_SYSTEM, Illegal{}},
});
// clang-format on

} // namespace

constexpr pz_extension density = core_extension("density", "xtensa", instructions);

} // namespace pzsim::xtensa
