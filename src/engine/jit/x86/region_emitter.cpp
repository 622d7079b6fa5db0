#include "engine/jit/x86/region_emitter.hpp"

#include "engine/jit/call_out.hpp"
#include "engine/jit/x86/op_emitter.hpp"
#include "engine/jit/x86/profile_emitter.hpp"
#include "ir/simplify.hpp"

#include <deque>
#include <map>

namespace pzsim::jit::x86 {
namespace {

using asmjit::x86::ptr;

// All that is left to do once an exit is taken.
struct Passage {
    Label label;
    const Exit* exit;
    Transfer transfer;
    Cost cost; // not yet on the counters
    Departure::Reason reason = Departure::Reference;
    Address checked = 0;
    bool is_emitted = false;
};

struct SlowCheck {
    Label label, resume;
    const RangeCheck* check;
    Passage back_out;
};

class RegionEmitter {
public:
    RegionEmitter(Assembler& assembler, Runtime& runtime, const Region& region)
        : a_(assembler), runtime_(runtime), blocks_(region.blocks), is_checked_(region.is_checked),
          ways_in_(blocks_.size(), none) {
        size_t exits = 0;
        size_t checks = 0;
        for (const Block& block : blocks_) {
            starts_.push_back(a_.newLabel());
            out_of_budget_.push_back(block.checks_budget ? a_.newLabel() : Label{});
            exits += block.exits.size() - block.checks.size();
            checks += block.checks.size();
        }
        passages_.reserve(exits);
        slow_checks_.reserve(checks);
    }

    std::vector<Code> emit() {
        std::vector<Code> entrances(blocks_.size());
        entrances[0] = a_.here();
        a_.sub(budget, -blocks_[0].owed.cycles);
        a_.js(out_of_budget_[0]);
        for (size_t n = 0; n < blocks_.size(); ++n) emit_block(n);

        for (size_t n = 1; n < blocks_.size(); ++n)
            if (blocks_[n].checks_budget && blocks_[n].may_be_entered) entrances[n] = emit_entrance(n);
        for (Passage& passage : passages_)
            if (!passage.is_emitted) emit_passage(passage, none);
        for (SlowCheck& slow : slow_checks_) emit_slow_check(slow);
        for (const Passage& passage : uncounted_) {
            a_.bind(passage.label);
            leave_uncounted(passage);
        }
        a_.align(asmjit::AlignMode::kData, 16);
        for (const auto& [lanes, label] : vectors_) {
            a_.bind(label);
            a_.embed(lanes.data(), sizeof lanes);
        }
        return entrances;
    }

private:
    void emit_block(size_t index) {
        const Block& block = blocks_[index];
        // A side exit that leads here saves a jump if its passage lies right before.
        if (!falls_through_ && ways_in_[index] != none) emit_passage(passages_[ways_in_[index]], int(index));
        if (block.checks_budget && block.loop != none) a_.align(asmjit::AlignMode::kCode, 16);
        a_.bind(starts_[index]);

        lowerer_.lower(block);
        registers_.begin(*block.convention);
        const LoweredBlock& lowered = lowerer_.result();
        OpEmitter ops{a_, lowered, registers_};
        if (block.checks_budget) {
            passages_.push_back(passage(
                block, budget_exits_.emplace_back(Exit{is_checked_ ? Exit::BackOut : Exit::Budget, block.start, {}})));
            passages_.back().label = out_of_budget_[index];
        }
        for (size_t n = 0; n < lowered.length; ++n) {
            const MicroOp& op = lowered.ops[n];
            if (op.opcode == Opcode::Constant || op.opcode == Opcode::Read || lowered.plans[n].is_fused) continue;
            registers_.begin_op(n);
            if (op.opcode == Opcode::CheckRange) {
                emit_check(block, op);
            } else if (op.opcode == Opcode::Service) {
                emit_call_out(block, op);
            } else if (op.opcode != Opcode::JumpIf) {
                ops.emit(n);
            } else if (n + 1 < lowered.length) {
                const CondCode condition = ops.test(op.input[0]);
                branch(condition, jump_passage(block, op));
            } else {
                Passage last = jump_passage(block, op);
                emit_passage(last, int(index + 1));
            }
        }
    }

