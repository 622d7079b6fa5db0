#include "engine/jit/x86/runtime.hpp"

namespace pzsim::jit::x86 {
namespace {

constexpr std::array<Gp, 6> callee_saved{reg::rbx, reg::rbp, reg::r12, reg::r13, reg::r14, reg::r15};

Code emit_range_check(Assembler& a, size_t windows_offset) {
    using asmjit::x86::qword_ptr;
    const Code start = a.here();
    const Label next = a.newLabel();
    const Label done = a.newLabel();
    const Mem begin = qword_ptr(reg::rcx, offsetof(AddressRange, begin));
    const Mem end = qword_ptr(reg::rcx, offsetof(AddressRange, end));
    a.push(reg::rcx);
    a.lea(reg::rcx, in_context(windows_offset - sizeof(AddressRange), 0));
    // Finds the first window that ends after the address.
    a.bind(next);
    a.add(reg::rcx, sizeof(AddressRange));
    a.cmp(end, 1);
    a.short_().jc(done);
    a.cmp(reg::rax, end);
    a.jae(next);
    a.cmp(reg::rax, begin);
    a.short_().jc(done);
    a.add(reg::rax, in_context(offsetof(Context, span), 8));
    a.cmp(end, reg::rax);
    a.bind(done);
    a.pop(reg::rcx);
    a.ret();
    return start;
}

Mem stall_place(uint32_t vector) {
    return in_context(offsetof(Context, stalls) + 16 * size_t{vector}, 16);
}

Code emit_call_out(Assembler& a) {
    // With the return address and those that `enter` has saved, they leave the stack aligned.
    constexpr std::array<Gp, 8> caller_saved{reg::rcx, reg::rdx, reg::rsi, reg::rdi,
                                             reg::r8,  reg::r9,  reg::r10, reg::r11};
    const Code start = a.here();
    for (const Gp& host : caller_saved) a.push(host);
    for (uint32_t n = 0; n < stall_vectors; ++n) a.movdqa(stall_place(n), asmjit::x86::xmm(n));
    a.mov(reg::rdi, in_context(offsetof(Context, caller), 8));
    a.mov(reg::rsi, scratch);
    a.mov(reg::rdx, budget);
    a.call(in_context(offsetof(Context, call_out), 8));
    for (uint32_t n = 0; n < stall_vectors; ++n) a.movdqa(asmjit::x86::xmm(n), stall_place(n));
    for (auto host = caller_saved.rbegin(); host != caller_saved.rend(); ++host) a.pop(*host);
    a.ret();
    return start;
}

} // namespace

Routines Routines::emit(Assembler& a, const Convention& standard) {
    Routines routines{};
    const Mem saved_budget = in_context(offsetof(Context, budget), 8);

    routines.enter = a.here();
    for (const Gp& host : callee_saved) a.push(host);
    a.mov(memory_base, reg::rdi);
    a.mov(scratch, reg::rsi);
    a.mov(budget, saved_budget);
    for (uint32_t n = 0; n < stall_vectors; ++n) a.pxor(asmjit::x86::xmm(n), asmjit::x86::xmm(n));
    for (const Pin& pin : standard.pins) a.load(allocatable[pin.host], in_state(pin.slot));
    a.jmp(scratch);

    routines.miss = a.here();
    a.mov(in_context(offsetof(Context, jump_target), 4), reg::edx);
    a.mov(in_context(offsetof(Context, jump_index), 4), reg::eax);
    a.mov(reg::eax, missed_target);

    routines.leave = a.here();
    for (const Pin& pin : standard.pins) a.store(in_state(pin.slot), allocatable[pin.host]);
    for (uint32_t n = 0; n < stall_vectors; ++n) a.movdqa(stall_place(n), asmjit::x86::xmm(n));
    a.mov(saved_budget, budget);
    for (auto host = callee_saved.rbegin(); host != callee_saved.rend(); ++host) a.pop(*host);
    a.ret();

    routines.check_read = emit_range_check(a, offsetof(Context, readable));
    routines.check_write = emit_range_check(a, offsetof(Context, writable));
    routines.call_out = emit_call_out(a);
    return routines;
}

// The context outlives this, and must not lead to code that is gone.
Runtime::~Runtime() {
    for (const size_t index : used_targets_) context.targets[index] = {};
}

uint32_t Runtime::add_departure(const Departure& departure, const Cost& cost) {
    for (size_t n = 0; n < stall_vectors; ++n) used_vectors |= (has_any(lanes_of(cost, n)) ? 1U : 0U) << n;
    departures.emplace_back(departure, cost);
    return uint32_t(departures.size() - 1);
}

Runtime::Link& Runtime::link_to(Point point, bool is_checked) {
    const uint64_t key = uint64_t{point.state} << 33 | uint64_t{is_checked} << 32 | point.pc;
    const auto [entry, is_new] = links_.try_emplace(key, Link{links_.size()});
    if (is_new) context.links.at(entry->second.index) = routines.leave;
    return entry->second;
}

uint32_t Runtime::jump_class(StateId state) {
    const auto number = uint32_t(std::ranges::find(jump_states, state) - jump_states.begin());
    if (number == jump_states.size()) {
        jump_states.push_back(state);
        add_target({0, state}, routines.miss); // an unused entry would match address 0
    }
    return number;
}

void Runtime::add_target(Point point, Code code) {
    const size_t index = (point.pc / 2 ^ jump_class(point.state)) % Context::target_count;
    if (context.targets[index].code == nullptr) used_targets_.push_back(index);
    context.targets[index] = {point.pc, code};
}

} // namespace pzsim::jit::x86
