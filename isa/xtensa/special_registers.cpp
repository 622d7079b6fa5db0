#include "special_registers.hpp"

namespace pzsim::xtensa {
namespace {

constexpr Register excsave1 = special("excsave1");
constexpr Register excsave2 = special("excsave2");
constexpr Register excsave3 = special("excsave3");
constexpr Register ddr = special("ddr");
constexpr Register ccompare0 = special("ccompare0");
constexpr Register ccount_offset = special("ccount_offset");
constexpr Register raised = special("raised"); // pending interrupts, apart from one that timer_due stands for

constexpr uint32_t state_bits = state::interrupt_level | state::exception_mode | state::user_vector;

template <uint32_t Value>
U32 read_constant(const Builder& b) {
    return b.u32(Value);
}

template <const Register& Source>
U32 read_stored(const Builder& b) {
    return b.read(Source);
}

template <const Register& Target, uint32_t Bits, bool Polls>
void write_stored(const Builder& b, const Operands& /*unused*/, U32 value) {
    b.write(Target, value & Bits);
    if (Polls) poll_interrupts(b);
}

template <const Register& Which, uint32_t Bits = UINT32_MAX, bool Polls = false>
constexpr SpecialRegister stored(uint32_t number) {
    return {number, special_files[Which.file - 1].name, read_stored<Which>, write_stored<Which, Bits, Polls>};
}

template <uint32_t Bits>
void refuse_bits(const Builder& b, const Operands& op, U32 value) {
    b.trap_if((value & Bits).differs(0), PZ_TRAP_ILLEGAL_INSTRUCTION, b.u32(op.word));
}

// Hardware that is not modelled. Start-up code may switch it off, but a write that would switch it on is illegal.
template <uint32_t SwitchBits = 0>
constexpr SpecialRegister always_off(uint32_t number, const char* name) {
    return {number, name, read_constant<0>, refuse_bits<SwitchBits>};
}

U32 read_count(const Builder& b) {
    return low_word(b.service(PZ_SERVICE_CYCLES)) + b.read(ccount_offset);
}

// `next_count` is CCOUNT in the cycle after this one.
void set_timer(const Builder& b, U32 next_count, U32 compare) {
    b.write(timer_due, b.service(PZ_SERVICE_CYCLES) + 1 + zero_extend(compare - next_count));
    poll_interrupts(b);
}

// The write takes the place of this cycle's increment.
void write_count(const Builder& b, const Operands& /*unused*/, U32 value) {
    b.write(raised, pending_interrupts(b));
    b.write(ccount_offset, value - low_word(b.service(PZ_SERVICE_CYCLES)) - 1);
    set_timer(b, value, b.read(ccompare0));
}

void write_compare(const Builder& b, const Operands& /*unused*/, U32 value) {
    b.write(raised, b.read(raised) & ~timer_interrupt);
    b.write(ccompare0, value);
    set_timer(b, read_count(b) + 1, value);
}

void set_interrupts(const Builder& b, const Operands& /*unused*/, U32 value) {
    b.write(raised, b.read(raised) | (value & software_interrupt));
    poll_interrupts(b);
}

void clear_interrupts(const Builder& b, const Operands& /*unused*/, U32 value) {
    b.write(raised, b.read(raised) & ~(value & software_interrupt));
}

constexpr SpecialRegister special_registers[] = {
    stored<sar, 63>(3),
    always_off<1>(5, "litbase"),
    {89, "mmid", nullptr, refuse_bits<0>},
    always_off<1>(96, "ibreakenable"),
    stored<ddr>(104),
    always_off(128, "ibreaka0"),
    always_off(144, "dbreaka0"),
    always_off<0xc000'0000>(160, "dbreakc0"),
    {176, "176", read_constant<0xc28c'dafa>, refuse_bits<0>}, // with 208, the configuration's identity
    stored<epc1>(177),
    stored<epc2>(178),
    stored<epc3>(179),
    stored<depc>(192),
    stored<eps2, state_bits>(194),
    stored<eps3, state_bits>(195),
    {208, "208", read_constant<0x1082'b6f6>, nullptr},
    stored<excsave1>(209),
    stored<excsave2>(210),
    stored<excsave3>(211),
    {226, "interrupt", pending_interrupts, set_interrupts},
    {227, "intclear", nullptr, clear_interrupts},
    stored<intenable, 0x7fff, true>(228),
    stored<ps, state_bits, true>(230),
    stored<vecbase>(231),
    stored<exccause, 63>(232),
    {233, "debugcause", read_stored<debugcause>, nullptr},
    {234, "ccount", read_count, write_count},
    {235, "prid", read_constant<0>, nullptr},
    always_off(236, "icount"),
    always_off<15>(237, "icountlevel"),
    stored<excvaddr>(238),
    {240, "ccompare0", read_stored<ccompare0>, write_compare},
};

} // namespace

U32 pending_interrupts(const Builder& b) {
    const Bit has_matched = b.service(PZ_SERVICE_CYCLES).at_least_unsigned(b.read64(timer_due));
    return b.read(raised) | has_matched * timer_interrupt;
}

U32 exception_vector(const Builder& b) {
    constexpr uint32_t kernel = 0x30;
    constexpr uint32_t user = 0x50;
    constexpr uint32_t double_exception = 0x70;
    const U32 status = b.read(ps);
    const U32 first = select((status & state::user_vector).differs(0), b.u32(user), kernel);
    return b.read(vecbase) + select((status & state::exception_mode).equals(0), first, double_exception);
}

U32 debug_vector(const Builder& b) {
    return b.read(vecbase) + 0x10;
}

const SpecialRegister* find_special_register(uint32_t number) {
    const SpecialRegister* found = std::ranges::find(special_registers, number, &SpecialRegister::number);
    return found == std::end(special_registers) ? nullptr : found;
}

} // namespace pzsim::xtensa
