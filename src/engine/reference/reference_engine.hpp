// Steps the pipeline a cycle at a time, and interprets each instruction when the pipeline says that it executes.
// It alone takes traps and interrupts, calls the host and stops on an exact cycle; the JIT hands all that to it.
#pragma once

#include "engine/engine.hpp"
#include "engine/reference/interpreter.hpp"
#include "engine/reference/live_data.hpp"
#include "engine/reference/spin_skipper.hpp"

namespace pzsim {

class ReferenceEngine final : public ExecutionEngine {
public:
    explicit ReferenceEngine(System& system);

    void run(uint64_t limit) override;
    // Like run(), but also returns after a jump, a trap or an instruction that only this engine runs.
    void run_to_jump(uint64_t limit);

private:
    // Returns whether control simply went on to the next instruction.
    bool step(uint64_t limit);
    bool execute(CachedInstruction& instruction);
    void spin(CachedInstruction& jump, uint64_t limit);
    // Returns whether the next instruction is still to run.
    bool serve_events();
    void sleep(uint64_t limit);
    void wait_for_port(uint64_t limit);
    void take_trap(Trap trap);

    System& system_;
    Hart& hart_;
    const Pipeline& pipeline_;
    Interpreter interpreter_;
    LiveData data_;
    SpinSkipper spin_skipper_;
    ir::Program poll_;
    std::array<ir::Program, PZ_TRAP_COUNT> trap_entries_; // made when first needed

    // The first of the traps that were taken since an instruction last retired.
    struct {
        Trap trap{};
        Address pc = 0;
        uint64_t instructions = never;
    } first_trap_;
};

} // namespace pzsim
