// Puts every count of the hart down to an instruction and to a context of the call tree.
//
// The rules are here alone. The reference engine reports each cycle as it passes; the JIT asks at translation, and
// hands in how often each way was taken.
#pragma once

#include "engine/profile/call_stack.hpp"
#include "machine/system.hpp"

namespace pzsim::profile {

class Ledger {
public:
    // Lasts as long as an engine runs. Between runs, the host may change anything.
    class Run {
    public:
        explicit Run(Ledger* ledger) : ledger_(ledger) {
            if (ledger_ != nullptr) ledger_->resume();
        }
        Run(const Run&) = delete;
        Run& operator=(const Run&) = delete;
        ~Run() {
            if (ledger_ != nullptr) ledger_->pause();
        }

    private:
        Ledger* ledger_;
    };

    struct Execution {
        const CachedInstruction& instruction;
        bool jumped;
        DelaySlot slot; // as it was before
    };

    Ledger(System& system, FunctionMap map);

    // The instruction to which a stall in the coming cycle is put down: the last one, if the pipeline is still turning
    // or waiting for it, and otherwise the next.
    Address payer(const PipelineState& state, Address next) const;
    // Whether an instruction in a later stage may still hold up those behind the next one. It then stays the last.
    static bool needs_last_executed(const PipelineState& state);
    // Call it once the pipeline has completed an instruction. `target` is where control goes, if its code says so.
    Crossing leave(PipelineState& state, const Execution& execution, std::optional<Address> target) const;

    // For the reference engine.
    void begin_cycle();
    void note_execution(const Execution& execution);
    void note_skipped_turns(const CachedInstruction& jump);
    void note_trap(Address handler);
    // Books what the hart has counted since the last report.
    void settle();

    // Takes the hart's counts as they stand, since they are booked elsewhere or belong to another run.
    void skip();

    CallStack::Place place() const;
    const System& system() const { return system_; }

    const FunctionMap functions;
    CallTree tree;
    CallStack stack;
    std::unordered_map<Address, Counts> instructions;
    // Called when the reference engine has jumped back within a function, to the hart's pc.
    std::function<void()> on_loop;
    static constexpr unsigned reported_turns = 24; // of each loop, that the JIT leaves to that engine

private:
    void resume();
    void pause();
    Counts& counts_at(Address pc);
    Crossing crossing(const Execution& execution, const CachedInstruction* jump, std::optional<Address> target) const;

    System& system_;
    Hart& hart_;
    BackEnd back_;
    std::array<std::pair<const Address, Counts>*, 1024> recent_{}; // of `instructions`
    Counts booked_{};
    uint64_t booked_cycles_ = 0;
    Address next_ = 0, payer_ = 0; // of the cycles that are not booked yet
    CallStack::Place paused_at_;
};

} // namespace pzsim::profile
