// Guesses which instructions jump: by the direction of a branch or by a table of two-bit counters, and with a buffer
// of targets that lets fetch turn before an instruction is decoded.
#pragma once

#include "pipeline/run_time_data.hpp"
#include "pipeline/state.hpp"

namespace pzsim {

class Predictor {
public:
    Predictor(const PredictorConfig& config, RunTimeData& data) : config_(config), data_(data) {}

    // Whether its guesses about this instruction are counted.
    bool covers(const InstructionTiming& instruction) const {
        return instruction.flow == InstructionTiming::Flow::Branch
                   ? config_.kind != PredictorConfig::Kind::None
                   : instruction.flow == InstructionTiming::Flow::IndirectJump && config_.targets > 0;
    }
    // An indirect jump must be the next to execute, and a wrong target is as good as no guess.
    Guess guess(const InstructionTiming& instruction) const;
    // Learns from the instruction that executes in this cycle.
    void train(const InstructionTiming& next) const;

private:
    Word index_of(const InstructionTiming& instruction, unsigned entries) const;
    bool expects_taken(const InstructionTiming& branch) const;
    bool knows_target(const InstructionTiming& instruction) const;

    const PredictorConfig& config_;
    RunTimeData& data_;
};

} // namespace pzsim
