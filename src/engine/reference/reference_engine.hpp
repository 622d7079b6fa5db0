// Steps the pipeline a cycle at a time, and interprets each instruction when the pipeline says that it executes.
// It alone takes traps and interrupts, and stops in the middle of a stall; the JIT hands all that to it.
#pragma once

#include "engine/engine.hpp"
#include "engine/reference/core_program.hpp"
#include "engine/reference/live_data.hpp"
#include "engine/reference/record_maker.hpp"
#include "engine/reference/spin_skipper.hpp"

namespace pzsim {

class ReferenceEngine final : public ExecutionEngine {
public:
    explicit ReferenceEngine(System& system);

    void run(uint64_t limit) override;
    void forget_past() override { spin_skipper_ = {}; }
    void set_ledger(profile::Ledger* ledger) override { ledger_ = ledger; }
    profile::Ledger* ledger() const override { return ledger_; }

    // Runs up to the end of an instruction, an event or `limit`. Returns whether control simply went on to the next
    // instruction, and not after a jump, a trap or an instruction that only this engine runs.
    bool step(uint64_t limit);

    // Steps for as long as that holds, and returns the last answer.
    bool run_onward(uint64_t limit);

    // The parts of executing an instruction, for an engine that knows the pipeline's cycles in advance.
    void begin_record(const CachedInstruction& instruction) { interpreter_.record = &records_.begin(instruction); }
    const Effects& interpret(std::span<const ir::ByteOp> code, bool moves_stack) {
        return moves_stack ? interpret_and_meter(code) : interpreter_.run(code);
    }
    bool conclude(CachedInstruction& instruction, Effects effects);
    void deliver_record(unsigned cycles_to_retire);

private:
    [[gnu::noinline]] const Effects& interpret_and_meter(std::span<const ir::ByteOp> code);
    bool execute(CachedInstruction& instruction);
    // The rest stay out of the loop that runs each instruction.
    [[gnu::noinline]] void refresh_events();
    [[gnu::noinline]] void stop_if_endless(const CachedInstruction& jump);
    [[gnu::noinline]] bool execute_with_record(CachedInstruction& instruction);
    [[gnu::noinline]] void spin(CachedInstruction& jump, uint64_t limit);
    // Returns whether the next instruction is still to run.
    [[gnu::noinline]] bool serve_events();
    [[gnu::noinline]] void sleep(uint64_t limit);
    [[gnu::noinline]] void wait_for_port(uint64_t limit);
    // Returns whether a device has held the hart up, or the run has paused.
    [[gnu::noinline]] bool heed_host(uint64_t limit);
    [[gnu::noinline]] void take_trap(Trap trap);

    System& system_;
    Hart& hart_;
    const Pipeline& pipeline_;
    Interpreter interpreter_;
    LiveData data_;
    SpinSkipper spin_skipper_;
    std::pair<Address, uint64_t> last_spin_; // the last jump to itself, and the instructions before it
    CoreProgram poll_;
    std::array<std::optional<CoreProgram>, PZ_TRAP_COUNT> trap_entries_; // made when first needed
    RecordMaker records_{system_};
    profile::Ledger* ledger_ = nullptr;
};

} // namespace pzsim
