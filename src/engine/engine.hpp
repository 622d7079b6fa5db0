#pragma once

#include "machine/system.hpp"

namespace pzsim {

class ExecutionEngine {
public:
    virtual ~ExecutionEngine() = default;
    // Returns when the guest has ended or `limit` cycles have passed in all.
    virtual void run(uint64_t limit) = 0;
    // The same, but it may overshoot by up to Machine::max_overshoot.
    virtual void run_quantum(uint64_t goal) { run(goal); }
    // After the machine's state has been replaced.
    virtual void forget_past() = 0;
};

// Resets the registers. Throws Error if this host can't run the engine.
std::unique_ptr<ExecutionEngine> make_engine(Engine kind, System& system);

} // namespace pzsim
