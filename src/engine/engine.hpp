#pragma once

#include "machine/system.hpp"

namespace pzsim {

namespace profile {
class Ledger;
}

class ExecutionEngine {
public:
    virtual ~ExecutionEngine() = default;
    // Returns when the guest has ended or `limit` cycles have passed in all.
    virtual void run(uint64_t limit) = 0;
    // The same, but it may overshoot by up to Machine::max_overshoot.
    virtual void run_quantum(uint64_t goal) { run(goal); }
    // After the machine's state has been replaced.
    virtual void forget_past() = 0;
    // From now on it learns of every cycle, but of some only at the next flush_ledger(). Null ends the profile.
    virtual void set_ledger(profile::Ledger* ledger) = 0;
    virtual profile::Ledger* ledger() const = 0;
    virtual void flush_ledger() {}
};

// Resets the registers. Throws Error if this host can't run the engine.
std::unique_ptr<ExecutionEngine> make_engine(Engine kind, System& system);

} // namespace pzsim
