#include "csr.hpp"

namespace pzsim::rv32 {
namespace {

U32 read_zero(const Builder& b) {
    return b.u32(0);
}

template <const Register& Source>
U32 read_plain(const Builder& b) {
    return b.read(Source);
}

template <const Register& Target>
void write_plain(const Builder& b, U32 value) {
    b.write(Target, value);
}

struct Counter {
    Register offset;
    pz_service count;
    uint32_t inhibit_bit;

    Bit runs(U32 inhibit) const { return (inhibit & inhibit_bit).equals(0); }
    // `ahead` is 1 for the value that the next instruction would read.
    U64 value(const Builder& b, uint64_t ahead = 0) const {
        return b.read64(offset) + select(runs(b.read(mcountinhibit)), b.service(count) + ahead, 0);
    }
    // The write takes the place of this instruction's own increment.
    void set(const Builder& b, U64 next_value, U32 inhibit) const {
        b.write(offset, next_value - select(runs(inhibit), b.service(count) + 1, 0));
    }
};

constexpr Counter cycles{mcycle_offset, PZ_SERVICE_CYCLES, 1};
constexpr Counter retired{minstret_offset, PZ_SERVICE_INSTRUCTIONS, 4};

template <const Counter& Which, unsigned Shift>
U32 read_counter(const Builder& b) {
    return low_word(Which.value(b) >> Shift);
}

template <const Counter& Which, unsigned Shift>
void write_counter(const Builder& b, U32 half) {
    const U64 other_half = Which.value(b) & ~(uint64_t{UINT32_MAX} << Shift);
    Which.set(b, other_half | zero_extend(half) << Shift, b.read(mcountinhibit));
}

void write_inhibit(const Builder& b, U32 value) {
    for (const Counter& counter : {cycles, retired}) counter.set(b, counter.value(b, 1), value);
    b.write(mcountinhibit, value & (cycles.inhibit_bit | retired.inhibit_bit));
}

void write_status(const Builder& b, U32 value) {
    b.write(mstatus, (value & (status::interrupts_on | status::interrupts_were_on)) | status::came_from_machine_mode);
    poll_interrupts(b);
}

void write_enables(const Builder& b, U32 value) {
    constexpr uint32_t software_timer_and_external = 0x888;
    b.write(mie, value & software_timer_and_external);
    poll_interrupts(b);
}

void write_vector(const Builder& b, U32 value) {
    b.write(mtvec, value & ~2U); // modes 2 and 3 are reserved
    b.write(has_handler, 1);
}

void write_exception_pc(const Builder& b, U32 value) {
    const U32 two_if_compressed = b.read(misa) >> 1 & 2;
    b.write(mepc, value & (two_if_compressed | ~3U));
}

constexpr Csr csrs[] = {
    {0x300, "mstatus", read_plain<mstatus>, write_status},
    {0x301, "misa", read_plain<misa>, nullptr},
    {0x304, "mie", read_plain<mie>, write_enables},
    {0x305, "mtvec", read_plain<mtvec>, write_vector},
    {0x310, "mstatush", read_zero, nullptr},
    {0x320, "mcountinhibit", read_plain<mcountinhibit>, write_inhibit},
    {0x340, "mscratch", read_plain<mscratch>, write_plain<mscratch>},
    {0x341, "mepc", read_plain<mepc>, write_exception_pc},
    {0x342, "mcause", read_plain<mcause>, write_plain<mcause>},
    {0x343, "mtval", read_plain<mtval>, write_plain<mtval>},
    {0x344, "mip", [](const Builder& b) { return low_word(b.service(PZ_SERVICE_INTERRUPT_LINES)); }, nullptr},
    {0xb00, "mcycle", read_counter<cycles, 0>, write_counter<cycles, 0>},
    {0xb02, "minstret", read_counter<retired, 0>, write_counter<retired, 0>},
    {0xb80, "mcycleh", read_counter<cycles, 32>, write_counter<cycles, 32>},
    {0xb82, "minstreth", read_counter<retired, 32>, write_counter<retired, 32>},
    {0xc00, "cycle", read_counter<cycles, 0>, nullptr},
    {0xc01, "time", [](const Builder& b) { return low_word(b.service(PZ_SERVICE_TIME)); }, nullptr},
    {0xc02, "instret", read_counter<retired, 0>, nullptr},
    {0xc80, "cycleh", read_counter<cycles, 32>, nullptr},
    {0xc81, "timeh", [](const Builder& b) { return high_word(b.service(PZ_SERVICE_TIME)); }, nullptr},
    {0xc82, "instreth", read_counter<retired, 32>, nullptr},
    {0xf11, "mvendorid", read_zero, nullptr},
    {0xf12, "marchid", read_zero, nullptr},
    {0xf13, "mimpid", read_zero, nullptr},
    {0xf14, "mhartid", read_zero, nullptr},
    {0xf15, "mconfigptr", read_zero, nullptr},
};

bool is_performance_monitor(uint32_t number) {
    const uint32_t group = number & ~31U;
    return number % 32 >= 3 && (group == 0x320 || group == 0xb00 || group == 0xb80);
}

} // namespace

std::optional<Csr> find_csr(uint32_t number) {
    if (const Csr* csr = std::ranges::find(csrs, number, &Csr::number); csr != std::end(csrs)) return *csr;
    if (is_performance_monitor(number)) return Csr{number, nullptr, read_zero, nullptr};
    return std::nullopt;
}

} // namespace pzsim::rv32
