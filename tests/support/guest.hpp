// Builds small RV32 guests with the stock cross compiler, for RAM at 0x80000000.
//
// C gets picolibc's own start-up code and semihosting. Assembly gets no library, starts at _start and may include
// tests/cases/checks.h. A source may carry lines "// flags: COMPILER FLAGS" and "// ld: A LINE OF ITS LINK SCRIPT".
#pragma once

#include "support/tools.hpp"

namespace pzsim::test {

// The text after each "// NAME: " that starts a line.
std::vector<std::string> directives(const std::string& source, const std::string& name);

class Guest : public ScratchFolder {
public:
    // `file_name` ends in .c or .S.
    Guest(const std::string& file_name, const std::string& source);
    // The code follows the label _start.
    static Guest assembly(const std::string& code) { return {"guest.S", ".globl _start\n_start:\n" + code + "\n"}; }
    // The code stands between START_OF_CHECKS and END_OF_CHECKS.
    static Guest checks(const std::string& code) {
        return {"guest.S", "#include \"checks.h\"\nSTART_OF_CHECKS\n" + code + "\n.text\nEND_OF_CHECKS\n"};
    }

    std::string elf() const { return path("guest.elf"); }
};

} // namespace pzsim::test
