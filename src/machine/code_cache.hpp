// The instructions that have been decoded so far, kept true to memory: a store to code takes effect at once.
#pragma once

#include "machine/machine_spec.hpp"
#include "machine/protection.hpp"
#include "machine/stack_meter.hpp"
#include "support/arena.hpp"

#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace pzsim {

struct CachedInstruction : ir::DecodedInstruction {
    // What each execution needs comes first, since much code does not fit the host's caches.
    bool probed = false;
    bool spins = false;           // it jumps to itself and changes nothing; see only_spins()
    bool needs_reference = false; // translated code leaves it to the interpreter
    bool changes_mode = false;    // it may change the rights, or ask for a poll
    bool hands_over = false;      // and always asks, so translated code ends after it
    bool moves_stack = false;     // it has a stack guard
    bool has_dependants = false;  // in what an engine has worked out from it
    uint8_t translations = 0;     // the regions that hold it
    // What the lower tiers saw it do, as a guide for the JIT.
    uint32_t executions = 0;
    uint32_t earlier_executions = 0; // when all that depended on it was last forgotten
    uint32_t jumps = 0;
    Address last_access = 0;
    std::span<const ir::ByteOp> bytecode{};
    InstructionTiming timing{};

    ir::Ops stack_guard{};
    // How often the pipeline model got no and yes while this was the next to execute.
    std::array<std::array<uint8_t, 2>, size_t(Question::End)> answers{};

    void note_execution(bool has_jumped, Address accessed) {
        ++executions;
        jumps += has_jumped ? 1 : 0;
        last_access = accessed;
    }
    void note_answer(Question question, bool answer) {
        uint8_t& seen = answers[size_t(question)][answer ? 1 : 0];
        if (seen < UINT8_MAX) ++seen;
    }
};

class CodeCache {
public:
    CodeCache(const MachineSpec& spec, Memory& memory, const Protection& protection)
        : spec_(spec), memory_(memory), protection_(protection) {}

    // The reference holds until at() is called for an instruction that is not cached. Where the present rights forbid
    // it, the instruction is one that traps.
    CachedInstruction& at(Address pc) {
        CachedInstruction* known = find(pc);
        CachedInstruction& found = known != nullptr ? *known : add(pc);
        return may_run(found) ? found : forbidden(found);
    }
    bool may_run(const CachedInstruction& instruction) const {
        const Rights* rights = protection_.rights();
        return rights == nullptr ||
               (rights->executable.contains(AddressRange::at(instruction.pc, instruction.length)) &&
                !instruction.uses(rights->closed_registers));
    }
    // Null if it has not been decoded.
    CachedInstruction* find(Address pc) {
        const Page* page = page_of(pc);
        return page == nullptr ? nullptr : (*page)[pc % page_bytes];
    }
    // Like these two, for fetches that may lie on a wrong path. They leave the references from at() intact.
    CachedInstruction& peek(Address pc);
    CachedInstruction* find_peeked(Address pc);

    // Whether it spins, and has no delay slot that does anything.
    bool only_spins(const CachedInstruction& jump) {
        return jump.spins && (!jump.has_delay_slot || std::ranges::none_of(peek(jump.pc + jump.length).program,
                                                                           ir::has_effect, &ir::MicroOp::opcode));
    }

    void invalidate(AddressRange range);
    // For a change of the address map.
    void forget_all();
    // The engines report each time that control passes to a probed address.
    void add_probe(Address pc);
    // Probes that hold only until the next call.
    void set_breakpoints(std::unordered_set<Address> addresses);

    // Whether translated code depends on something that has changed since the last call.
    bool take_stale_translations() { return std::exchange(translations_stale_, false); }
    bool has_stale_translations() const { return translations_stale_; }
    void note_dependence(CachedInstruction& instruction);
    void note_translation(CachedInstruction& instruction);
    void forget_translations();

    // May add micro-ops to each instruction as it is decoded.
    std::function<void(const CachedInstruction&, ir::Program&)> instrument;

private:
    static constexpr Address page_bytes = 128;
    using Page = std::array<CachedInstruction*, page_bytes>;
    struct RecentPage {
        Address number = UINT32_MAX;
        Page* page = nullptr;
    };

    Page* page_of(Address pc) {
        const RecentPage& recent = recent_[pc / page_bytes % recent_.size()];
        return recent.number == pc / page_bytes ? recent.page : find_page(pc);
    }
    Page* find_page(Address pc);
    bool is_wasteful() const;
    CachedInstruction& add(Address pc);
    CachedInstruction& decode(Address pc);
    CachedInstruction& forbidden(const CachedInstruction& instruction);
    CachedInstruction& keep(const ir::DecodedInstruction& decoded, Arena& arena);
    void drop_within(Page& page, Address start, AddressRange range);

    const MachineSpec& spec_;
    Memory& memory_;
    const Protection& protection_;
    ir::Decoder decoder_{spec_.instructions};
    ir::BytecodeCompiler compiler_;
    Arena arena_;     // it keeps dropped instructions too, since one may still be executing
    Arena programs_;  // apart from them, since executing seldom needs these
    Arena forbidden_; // the last of them
    std::unordered_map<Address, Page*> pages_;
    std::array<RecentPage, 512> recent_{};
    size_t decoded_count_ = 0, dropped_count_ = 0;
    std::unordered_map<Address, CachedInstruction*> fetch_faults_;
    std::unordered_set<Address> probes_, breakpoints_;
    std::vector<Address> with_dependants_;
    bool translations_stale_ = false;
};

} // namespace pzsim
