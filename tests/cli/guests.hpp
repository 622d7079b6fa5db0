#pragma once

#include "support/catch.hpp"
#include "support/guest.hpp"

namespace pzsim::test {

// Assembly that exits with the status in a0, through the Linux call.
inline const std::string exit_with_a0 = "\nli a7, 93\necall\n";

// Prints "hello" and exits with 7.
inline Guest hello() {
    return Guest::assembly("li a0, 1; la a1, text; li a2, 6; li a7, 64; ecall; li a0, 7" + exit_with_a0 +
                           ".data\ntext: .ascii \"hello\\n\"");
}

inline void check_refused(const std::vector<std::string>& arguments, const std::vector<std::string>& phrases) {
    const Finished finished = run_pzsim(arguments);
    CAPTURE(arguments);
    CHECK(finished.status == 125);
    CHECK(finished.output.empty());
    for (const std::string& phrase : phrases) CHECK_THAT(finished.errors, contains(phrase));
}

} // namespace pzsim::test
