// Seeded random RV32 programs that always end. The same seed and options give the same program on every host.
#pragma once

#include "support/tools.hpp"

#include <cstdint>
#include <string>

namespace pzsim::test {

struct ProgramOptions {
    enum class Ending {
        Linux, // writes x1 to x31 and all its data to stdout, then exits with 0
        Htif   // stores an exit with 0 in `tohost`
    };

    bool compressed = true;
    bool misaligned = true;
    // With a handler that skips the instruction, and other system instructions. Needs Ending::Htif.
    bool traps = false;
    Ending ending = Ending::Linux;
    unsigned pieces = 150;          // of the main program; a piece is a few instructions
    unsigned iterations = 150;      // of an outer loop, at most
    unsigned data_bytes = 16 << 10; // a power of two, from 4 KiB
    bool scattered = true;          // gaps in the code, so that parts of it compete for the same cache lines
};

// Programs are linked here, and start 0x80 bytes in.
constexpr uint32_t random_program_base = 0x1001'0000;

std::string random_program(uint64_t seed, const ProgramOptions& options = {});
// Assembles and links freestanding RV32IMC source. Returns the path of the ELF file.
std::string assemble_rv32(const ScratchFolder& folder, const std::string& source, uint32_t base = random_program_base);

} // namespace pzsim::test
