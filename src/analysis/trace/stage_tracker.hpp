// Follows instructions through the stages of the pipeline model, which itself knows few of them by name.
//
// It has no timing rules and no hook in an engine. Before each cycle it rehearses that cycle on a copy of the model's
// state, to learn which stages move; afterwards it sees what the engine has made of it.
#pragma once

#include "machine/system.hpp"

#include <pzsim/pipeline_observer.hpp>

#include <deque>

namespace pzsim {

std::string disassemble(const ir::InstructionSet& instructions, const Passage& passage);

class StageTracker {
public:
    StageTracker(System& system, std::function<void(const Passage&)> report);

    // Between these two the engine runs a cycle, or a sleep. `record` is that of an instruction that has executed.
    void before_cycle();
    void after_cycle(const InstructionRecord* record);
    // Whether the hart sleeps, with nothing left in the later stages.
    bool is_at_rest() const;
    void finish();

private:
    struct Slot {
        Passage passage{};
        bool is_done = false;
        bool is_hidden = false;
    };
    // What the model will do in the coming cycle, unless the engine holds it up or takes an interrupt.
    struct Plan {
        InstructionTiming::Flow flow;
        Address target;
        unsigned redirect_stage;
        bool pauses;
        Stall cause;
        BackCycle back;
        Movement movement;
        bool has_started;
        Guess guess;
    };

    void start();
    void step(const InstructionRecord* record);
    void interrupt();
    void step_cached_fetch();
    void deliver();
    void turn_plain_fetch(const Passage& jump);
    void move_back(const BackCycle& back, uint64_t next_cycle);
    void note_stalls(Slot* executed);

    void fetch(uint64_t cycle);
    void shift_front(uint64_t cycle);
    void move_on(unsigned stage, uint64_t cycle);
    // These two name the instructions from next_pc_ on.
    void identify(Slot* slot);
    void flush_front(unsigned first_bubble, unsigned bubbles, uint64_t cycle);
    void remove(unsigned stage, uint64_t cycle);
    void hide(unsigned stage);
    void report_done();

    System& system_;
    const Pipeline& pipeline_;
    const PipelineConfig& config_;
    const unsigned execute_;
    const std::vector<std::string> causes_;
    std::function<void(const Passage&)> report_;

    std::deque<Slot> slots_; // in the order of their fetch
    std::array<Slot*, max_stages> stages_{};
    std::vector<Passage::Wait> stalls_; // of the next instruction to execute
    Hart before_;
    Plan plan_{};
    Address next_pc_ = 0;
    bool has_started_ = false;
    bool is_pausing_ = false; // the present bubbles hold fetch, instead of flushing it
};

} // namespace pzsim