    Code emit_entrance(size_t index) {
        const Block& block = blocks_[index];
        const Code entrance = a_.here();
        emit_transfer(a_, runtime_.standard, *block.convention);
        falls_through_ = false;
        go_to_block(index, Cost{} - block.owed);
        return entrance;
    }

    Passage passage(const Block& block, const Exit& exit, const std::optional<Operand>& target = {}) {
        Passage result{{}, &exit, registers_.transfer_to(convention_after(exit), target), block.owed + exit.cost};
        if (exit.kind == Exit::Internal) result.cost = result.cost - blocks_[exit.block].owed;
        return result;
    }

    const Convention& convention_after(const Exit& exit) const {
        return exit.kind == Exit::Internal ? *blocks_[exit.block].convention : runtime_.standard;
    }

    Passage jump_passage(const Block& block, const MicroOp& jump) {
        const auto target = jump.input_count > 1 ? std::optional{registers_.source(jump.input[1])} : std::nullopt;
        return passage(block, block.exits[jump.immediate], target);
    }

    void branch(CondCode condition, Passage passage) {
        const int target = passage.exit->block;
        const bool costs_nothing = passage.cost.is_zero() && passage.exit->tally.number == 0;
        if (target != none && passage.transfer.empty() && costs_nothing && !blocks_[target].checks_budget) {
            a_.j(condition, starts_[target]);
            return;
        }
        passage.label = a_.newLabel();
        a_.j(condition, passage.label);
        if (target != none && ways_in_[target] == none) ways_in_[target] = int(passages_.size());
        passages_.push_back(passage);
    }

    void emit_check(const Block& block, const MicroOp& op) {
        const RangeCheck& check = block.checks[op.immediate];
        const Gp root = registers_.in_register(op.input[0]);
        SlowCheck slow{a_.newLabel(), a_.newLabel(), &check, passage(block, block.exits[check.exit])};
        if (check.is_wider_than_needed && check.expected.size() > 0) slow.back_out.reason = Departure::WideCheck;
        slow.back_out.checked = check.first_access;
        a_.lea(reg::eax, ptr(root, int32_t(check.offset - check.expected.begin)));
        if (check.expected.size() > 0) {
            a_.cmp(reg::eax, immediate(check.expected.size() - 1));
            a_.ja(slow.label);
        } else {
            a_.jmp(slow.label);
        }
        a_.bind(slow.resume);
        slow_checks_.push_back(slow);
    }

    void emit_call_out(const Block& block, const MicroOp& op) {
        for (size_t n = 0; n < op.input_count; ++n)
            a_.store(in_context(offsetof(Context, arguments) + 8 * n, 8), registers_.source(op.input[n]));
        const Gp answer = registers_.define(64);
        auto call = std::bit_cast<CallOut>(op.immediate);
        call.cycles += block.owed.cycles;
        a_.mov(scratch, std::bit_cast<uint64_t>(call));
        a_.call(Imm{runtime_.routines.call_out});
        a_.mov(answer, scratch);
    }

    void emit_slow_check(SlowCheck& slow) {
        a_.bind(slow.label);
        const AddressRange second = slow.check->second;
        a_.add(reg::eax, immediate(slow.check->expected.begin - second.begin));
        if (second.size() > 0) {
            a_.cmp(reg::eax, immediate(second.size() - 1));
            a_.jbe(slow.resume);
            a_.add(reg::eax, immediate(second.begin));
        }
        a_.mov(in_context(offsetof(Context, span), 8), slow.check->span);
        a_.call(Imm{slow.check->has_store ? runtime_.routines.check_write : runtime_.routines.check_read});
        a_.jnc(slow.resume);
        emit_passage(slow.back_out, none);
    }

    // Leaves the flags of the budget if `cost` has cycles or `always` is set.
    void count(const Cost& cost, bool always) {
        for (size_t n = 0; n < stall_vectors; ++n) {
            const Lanes lanes = lanes_of(cost, n);
            if (!has_any(lanes)) continue;
            runtime_.used_vectors |= 1U << n;
            Label& label = vectors_[lanes];
            if (!label.isValid()) label = a_.newLabel();
            a_.paddd(asmjit::x86::xmm(uint32_t(n)), ptr(label));
        }
        if (always || cost.cycles != 0) a_.sub(budget, cost.cycles);
    }

