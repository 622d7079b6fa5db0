#include "analysis/backtrace.hpp"

#include <set>

namespace pzsim {
namespace {

constexpr size_t max_frames = 64;
constexpr uint32_t longest_prologue = 4096;

} // namespace

// Follows the code from the function's start up to `pc`. An early return does not count as giving the frame back.
FrameRule Backtracer::rule_from_prologue(Address start, Address pc) {
    constexpr uint32_t first_stack_pointer = 0x7000'0000;
    constexpr uint32_t return_address = 0x7fff'1235; // a value that nothing else has
    const ir::InstructionSet& set = system_.spec.instructions;
    const Core& core = set.core();
    auto& [known, bytes_read, rules] = prologues_.try_emplace(start, Prologue{KnownValues{set}}).first->second;
    if (rules.empty()) {
        known.set(core.stack_pointer, first_stack_pointer);
        known.set(core.return_address, return_address);
        rules.emplace(0, FrameRule{core.stack_pointer, 0});
    }

    ir::Decoder decoder{set};
    FrameRule rule = rules.rbegin()->second;
    while (bytes_read < std::min(pc - start, longest_prologue)) {
        const Address at = start + bytes_read;
        const uint32_t word = system_.peek(at);
        for (const KnownValues::Access& access : known.follow(decoder.decode(word, at).program))
            if (access.stored == return_address) rule.saved[core.return_address] = access.address - first_stack_pointer;
        if (const auto now = known.get(core.stack_pointer); now && *now < first_stack_pointer)
            rule.offset = std::max(rule.offset, uint32_t(first_stack_pointer - *now));
        if (rule != rules.rbegin()->second) rules.emplace(bytes_read + 1, rule);
        bytes_read += set.length_of(word);
    }
    return std::prev(rules.upper_bound(pc - start))->second;
}

const Backtracer::Frame& Backtracer::frame_at(Address pc, bool is_caller) {
    if (const auto known = frames_.find({pc, is_caller}); known != frames_.end()) return known->second;
    // What follows a call may belong to another line, or to another function.
    const Address within = is_caller ? pc - system_.spec.core().delay_slot_bytes - 1 : pc;
    Frame frame{sources_.places(within), sources_.frame_rule(within)};
    for (CodePlace& place : frame.places) place.pc = pc;
    if (const Symbol* function = sources_.image().code_symbol_at(within); !frame.rule && function != nullptr)
        frame.rule = rule_from_prologue(function->address, pc);
    return frames_[{pc, is_caller}] = std::move(frame);
}

std::vector<CodePlace> Backtracer::stack(CallState state) {
    const Core& core = system_.spec.core();
    auto& [pc, registers] = state;
    std::vector<CodePlace> stack;
    std::set<std::pair<Address, Address>> seen; // a wrong rule can lead in a circle
    for (size_t depth = 0; depth < max_frames && seen.emplace(pc, registers[core.stack_pointer]).second; ++depth) {
        const auto& [places, rule] = frame_at(pc, depth > 0);
        stack.insert(stack.end(), places.begin(), places.end());
        // Only the innermost function can still have its return address in the register.
        if (depth > 0 && !(rule && rule->saved.contains(core.return_address))) break;
        if (rule) {
            const uint32_t frame = registers[rule->base] + rule->offset;
            for (const auto& [index, offset] : rule->saved) registers[index] = system_.peek(frame + offset);
            registers[core.stack_pointer] = frame;
        }
        pc = registers[core.return_address];
        if (!sources_.image().is_code(pc - 1)) break;
    }
    return stack;
}

} // namespace pzsim
