#include "analysis/backtrace.hpp"

#include "analysis/known_values.hpp"

#include <set>

namespace pzsim {
namespace {

constexpr size_t max_frames = 64;
constexpr uint32_t longest_prologue = 4096;

// Follows the code from the function's start up to `pc`. An early return does not count as giving the frame back.
FrameRule rule_from_prologue(const System& system, Address start, Address pc) {
    constexpr uint32_t first_stack_pointer = 0x7000'0000;
    constexpr uint32_t return_address = 0x7fff'1235; // a value that nothing else has
    const ir::InstructionSet& set = system.spec.instructions;
    const Core& core = set.core();
    ir::Decoder decoder{set};
    KnownValues known{set};
    known.set(core.stack_pointer, first_stack_pointer);
    known.set(core.return_address, return_address);

    FrameRule rule{core.stack_pointer, 0};
    for (Address at = start; at - start < std::min(pc - start, longest_prologue);) {
        const uint32_t word = system.peek(at);
        for (const KnownValues::Access& access : known.follow(decoder.decode(word, at).program))
            if (access.stored == return_address) rule.saved[core.return_address] = access.address - first_stack_pointer;
        if (const auto now = known.get(core.stack_pointer); now && *now < first_stack_pointer)
            rule.offset = std::max(rule.offset, uint32_t(first_stack_pointer - *now));
        at += set.length_of(word);
    }
    return rule;
}

} // namespace

std::vector<CodePlace> backtrace(const System& system, const SourceMap& sources, CallState state) {
    const Core& core = system.spec.core();
    auto& [pc, registers] = state;
    std::vector<CodePlace> stack;
    std::set<std::pair<Address, Address>> seen; // a wrong rule can lead in a circle
    for (size_t depth = 0; depth < max_frames && seen.emplace(pc, registers[core.stack_pointer]).second; ++depth) {
        // What follows a call may belong to another line, or to another function.
        const Address within = depth == 0 ? pc : pc - core.delay_slot_bytes - 1;
        for (CodePlace& place : sources.places(within)) {
            place.pc = pc;
            stack.push_back(std::move(place));
        }
        std::optional<FrameRule> rule = sources.frame_rule(within);
        if (const Symbol* function = sources.image().code_symbol_at(within); !rule && function != nullptr)
            rule = rule_from_prologue(system, function->address, pc);
        // Only the innermost function can still have its return address in the register.
        if (depth > 0 && !(rule && rule->saved.contains(core.return_address))) break;
        if (rule) {
            const uint32_t frame = registers[rule->base] + rule->offset;
            for (const auto& [index, offset] : rule->saved) registers[index] = system.peek(frame + offset);
            registers[core.stack_pointer] = frame;
        }
        pc = registers[core.return_address];
        if (!sources.image().is_code(pc - 1)) break;
    }
    return stack;
}

} // namespace pzsim
