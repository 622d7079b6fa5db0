#include "pipeline/fetch_queue.hpp"

namespace pzsim {
namespace {

// Memory serves one request at a time. One that it has not taken yet can't be withdrawn.
void step_port(const FetchQueueConfig& config, FetchQueueState& queue, unsigned wait_states) {
    const auto outstanding = uint8_t((queue.in_flight > 0 ? 1 : 0) + (queue.is_requesting ? 1 : 0));
    if (queue.turn_in > 0 && --queue.turn_in == 0) {
        queue.words = 0;
        queue.unwanted = outstanding;
        queue.is_fresh = true;
    }
    queue.is_requesting |= unsigned{queue.words} + outstanding < config.words;
    if (queue.in_flight > wait_states) {
        queue.in_flight = 0;
        queue.unwanted > 0 ? --queue.unwanted : ++queue.words;
    }
    if (queue.in_flight > 0 || std::exchange(queue.is_requesting, false)) ++queue.in_flight;
}

// A word stays in the queue until its last byte is used.
bool cut_from_queue(FetchQueueState& queue, unsigned end) {
    if (4U * queue.words < end) return false;
    queue.words -= uint8_t(end / 4);
    return true;
}

// A word moves to the register when its first byte is used. The register is read only while the queue has a word.
bool cut_through_register(FetchQueueState& queue, unsigned start, unsigned end) {
    if (queue.words == 0) return false;
    const bool register_is_empty = std::exchange(queue.is_fresh, false) || start == 0;
    if (register_is_empty || end > 4) --queue.words;
    return !register_is_empty || end <= 4;
}

} // namespace

void step_fetch_queue(const FetchQueueConfig& config, FetchQueueState& queue, const InstructionTiming& next,
                      unsigned wait_states, bool may_deliver) {
    step_port(config, queue, wait_states);
    const bool is_refused = (queue.refusals & 1U) != 0;
    queue.refusals >>= 1U;
    if (queue.has_delivered || !may_deliver || is_refused) return;

    const unsigned start = next.pc % 4;
    const unsigned end = start + next.length;
    queue.has_delivered =
        config.has_holding_register ? cut_through_register(queue, start, end) : cut_from_queue(queue, end);
    if (queue.has_delivered) queue.is_fresh = false, queue.refusals = 0;
}

void restart_fetch_queue(FetchQueueState& queue, unsigned bubbles) {
    queue.has_delivered = false;
    queue.turn_in = uint16_t(bubbles);
    // With no bubble to spend, it must have turned before the jump got here.
    if (bubbles == 0) queue = {.in_flight = 1, .is_fresh = true};
}

} // namespace pzsim
