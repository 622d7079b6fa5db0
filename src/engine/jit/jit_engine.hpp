// Runs hot code as host code, and on the Stepper where that can't. Cold code, traps and interrupts are left to the
// reference engine.
#pragma once

#include "engine/jit/translations.hpp"

namespace pzsim::jit {

class JitEngine final : public ExecutionEngine {
public:
    explicit JitEngine(System& system, Tuning tuning = {});

    void run(uint64_t limit) override { run(limit, limit); }
    void run_quantum(uint64_t goal) override;
    void forget_past() override { reference_.forget_past(); }
    void set_ledger(profile::Ledger* ledger) override;
    profile::Ledger* ledger() const override { return reference_.ledger(); }
    void flush_ledger() override;
    uint64_t translated_regions() const { return dropped_regions_ + translations_->region_count(); }
    uint64_t translated_executions() const { return translated_executions_; }

private:
    struct Onward {
        Step* step = nullptr; // null for the reference engine
        bool is_due = false;  // see Stepper::is_due()
    };

    // These enter translated code only before `goal`, and leave it by `limit`.
    void run(uint64_t goal, uint64_t limit);
    // Returns false if the code is cold.
    bool run_hot(uint64_t goal, uint64_t limit);
    Onward run_translated(Step& entry, uint64_t goal, uint64_t limit);
    Onward arrive(const Departure& departure, Step* next, uint64_t goal, uint64_t limit);
    Onward take_over(Point point);
    Onward go_on_checked(Step& step);
    Onward drop_translations();

    System& system_;
    Hart& hart_;
    ReferenceEngine reference_;
    Tuning tuning_;
    uint16_t most_hot_visits_;
    std::unordered_set<Address> exact_; // outlives the translations that found it
    std::unique_ptr<Translations> translations_;
    uint64_t dropped_regions_ = 0;
    uint64_t translated_executions_ = 0;
    bool has_jumped_ = false; // to where the hart stands, or come from where translated code ends
};

} // namespace pzsim::jit
