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
    TallyEmitter(Assembler& assembler, const Runtime& runtime, const Exit& exit)
        : a_(assembler), tally_(exit.tally), is_indirect_(exit.kind == Exit::Indirect),
          stack_pointer_(runtime.standard.find({tally_.stack_pointer, 32})) {}

    std::optional<Label> emit() {
        if (tally_.crossing.kind == Crossing::None) {
            count_hit();
            return std::nullopt;
        }
        if (stack_pointer_ == nullptr) throw std::logic_error{"a profile needs the stack pointer in a host register"};
        const Label unknown = a_.newLabel();
        switch (tally_.crossing.kind) {
        case Crossing::Call: call(unknown); break;
        case Crossing::Direct: follow_link(unknown); break;
        case Crossing::Computed: computed_jump(unknown); break;
        default: pop_frame(unknown, true);
        }
        return unknown;
    }

private:
    Gp stack_pointer() const { return allocatable[stack_pointer_->host].r32(); }

    void count_hit() {
        a_.mov(reg::rax, row_);
        a_.inc(qword_ptr(reg::rax, int32_t(8 * tally_.cell)));
    }

    // Leaves the link in rax.
    void find_link(Label missing) {
        const Mem first = qword_ptr(reg::rax, int32_t(8 * (tally_.cell + 1)));
        if (!is_indirect_) {
            a_.mov(reg::rax, row_);
            a_.mov(reg::rax, first);
            a_.test(reg::rax, reg::rax);
            a_.jz(missing);
            return;
        }
        const Label next = a_.newLabel();
        const Label found = a_.newLabel();
        a_.imul(reg::eax, reg::edx, immediate(ProfileLink::bucket_factor));
        a_.shr(reg::eax, 32 - ProfileLink::bucket_bits);
        a_.shl(reg::eax, 3);
        a_.add(reg::rax, row_);
        a_.mov(reg::rax, first);
        a_.bind(next);
        a_.test(reg::rax, reg::rax);
        a_.jz(missing);
        a_.cmp(reg::edx, dword_ptr(reg::rax, offsetof(ProfileLink, target)));
        a_.short_().je(found);
        a_.mov(reg::rax, qword_ptr(reg::rax, offsetof(ProfileLink, next)));
        a_.jmp(next);
        a_.bind(found);
    }

    void follow_link(Label missing) {
        find_link(missing);
        a_.inc(qword_ptr(reg::rax, offsetof(ProfileLink, hits)));
        a_.mov(reg::rax, qword_ptr(reg::rax, offsetof(ProfileLink, row)));
        a_.mov(row_, reg::rax);
    }

    // The frame is written first, and counts only once the link is found.
    void call(Label unknown) {
        const Gp frame = is_indirect_ ? reg::rax : reg::rdx;
        a_.mov(frame, top_);
        a_.cmp(frame, in_profile(offsetof(ProfileState, limit)));
        a_.jae(unknown);
        a_.mov(dword_ptr(frame, offsetof(ProfileFrame, return_address)), immediate(tally_.crossing.return_address));
        a_.mov(dword_ptr(frame, offsetof(ProfileFrame, stack_pointer)), stack_pointer());
        const Mem saved_row = qword_ptr(frame, offsetof(ProfileFrame, row));
        if (is_indirect_) {
            a_.push(row_);
            a_.pop(saved_row);
        } else {
            a_.mov(reg::rax, row_);
            a_.mov(saved_row, reg::rax);
        }
        follow_link(unknown);
        a_.add(top_, sizeof(ProfileFrame));
    }

    void pop_frame(Label unexpected, bool checks_stack_pointer) {
        const Mem saved_row = qword_ptr(reg::rax, offsetof(ProfileFrame, row));
        a_.mov(reg::rax, top_);
        a_.sub(reg::rax, sizeof(ProfileFrame));
        a_.cmp(reg::edx, dword_ptr(reg::rax, offsetof(ProfileFrame, return_address)));
        a_.jne(unexpected);
        if (checks_stack_pointer) {
            a_.cmp(stack_pointer(), dword_ptr(reg::rax, offsetof(ProfileFrame, stack_pointer)));
            a_.jne(unexpected);
        }
        a_.cmp(saved_row, 0);
        a_.je(unexpected);
        a_.mov(top_, reg::rax);
        // The frame has the target too, so rdx is free for a moment.
        a_.mov(reg::rdx, row_);
        a_.inc(qword_ptr(reg::rdx, int32_t(8 * tally_.cell)));
        a_.mov(reg::rdx, saved_row);
        a_.mov(row_, reg::rdx);
        a_.mov(reg::edx, dword_ptr(reg::rax, offsetof(ProfileFrame, return_address)));
    }

    // In the order of CallStack::cross().
    void computed_jump(Label unknown) {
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
        follow_link(unlinked);
        a_.jmp(done);
        a_.bind(unlinked);
        pop_frame(unknown, false);
        a_.bind(done);
    }

    Assembler& a_;
    const Tally& tally_;
    bool is_indirect_;
    const Pin* stack_pointer_;
    Mem row_ = in_profile(offsetof(ProfileState, row));
    Mem top_ = in_profile(offsetof(ProfileState, top));
};

} // namespace

std::optional<Label> emit_tally(Assembler& a, const Runtime& runtime, const Exit& exit) {
    return exit.tally.number == 0 ? std::nullopt : TallyEmitter{a, runtime, exit}.emit();
}

void emit_uncounted(Assembler& a, const Exit& exit) {
    a.mov(in_profile(offsetof(ProfileState, uncounted), 4), exit.tally.number);
    if (exit.kind == Exit::Indirect) a.mov(in_profile(offsetof(ProfileState, target), 4), reg::edx);
}

} // namespace pzsim::jit::x86
