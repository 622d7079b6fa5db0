// Xtensa programs for the tests: building, running and inventing them.
#pragma once

#include "support/tools.hpp"

#include <pzsim/pzsim.hpp>

namespace pzsim::test {

// Assembles and links freestanding source, which defines _start. Returns the path of the ELF file.
std::string assemble_xtensa(const ScratchFolder& folder, const std::string& source, Address base = 0x40'0000);

// A static Linux program that writes its registers and data to stdout, and exits with 0.
std::string random_xtensa_program(uint64_t seed);

// A machine that has run a program to its end.
struct XtensaRun {
    XtensaRun(const std::string& program, Engine engine, const std::vector<std::string>& settings = {},
              std::string_view input = "");

    Machine machine;
    std::string output;
    Stop stop{};
};

} // namespace pzsim::test
