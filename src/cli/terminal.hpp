// Shares the terminal between the guest and the progress line, and turns Ctrl-C into an orderly end of the run.
#pragma once

#include "cli/output.hpp"

namespace pzsim::cli {

class Terminal {
public:
    // Thrown through Machine::run() by a signal that comes while the guest waits for input.
    struct Interrupted {};

    // Catches SIGINT and SIGTERM from now on.
    Terminal(bool quiet, bool stdout_is_taken);

    Console console(std::vector<std::string> arguments);
    void show_progress(uint64_t cycles);
    static void flush() { flush_stdout(); }
    // 0 if none has come.
    static int caught_signal();

private:
    void print(FILE* stream, std::string_view text);
    size_t read_input(std::span<char> buffer);

    ProgressLine progress_;
    FILE* output_;
    bool at_line_start_ = true;
};

} // namespace pzsim::cli
