#include "machine/host/console_input.hpp"

#include <utility>

namespace pzsim {

bool ConsoleInput::is_ready(uint64_t now) {
    if (!ahead_ && !has_ended_ && now >= next_try_) {
        if (!console_.input_is_ready || console_.input_is_ready()) {
            wait();
        } else {
            next_try_ = now + retry_cycles;
        }
    }
    return ahead_.has_value();
}

void ConsoleInput::wait() {
    if (char letter = 0; read({&letter, 1}) == 1) ahead_ = uint8_t(letter);
}

std::optional<uint8_t> ConsoleInput::take() {
    wait();
    return std::exchange(ahead_, std::nullopt);
}

size_t ConsoleInput::read(std::span<char> buffer) {
    if (buffer.empty()) return 0;
    if (ahead_) {
        buffer[0] = char(*std::exchange(ahead_, std::nullopt));
        return 1;
    }
    const size_t count = console_.input ? console_.input(buffer) : 0;
    has_ended_ = count == 0;
    return count;
}

} // namespace pzsim
