// The control and status registers of machine mode.
#pragma once

#include <pzsim/extension.hpp>

#include <optional>

namespace pzsim::rv32 {

using namespace uop;

inline constexpr std::array<pz_register_file, 13> machine_files{{
    {"mstatus", 1, 32},
    {"misa", 1, 32},
    {"mie", 1, 32},
    {"mtvec", 1, 32},
    {"mscratch", 1, 32},
    {"mepc", 1, 32},
    {"mcause", 1, 32},
    {"mtval", 1, 32},
    {"mcountinhibit", 1, 32},
    // A counter reads as its offset plus, unless it is inhibited, the machine's own count.
    {"mcycle_offset", 1, 64},
    {"minstret_offset", 1, 64},
    {"has_handler", 1, 1}, // the guest has written mtvec
    {"waiting", 1, 1},     // in wfi
}};

constexpr Register machine_register(std::string_view name) {
    uint16_t file = 0;
    while (name != machine_files.at(file).name) ++file;
    return {uint16_t(file + 1), 0};
}

inline constexpr Register mstatus = machine_register("mstatus");
inline constexpr Register misa = machine_register("misa");
inline constexpr Register mie = machine_register("mie");
inline constexpr Register mtvec = machine_register("mtvec");
inline constexpr Register mscratch = machine_register("mscratch");
inline constexpr Register mepc = machine_register("mepc");
inline constexpr Register mcause = machine_register("mcause");
inline constexpr Register mtval = machine_register("mtval");
inline constexpr Register mcountinhibit = machine_register("mcountinhibit");
inline constexpr Register mcycle_offset = machine_register("mcycle_offset");
inline constexpr Register minstret_offset = machine_register("minstret_offset");
inline constexpr Register has_handler = machine_register("has_handler");
inline constexpr Register waiting = machine_register("waiting");

namespace status {
constexpr uint32_t interrupts_on = 1U << 3;
constexpr uint32_t interrupts_were_on = 1U << 7;
constexpr uint32_t came_from_machine_mode = 3U << 11;
} // namespace status

struct Csr {
    uint32_t number;
    const char* name;
    U32 (*read)(const Builder&);
    void (*write)(const Builder&, U32); // null if writes are ignored
};

std::optional<Csr> find_csr(uint32_t number);

inline void poll_interrupts(const Builder& b) {
    b.service(PZ_SERVICE_POLL_AT, b.u64(0));
}

} // namespace pzsim::rv32
