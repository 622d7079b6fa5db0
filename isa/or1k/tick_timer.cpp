#include "tick_timer.hpp"

namespace pzsim::or1k {
namespace {

constexpr Register tick_mode = named("tick_mode");
constexpr Register tick_count = named("tick_count");
constexpr Register tick_since = named("tick_since");

constexpr uint64_t period_bits = 0x0fff'ffff;
constexpr uint64_t interrupt_pending = 1U << 28;
constexpr uint64_t interrupt_enabled = 1U << 29;

enum class Mode { Disabled, Restart, OneShot, Continuous };

// From TTMR, TTCR, the cycle in which they held, and the present one, to the members of TickTimer.
// A match takes effect in the next cycle, as in the OR1200.
void advance(const uint64_t* inputs, uint64_t* outputs) {
    const auto [ttmr, ttcr, since, now] = std::array{inputs[0], inputs[1], inputs[2], inputs[3]};
    const auto mode = Mode(ttmr >> 30);
    const uint64_t period = ttmr & period_bits;
    const uint64_t to_match = (period - ttcr) & period_bits;
    const uint64_t matched_at = mode == Mode::Disabled && to_match > 0 ? UINT64_MAX : since + to_match + 1;
    const bool has_matched = now >= matched_at;

    uint64_t count = mode == Mode::Disabled ? ttcr : ttcr + (now - since);
    if (has_matched && mode == Mode::OneShot) count = ttcr + to_match;
    if (has_matched && mode == Mode::Restart) count = (now - matched_at) % (period + 1);
    const bool is_enabled = (ttmr & interrupt_enabled) != 0;
    outputs[0] = ttmr | (is_enabled && has_matched ? interrupt_pending : 0);
    outputs[1] = count;
    outputs[2] = is_enabled && !has_matched ? matched_at : UINT64_MAX;
}

} // namespace

TickTimer read_tick_timer(const Builder& b) {
    const auto [mode, count, raises_at] =
        b.call<3>(advance, b.read(tick_mode), b.read(tick_count), b.read64(tick_since), b.service(PZ_SERVICE_CYCLES));
    return {low_word(mode), low_word(count), raises_at};
}

void write_tick_timer(const Builder& b, U32 mode, U32 count) {
    b.write(tick_mode, mode);
    b.write(tick_count, count);
    b.write(tick_since, b.service(PZ_SERVICE_CYCLES));
}

} // namespace pzsim::or1k
