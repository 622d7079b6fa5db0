#pragma once

#include "cli/guests.hpp"

namespace pzsim::test {

// `source` is a path within the checkout.
inline std::string build(const ScratchFolder& folder, const std::string& source,
                         const std::vector<std::string>& flags = {}) {
    std::vector<std::string> command{"cc", "-g", source_path(source), "-o", folder.path("guest.elf")};
    command.insert(command.end(), flags.begin(), flags.end());
    const Finished finished = run_pzsim(command);
    if (finished.status != 0) FAIL(finished.errors);
    return folder.path("guest.elf");
}

// On `zone`, a turn of `sum` takes 4 instructions, a cycle for the load and, but for the last, 2 for the branch.
inline Guest summing(unsigned turns) {
    return Guest::assembly(
        ".option norvc; la a1, word; li a0, " + std::to_string(turns) + "; jal sum; li a0, 0" + exit_with_a0 +
        "sum: lw t0, 0(a1); add t1, t1, t0; addi a0, a0, -1; bnez a0, sum; ret\n.data\nword: .word 1");
}

} // namespace pzsim::test
