#include "engine/jit/x86/profile_emitter.hpp"

namespace pzsim::jit::x86 {
namespace {

using asmjit::x86::dword_ptr;
using asmjit::x86::qword_ptr;
using profile::Crossing;

Mem in_profile(size_t offset, unsigned bytes = 8) {
    return in_context(offsetof(Context, profile) + offset, bytes);
}

class TallyEmitter {
public:
    TallyEmitter(Assembler& assembler, const Convention& convention, const Exit& exit)
        : a_(assembler), convention_(convention), tally_(exit.tally), is_indirect_(exit.kind == Exit::Indirect) {}

    std::optional<Label> emit() {
        if (tally_.crossing.kind == Crossing::None) {
            count_hit();
            return std::nullopt;
        }
        const Label unknown = a_.newLabel();
        switch (tally_.crossing.kind) {
        case Crossing::Call: call(unknown); break;
        case Crossing::Direct: tail_call(unknown); break;
        case Crossing::Computed: computed_jump(unknown); break;
        default: pop_frame(unknown, true);
        }
        return unknown;
    }

private:
    // A crossing leaves the region, so the convention is the standard one.
    Gp pinned(Slot slot) const {
        const Pin* pin = convention_.find(slot);
        if (pin == nullptr) throw std::logic_error{"a profile needs the stack pointer in a host register"};
        return sized(allocatable[pin->host], slot.bits);
    }
    Gp frame() const { return pinned(profile_frame_slot); }
    Gp stack_pointer() const { return pinned({tally_.stack_pointer, 32}); }
    // Of the present frame, or of one that far from it.
    Mem field(size_t offset, unsigned bytes, int32_t distance = 0) const {
        return asmjit::x86::ptr(frame(), distance * int32_t(sizeof(ProfileFrame)) + int32_t(offset), bytes);
    }
    Mem row(int32_t distance = 0) const { return field(offsetof(ProfileFrame, row), 8, distance); }

    void count_hit() {
        // A loop may have taken the frame's register for the guest.
        const bool is_pinned = convention_.find(profile_frame_slot) != nullptr;
        if (!is_pinned) a_.mov(reg::rax, in_state(profile_frame_slot));
        a_.mov(reg::rax, is_pinned ? row() : qword_ptr(reg::rax, offsetof(ProfileFrame, row)));
        a_.inc(qword_ptr(reg::rax, int32_t(8 * tally_.cell)));
    }

    // Leaves the link in rax.
    void find_link(const Label& missing) {
        const auto first_link = int32_t(8 * (tally_.cell + 1));
        const auto next_link = int32_t(offsetof(ProfileLink, next));
        if (is_indirect_) {
            // The bucket stands for a link before the first.
            a_.imul(reg::eax, reg::edx, immediate(ProfileLink::bucket_factor));
            a_.shr(reg::eax, 32 - ProfileLink::bucket_bits);
            a_.lea(reg::rax, asmjit::x86::ptr(uint64_t(first_link - next_link), reg::rax, 3));
        }
        a_.emit(is_indirect_ ? Inst::kIdAdd : Inst::kIdMov, reg::rax, row());
        const Label next = a_.newLabel();
        a_.bind(next);
        a_.mov(reg::rax, qword_ptr(reg::rax, is_indirect_ ? next_link : first_link));
        a_.test(reg::rax, reg::rax);
        a_.jz(missing);
        if (!is_indirect_) return;
        a_.cmp(reg::edx, dword_ptr(reg::rax, offsetof(ProfileLink, target)));
        a_.jne(next);
    }

    // Leaves its row in rax.
    void follow_link(const Label& missing) {
        find_link(missing);
        a_.inc(qword_ptr(reg::rax, offsetof(ProfileLink, hits)));
        a_.mov(reg::rax, qword_ptr(reg::rax, offsetof(ProfileLink, row)));
    }

    void tail_call(const Label& unknown) {
        follow_link(unknown);
        a_.mov(row(), reg::rax);
    }

    void call(const Label& unknown) {
        a_.cmp(frame(), in_profile(offsetof(ProfileState, last_frame)));
        a_.jae(unknown);
        follow_link(unknown);
        a_.add(frame(), sizeof(ProfileFrame));
        a_.mov(row(), reg::rax);
        a_.mov(field(offsetof(ProfileFrame, return_address), 4), immediate(tally_.crossing.return_address));
        a_.mov(field(offsetof(ProfileFrame, stack_pointer), 4), stack_pointer());
    }

    void pop_frame(const Label& unexpected, bool checks_stack_pointer) {
        a_.cmp(reg::edx, field(offsetof(ProfileFrame, return_address), 4));
        a_.jne(unexpected);
        if (checks_stack_pointer) {
            a_.cmp(stack_pointer(), field(offsetof(ProfileFrame, stack_pointer), 4));
            a_.jne(unexpected);
        }
        a_.cmp(row(-1), 0);
        a_.je(unexpected);
        count_hit();
        a_.sub(frame(), sizeof(ProfileFrame));
    }

    // In the order of CallStack::cross().
    void computed_jump(const Label& unknown) {
        const Label outside = a_.newLabel();
        const Label unlinked = a_.newLabel();
        const Label done = a_.newLabel();
        a_.mov(reg::eax, reg::edx);
        a_.sub(reg::eax, immediate(tally_.function.begin));
        a_.cmp(reg::eax, immediate(tally_.function.size() - 1));
        a_.short_().ja(outside);
        count_hit();
        a_.jmp(done);
        a_.bind(outside);
        tail_call(unlinked);
        a_.jmp(done);
        a_.bind(unlinked);
        pop_frame(unknown, false);
        a_.bind(done);
    }

    Assembler& a_;
    const Convention& convention_;
    const Tally& tally_;
    bool is_indirect_;
};

} // namespace

std::optional<Label> emit_tally(Assembler& a, const Convention& convention, const Exit& exit) {
    return exit.tally.number == 0 ? std::nullopt : TallyEmitter{a, convention, exit}.emit();
}

void emit_uncounted(Assembler& a, const Exit& exit) {
    a.mov(in_profile(offsetof(ProfileState, uncounted), 4), exit.tally.number);
    if (exit.kind == Exit::Indirect) a.mov(in_profile(offsetof(ProfileState, target), 4), reg::edx);
}

} // namespace pzsim::jit::x86