    // `next` is the block that is emitted right after this.
    void emit_passage(Passage& passage, int next) {
        const Exit& exit = *passage.exit;
        passage.is_emitted = true;
        if (passage.label.isValid()) a_.bind(passage.label);
        passage.transfer.emit(a_);
        falls_through_ = exit.kind == Exit::Internal && exit.block == next;
        if (exit.kind == Exit::Surprise) passage.reason = Departure::Surprise;
        if (exit.tally.is_slow) return leave_uncounted(passage);
        if (const std::optional<Label> unknown = emit_tally(a_, convention_after(exit), exit))
            uncounted_.push_back({*unknown, &exit, {}, passage.cost});
        switch (exit.kind) {
        case Exit::Internal: return go_to_block(size_t(exit.block), passage.cost);
        case Exit::Direct: return go_to_region({Departure::Jump, exit.point}, passage.cost);
        case Exit::Budget: return go_to_region({Departure::Budget, exit.point}, passage.cost);
        case Exit::Indirect: return go_to_rdx(exit.point.state, passage.cost);
        case Exit::Handover: return leave(passage, Departure::Handover);
        case Exit::IndirectHandover:
            a_.mov(in_context(offsetof(Context, jump_target), 4), reg::edx);
            return leave(passage, Departure::IndirectHandover);
        default: leave(passage, passage.reason);
        }
    }

    void leave(const Passage& passage, Departure::Reason reason) {
        a_.mov(reg::eax, runtime_.add_departure({reason, passage.exit->point, passage.checked}, passage.cost));
        a_.jmp(Imm{runtime_.routines.leave});
    }

    void leave_uncounted(const Passage& passage) {
        const Exit::Kind kind = passage.exit->kind;
        emit_uncounted(a_, *passage.exit);
        leave(passage, kind == Exit::Direct     ? Departure::Jump
                       : kind == Exit::Indirect ? Departure::IndirectJump
                                                : passage.reason);
    }

    void go_to_block(size_t target, const Cost& cost) {
        const bool checks_budget = blocks_[target].checks_budget;
        count(cost, checks_budget);
        if (falls_through_) {
            if (checks_budget) a_.js(out_of_budget_[target]);
            return;
        }
        if (checks_budget) a_.jns(starts_[target]);
        a_.jmp(checks_budget ? out_of_budget_[target] : starts_[target]);
    }

    void go_to_region(const Departure& departure, const Cost& cost) {
        count(cost, false);
        const Runtime::Link& link = runtime_.link_to(departure.point, departure.reason == Departure::Budget);
        if (link.code != nullptr) {
            a_.jmp(Imm{link.code});
            return;
        }
        a_.mov(reg::eax, runtime_.add_departure(departure, {}));
        a_.jmp(in_context(offsetof(Context, links) + 8 * link.index, 8));
    }

    void go_to_rdx(StateId state, const Cost& cost) {
        static_assert(sizeof(Context::Target) == 16);
        const auto field = [](size_t offset, unsigned bytes) {
            Mem entry = in_context(offsetof(Context, targets) + offset, bytes);
            entry.setIndex(reg::rax, 3);
            return entry;
        };
        count(cost, false);
        a_.mov(reg::eax, reg::edx);
        a_.and_(reg::eax, 2 * (Context::target_count - 1));
        if (const uint32_t number = runtime_.jump_class(state); number != 0) a_.xor_(reg::eax, 2 * number);
        a_.cmp(reg::edx, field(offsetof(Context::Target, pc), 4));
        a_.jne(Imm{runtime_.routines.miss});
        a_.jmp(field(offsetof(Context::Target, code), 8));
    }

    Assembler& a_;
    Runtime& runtime_;
    const std::vector<Block>& blocks_;
    bool is_checked_;
    Lowerer lowerer_{runtime_.is_big_endian};
    RegisterAllocator registers_{a_, lowerer_.result()};
    std::vector<Label> starts_, out_of_budget_;
    std::deque<Exit> budget_exits_;
    std::vector<Passage> passages_;
    std::vector<Passage> uncounted_; // for the crossings of a profile that are not known yet
    std::vector<int> ways_in_;       // for each block, a passage that leads to it
    std::vector<SlowCheck> slow_checks_;
    std::map<Lanes, Label> vectors_;
    bool falls_through_ = true;
};

} // namespace

std::vector<Code> emit_region(Assembler& assembler, Runtime& runtime, const Region& region) {
    return RegionEmitter{assembler, runtime, region}.emit();
}

} // namespace pzsim::jit::x86
