#include "cli/terminal.hpp"

#include "support/text.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>

namespace pzsim::cli {
namespace {

// A handler can reach nothing but a global.
volatile std::sig_atomic_t last_signal = 0;

void catch_signal(int number) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) return; // a shell's background job
    action.sa_handler = [](int caught) { last_signal = caught; };
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
}

bool input_comes_within(int milliseconds) {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    return poll(&input, 1, milliseconds) > 0;
}

} // namespace

Terminal::Terminal(bool quiet, bool stdout_is_taken) : progress_(quiet), output_(stdout_is_taken ? stderr : stdout) {
    catch_signal(SIGINT);
    catch_signal(SIGTERM);
}

int Terminal::caught_signal() {
    return last_signal;
}

Console Terminal::console(std::vector<std::string> arguments) {
    return {.output = [this](std::string_view text) { print(output_, text); },
            .error =
                [this](std::string_view text) {
                    flush();
                    print(stderr, text);
                },
            .input = [this](std::span<char> buffer) { return read_input(buffer); },
            .arguments = std::move(arguments),
            .input_is_ready = [] { return input_comes_within(0); }};
}

void Terminal::show_progress(uint64_t cycles) {
    flush();
    if (at_line_start_) progress_.show(fmt::format("{} cycles", grouped(cycles)));
}

void Terminal::print(FILE* stream, std::string_view text) {
    if (text.empty()) return;
    progress_.clear();
    std::fwrite(text.data(), 1, text.size(), stream);
    at_line_start_ = text.back() == '\n';
}

size_t Terminal::read_input(std::span<char> buffer) {
    flush();
    progress_.clear();
    while (!input_comes_within(200))
        if (caught_signal() != 0) throw Interrupted{};
    return size_t(std::max<ssize_t>(0, read(STDIN_FILENO, buffer.data(), buffer.size())));
}

} // namespace pzsim::cli
