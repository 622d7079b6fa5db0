#include "pipeline/predictor.hpp"

namespace pzsim {
namespace {

using Flow = InstructionTiming::Flow;
using Kind = PredictorConfig::Kind;

// No instruction lies at the last address, so no tag is that of an empty entry.
uint32_t tag_of(const InstructionTiming& instruction) {
    return ~instruction.pc;
}

} // namespace

Word Predictor::index_of(const InstructionTiming& instruction, unsigned entries) const {
    return data_.constant(instruction.pc / 4 % entries);
}

bool Predictor::expects_taken(const InstructionTiming& branch) const {
    if (config_.kind != Kind::Counters) return config_.kind == Kind::Static && branch.target < branch.pc;
    return !decide(below(data_.read(Table::Counters, index_of(branch, config_.counters)), 2), Question::ExpectsTaken);
}

bool Predictor::knows_target(const InstructionTiming& instruction) const {
    if (config_.targets == 0) return false;
    const Word index = index_of(instruction, config_.targets);
    const Word is_listed = equal(data_.read(Table::Jumps, index), tag_of(instruction));
    if (instruction.flow != Flow::IndirectJump) return decide(is_listed, Question::KnowsTarget);
    return decide(is_listed &
                      equal(data_.read(Table::Targets, index), data_.operand(instruction, instruction.jump_target)),
                  Question::KnowsTarget);
}

Guess Predictor::guess(const InstructionTiming& instruction) const {
    if (instruction.flow == Flow::Onward) return no_guess;
    if (instruction.flow == Flow::Branch && !expects_taken(instruction)) return no_guess;
    if (knows_target(instruction)) return 0;
    return instruction.flow == Flow::Branch ? Guess(config_.stage) : no_guess;
}

void Predictor::train(const InstructionTiming& next) const {
    if (next.flow == Flow::Branch && config_.kind == Kind::Counters) {
        const Word index = index_of(next, config_.counters);
        const Word counter = data_.read(Table::Counters, index);
        data_.write(Table::Counters, index,
                    select(data_.operand(next, next.jump_condition), counter + below(counter, 3),
                           counter - differ(counter, 0)));
    }
    if (next.flow == Flow::Onward || config_.targets == 0) return;
    const Word index = index_of(next, config_.targets);
    const auto replace_if_taken = [&](Table table, Word value) {
        data_.write(table, index, select(data_.operand(next, next.jump_condition), value, data_.read(table, index)));
    };
    replace_if_taken(Table::Jumps, data_.constant(tag_of(next)));
    if (next.flow == Flow::IndirectJump) replace_if_taken(Table::Targets, data_.operand(next, next.jump_target));
}

} // namespace pzsim
