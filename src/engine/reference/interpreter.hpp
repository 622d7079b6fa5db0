// Runs micro-ops on a machine, one at a time.
#pragma once

#include "machine/system.hpp"

namespace pzsim {

struct Effects {
    std::optional<Trap> trap;
    bool jumped = false;
    Address target = 0;
    Address accessed = 0; // by the last load or store
};

class Interpreter {
public:
    explicit Interpreter(System& system) : system_(system) {}

    Effects run(const ir::Program& program, std::array<uint32_t, 2> arguments = {});

    InstructionRecord* record = nullptr; // takes the loads and stores

private:
    System& system_;
    std::vector<uint64_t> values_;
    std::array<uint64_t, PZ_MAX_CALLBACK_VALUES> call_inputs_{}, call_outputs_{};
};

} // namespace pzsim
