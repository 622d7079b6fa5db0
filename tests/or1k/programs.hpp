// OpenRISC programs for the tests: building, running and inventing them.
#pragma once

#include "support/tools.hpp"

#include <pzsim/pzsim.hpp>

namespace pzsim::test {

// Assembles and links freestanding source, which defines _start, at address 0. The macro "li REGISTER, VALUE" takes two
// instructions. Returns the path of the ELF file.
std::string assemble_or1k(const ScratchFolder& folder, const std::string& source);
// With `pzsim cc`, which must have nothing to say.
std::string compile_or1k(const ScratchFolder& folder, std::vector<std::string> arguments);

// A program either is a Linux one, or runs on QEMU's virt board, where it has SR and takes exceptions.
enum class Or1kHost { Linux, Board };
inline const std::vector<std::string> virt_board{"uart.enabled=true", "uart.base=0x90000000", "finisher.enabled=true",
                                                 "finisher.base=0x96000000"};

// It prints its registers and data, and exits with 0.
std::string random_or1k_program(uint64_t seed, Or1kHost host);

// A machine that has a program loaded, and keeps what that prints.
struct Or1kMachine : Machine {
    explicit Or1kMachine(const std::string& program, Engine engine = default_engine(),
                         const std::vector<std::string>& settings = {}, const std::string& preset = "sir10us");
    Or1kMachine(const Or1kMachine&) = delete;
    Or1kMachine& operator=(const Or1kMachine&) = delete;

    Stop finish() { return run(200'000'000); }

    Firmware firmware;
    std::string output;
};

} // namespace pzsim::test
