#include "csr.hpp"

#include <span>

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
    using namespace status;
    const Bit has_user = b.read(user_mode);
    const Bit from_user = has_user & (value & came_from_machine_mode).differs(came_from_machine_mode);
    const U32 writable =
        select(has_user, b.u32(data_as_before | user_may_not_wait), 0) | (interrupts_on | interrupts_were_on);
    set_status(b, (value & writable) | select(from_user, b.u32(0), came_from_machine_mode), b.u32(0));
    // A critical section needs no poll: if a line rises within it, the machine polls by itself, and stops listening.
    const Bit must_listen = (value & interrupts_on).differs(0) & (b.read(is_listening) ^ 1);
    b.service(PZ_SERVICE_POLL_AT, select(must_listen, b.u64(0), UINT64_MAX));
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
    {0x306, "mcounteren", read_plain<mcounteren>, [](const Builder& b, U32 value) { b.write(mcounteren, value & 7); },
     &user_mode},
    {0x30a, "menvcfg", read_zero, nullptr, &user_mode},
    {0x310, "mstatush", read_zero, nullptr},
    {0x31a, "menvcfgh", read_zero, nullptr, &user_mode},
    {0x320, "mcountinhibit", read_plain<mcountinhibit>, write_inhibit},
    {0x340, "mscratch", read_plain<mscratch>, write_plain<mscratch>},
    {0x341, "mepc", read_plain<mepc>, write_exception_pc},
    {0x342, "mcause", read_plain<mcause>, write_plain<mcause>},
    {0x343, "mtval", read_plain<mtval>, write_plain<mtval>},
    {0x344, "mip", [](const Builder& b) { return low_word(b.service(PZ_SERVICE_INTERRUPT_LINES)); }, nullptr},
    // A tdata1 of 0 says that there is no trigger.
    {0x7a0, "tselect", read_zero, nullptr},
    {0x7a1, "tdata1", read_zero, nullptr},
    {0x7a2, "tdata2", read_zero, nullptr},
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

template <uint32_t Number>
constexpr Csr protection_csr(const char* name) {
    return {Number, name, [](const Builder& b) { return low_word(b.service(PZ_SERVICE_READ_PMP, b.u32(Number))); },
            [](const Builder& b, U32 value) {
                b.service(PZ_SERVICE_WRITE_PMP, b.u32(Number), value, b.read(pmp_entries));
            }};
}

constexpr Csr protection_csrs[] = {
    protection_csr<0x3a0>("pmpcfg0"),   protection_csr<0x3a1>("pmpcfg1"),   protection_csr<0x3a2>("pmpcfg2"),
    protection_csr<0x3a3>("pmpcfg3"),   protection_csr<0x3b0>("pmpaddr0"),  protection_csr<0x3b1>("pmpaddr1"),
    protection_csr<0x3b2>("pmpaddr2"),  protection_csr<0x3b3>("pmpaddr3"),  protection_csr<0x3b4>("pmpaddr4"),
    protection_csr<0x3b5>("pmpaddr5"),  protection_csr<0x3b6>("pmpaddr6"),  protection_csr<0x3b7>("pmpaddr7"),
    protection_csr<0x3b8>("pmpaddr8"),  protection_csr<0x3b9>("pmpaddr9"),  protection_csr<0x3ba>("pmpaddr10"),
    protection_csr<0x3bb>("pmpaddr11"), protection_csr<0x3bc>("pmpaddr12"), protection_csr<0x3bd>("pmpaddr13"),
    protection_csr<0x3be>("pmpaddr14"), protection_csr<0x3bf>("pmpaddr15"),
};

// The performance monitors, and the PMP entries past the sixteenth.
bool is_wired_to_zero(uint32_t number) {
    const uint32_t group = number & ~31U;
    const bool is_monitor = group == 0x320 || group == 0xb00 || group == 0xb80 || group == 0xc00 || group == 0xc80;
    return (is_monitor && number % 32 >= 3) || (number >= 0x3a0 && number < 0x3f0);
}

} // namespace

std::optional<Csr> find_csr(uint32_t number) {
    for (const std::span<const Csr> table : {std::span<const Csr>{csrs}, {protection_csrs}})
        if (const auto csr = std::ranges::find(table, number, &Csr::number); csr != table.end()) return *csr;
    if (is_wired_to_zero(number)) return Csr{number, nullptr, read_zero, nullptr};
    return std::nullopt;
}

Csr stub_csr(uint32_t number) {
    return {number, nullptr, read_zero, nullptr, &stub_csrs};
}

Bit is_forbidden_to_user(const Builder& b, uint32_t number) {
    const bool is_counter = (number & ~0x9fU) == 0xc00;
    return is_counter ? ~b.read(mcounteren) >> number % 32 & 1 : b.u32((number & 0x300) != 0 ? 1 : 0);
}

void set_status(const Builder& b, U32 value, Bit is_user) {
    b.write(mstatus, value);
    b.write(in_user_mode, is_user);
    const Bit data_as_user =
        (value & (status::data_as_before | status::came_from_machine_mode)).equals(status::data_as_before);
    // With no entries at all, user mode may use all memory.
    const Bit is_guarded = b.read(pmp_entries).differs(0);
    b.service(PZ_SERVICE_PRIVILEGE, is_user & is_guarded, (is_user | data_as_user) & is_guarded, is_user);
}

} // namespace pzsim::rv32
