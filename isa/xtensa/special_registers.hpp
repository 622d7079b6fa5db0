// The special registers of the lx106, with its timer and its interrupt sources.
#pragma once

#include <pzsim/extension.hpp>

namespace pzsim::xtensa {

using namespace uop;

// The last six are not the architecture's own: they hold what CCOUNT, INTERRUPT, waiti and the TLBs need.
inline constexpr std::array<pz_register_file, 24> special_files{{
    {"sar", 1, 32},        {"ps", 1, 32},        {"vecbase", 1, 32},  {"exccause", 1, 32},      {"excvaddr", 1, 32},
    {"debugcause", 1, 32}, {"depc", 1, 32},      {"epc1", 1, 32},     {"epc2", 1, 32},          {"epc3", 1, 32},
    {"eps2", 1, 32},       {"eps3", 1, 32},      {"excsave1", 1, 32}, {"excsave2", 1, 32},      {"excsave3", 1, 32},
    {"intenable", 1, 32},  {"ccompare0", 1, 32}, {"ddr", 1, 32},      {"ccount_offset", 1, 32}, {"timer_due", 1, 64},
    {"raised", 1, 32},     {"waiting", 1, 1},    {"itlb", 1, 32},     {"dtlb", 1, 32},
}};
inline constexpr std::array shift_files{special_files[0]};

constexpr Register special(std::string_view name) {
    for (size_t n = 0; n < special_files.size(); ++n)
        if (name == special_files[n].name) return {uint16_t(n + 1), 0};
    throw std::invalid_argument{"there is no such special register"};
}

inline constexpr Register sar = special("sar");
inline constexpr Register ps = special("ps");
inline constexpr Register vecbase = special("vecbase");
inline constexpr Register exccause = special("exccause");
inline constexpr Register excvaddr = special("excvaddr");
inline constexpr Register debugcause = special("debugcause");
inline constexpr Register depc = special("depc");
inline constexpr Register epc1 = special("epc1");
inline constexpr Register epc2 = special("epc2");
inline constexpr Register epc3 = special("epc3");
inline constexpr Register eps2 = special("eps2");
inline constexpr Register eps3 = special("eps3");
inline constexpr Register intenable = special("intenable");
inline constexpr Register timer_due = special("timer_due"); // the cycle in which CCOUNT next equals CCOMPARE0
inline constexpr Register waiting = special("waiting");
// Four bits of attributes for each region of 512 MiB.
inline constexpr Register itlb = special("itlb");
inline constexpr Register dtlb = special("dtlb");

namespace state {
constexpr uint32_t interrupt_level = 0x0f;
constexpr uint32_t exception_mode = 0x10;
constexpr uint32_t user_vector = 0x20;
constexpr uint32_t debug_level = 2;
} // namespace state

constexpr uint32_t timer_interrupt = 1U << 6;
constexpr uint32_t software_interrupt = 1U << 7;

inline void poll_interrupts(const Builder& b) {
    b.service(PZ_SERVICE_POLL_AT, b.u64(0));
}

// The register INTERRUPT.
U32 pending_interrupts(const Builder& b);

// Where a general exception would go now.
U32 exception_vector(const Builder& b);
U32 debug_vector(const Builder& b);
// Empty memory reads as the instruction `ill`, so it is no handler.
inline Bit has_handler(const Builder& b, U32 vector) {
    return b.service(PZ_SERVICE_PEEK, vector).differs(0);
}

// Either function may be missing, which makes that access illegal. `write` is given the instruction, to refuse a value.
struct SpecialRegister {
    uint32_t number;
    const char* name;
    U32 (*read)(const Builder& b);
    void (*write)(const Builder& b, const Operands& op, U32 value);
};

const SpecialRegister* find_special_register(uint32_t number);

} // namespace pzsim::xtensa
