// The control and status registers of machine mode and user mode.
#pragma once

#include <pzsim/extension.hpp>

#include <optional>

namespace pzsim::rv32 {

using namespace uop;

inline constexpr auto machine_files = std::to_array<pz_register_file>({
    {"mstatus", 1, 32},
    {"misa", 1, 32},
    {"mie", 1, 32},
    {"mtvec", 1, 32},
    {"mscratch", 1, 32},
    {"mepc", 1, 32},
    {"mcause", 1, 32},
    {"mtval", 1, 32},
    {"mcountinhibit", 1, 32},
    {"mcounteren", 1, 32},
    // A counter reads as its offset plus, unless it is inhibited, the machine's own count.
    {"mcycle_offset", 1, 64},
    {"minstret_offset", 1, 64},
    {"has_handler", 1, 1}, // the guest has written mtvec
    {"waiting", 1, 1},     // in wfi
    {"in_user_mode", 1, 1},
    {"reservation", 1, 32}, // the address of the last lr.w with bit 0 set, or 0
    // The machine's settings of these names.
    {"user_mode", 1, 1},
    {"pmp_entries", 1, 32},
    {"stub_csrs", 1, 1},
    {"is_listening", 1, 1}, // the last poll awaited all enabled lines, and found none high
});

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
inline constexpr Register is_listening = machine_register("is_listening");
inline constexpr Register mcounteren = machine_register("mcounteren");
inline constexpr Register in_user_mode = machine_register("in_user_mode");
inline constexpr Register reservation = machine_register("reservation");
inline constexpr Register user_mode = machine_register("user_mode");
inline constexpr Register pmp_entries = machine_register("pmp_entries");
inline constexpr Register stub_csrs = machine_register("stub_csrs");

namespace status {
constexpr uint32_t interrupts_on = 1U << 3;
constexpr uint32_t interrupts_were_on = 1U << 7;
constexpr uint32_t came_from_machine_mode = 3U << 11;
constexpr uint32_t data_as_before = 1U << 17;
constexpr uint32_t user_may_not_wait = 1U << 21;
} // namespace status

struct Csr {
    uint32_t number;
    const char* name;
    U32 (*read)(const Builder&);
    void (*write)(const Builder&, U32); // null if writes are ignored
    const Register* needs = nullptr;    // the setting without which it does not exist
};

std::optional<Csr> find_csr(uint32_t number);

// One that the specification leaves to a vendor or to another extension. It reads as 0 if core.stub_csrs is on.
Csr stub_csr(uint32_t number);
Bit is_forbidden_to_user(const Builder& b, uint32_t number);

// Sets mstatus and the mode, and tells the machine, which guards memory.
void set_status(const Builder& b, U32 value, Bit is_user);

inline void poll_interrupts(const Builder& b) {
    b.service(PZ_SERVICE_POLL_AT, b.u64(0));
}

} // namespace pzsim::rv32
