#include "catalog.hpp"
#include "csr.hpp"

#include <pzsim/core_debugging.hpp>

namespace pzsim::rv32 {
namespace {

constexpr std::array<std::string_view, 1> gdb_registers{"pc"};
constexpr std::array<std::string_view, 8> further_registers{"mstatus",  "misa", "mie",    "mtvec",
                                                            "mscratch", "mepc", "mcause", "mtval"};

ControlRegister control(uint32_t number) {
    const Csr csr = find_csr(number).value_or(stub_csr(number));
    return {number, csr.name != nullptr ? csr.name : "mhpmevent" + std::to_string(number % 32), csr.read};
}

std::vector<ControlRegister> logged_controls(uint32_t word) {
    constexpr uint32_t mret = 0x3020'0073;
    // Spike has triggers, unless it is told otherwise. Their control register stays 0 if they are not used.
    if (word == mret) return {control(0x300), control(0x310), {0x7a5, "tcontrol", stub_csr(0x7a5).read}};

    const uint32_t kind = word >> 12 & 3, source = word >> 15 & 31, number = word >> 20;
    if ((word & 0x7f) != 0x73 || kind == 0 || (kind != 1 && source == 0)) return {};
    const Csr csr = find_csr(number).value_or(stub_csr(number));
    const bool is_event_selector = number >= 0x323 && number <= 0x33f;
    const bool is_constant = csr.name == nullptr ? !is_event_selector : csr.name == std::string_view{"misa"};
    return is_constant ? std::vector<ControlRegister>{} : std::vector{control(number)};
}

bool is_conditional_store(uint32_t word) {
    return (word & 0xf800'707f) == 0x1800'202f;
}

} // namespace

constexpr CoreDebugging debugging{"riscv:rv32",      "org.gnu.gdb.riscv.cpu", gdb_registers,       "pc",
                                  further_registers, logged_controls,         is_conditional_store};

} // namespace pzsim::rv32
