// A fetch unit that asks memory for whole words ahead of the execute stage, and cuts them into instructions.
//
// It counts words and knows no addresses: which instruction it hands over only becomes clear when that is the next to
// execute. So it runs one cycle behind the rest of the pipeline.
#pragma once

#include "pipeline/instruction_timing.hpp"
#include "pipeline/state.hpp"

namespace pzsim {

// Runs the cycle before the present one. `may_deliver` says whether the execute stage could take `next` at its end.
void step_fetch_queue(const FetchQueueConfig& config, FetchQueueState& queue, const InstructionTiming& next,
                      unsigned wait_states, bool may_deliver);

// Makes it turn to the next instruction to execute, which is at least `bubbles` cycles late.
void restart_fetch_queue(FetchQueueState& queue, unsigned bubbles);

} // namespace pzsim
