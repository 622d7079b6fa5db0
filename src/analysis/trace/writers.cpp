#include "analysis/trace/writers.hpp"

#include "analysis/trace/stage_tracker.hpp"
#include "support/escaping.hpp"

namespace pzsim {

const Description& TraceContext::describe(const Passage& passage) {
    const uint64_t key = uint64_t{passage.pc} << 32 | passage.word;
    if (const auto found = known_.find(key); found != known_.end()) return found->second;
    if (known_.size() == max_known_instructions) known_.clear();

    const ir::InstructionSet& set = system.spec.instructions;
    ir::Decoder decoder{set};
    const ir::DecodedInstruction decoded = decoder.decode(passage.word, passage.pc);
    const Symbol* function = image_.code_symbol_at(passage.pc);
    const bool may_jump = ir::jump_of(decoded.program) != nullptr;
    return known_[key] = {printable(disassemble(set, passage)),
                          function != nullptr ? printable(function->name) : "",
                          function != nullptr ? function->address : 0,
                          decoded.reads,
                          decoded.writes,
                          may_jump,
                          may_jump && !decoded.writes.empty() && decoded.record->timing != PZ_TIMING_SYSTEM,
                          decoded.has_delay_slot};
}

void TraceContext::flush() {
    write_({buffer.data(), buffer.size()});
    buffer.clear();
}

std::string stalls_text(const Passage& passage) {
    std::string text;
    for (const Passage::Wait& wait : passage.stalls)
        text += fmt::format("{}{} {}", text.empty() ? "" : ", ", wait.cause, wait.cycles);
    return text;
}

} // namespace pzsim
