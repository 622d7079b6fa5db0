// One of a core's own programs, such as trap entry. Most of it works out what follows from a few control registers,
// which seldom change, so it is kept with their values folded in.
#pragma once

#include "engine/reference/interpreter.hpp"

namespace pzsim {

class CoreProgram {
public:
    explicit CoreProgram(ir::Program program);

    const Effects& run(Interpreter& interpreter, const Memory& memory, std::array<uint32_t, 2> arguments = {});

private:
    struct Version {
        std::vector<uint32_t> values; // of `folded_`
        ir::Bytecode code;
    };

    const Version& add_version(Interpreter& interpreter, const Memory& memory);
    ir::Program with_present_values(const Memory& memory) const;
    void unfold_busiest_register();

    ir::Program program_;
    std::vector<uint64_t> folded_;  // 32-bit registers, by their offsets
    std::vector<Version> versions_; // the latest last
};

} // namespace pzsim
