#pragma once

#include "support/catch.hpp"
#include "support/guest.hpp"

#include <pzsim/pzsim.hpp>

namespace pzsim::test {

inline Machine loaded(const Guest& guest, Engine engine, const std::vector<std::string>& settings = {},
                      const Console& console = {}, const std::string& preset = "zone") {
    Machine machine{MachineConfig::open(preset, settings), engine};
    machine.set_console(console);
    machine.load(Firmware::open(guest.elf()));
    return machine;
}

inline std::array<Engine, 2> both_engines() {
    return {Engine::Reference, default_engine()};
}

// Assembly that has the CLINT's timer expire at a tick below 2^32.
inline std::string arm_timer(uint32_t tick) {
    return "li t0, 0x02004000; li t1, " + std::to_string(tick) + "; sw t1, 0(t0); sw zero, 4(t0)\n";
}

} // namespace pzsim::test
