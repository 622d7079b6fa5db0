#include "engine/jit/x86/register_allocator.hpp"

#include "engine/jit/x86/context.hpp"

namespace pzsim::jit::x86 {

void Transfer::emit(Assembler& a) const {
    for (const auto& [slot, source] : stores) a.store(in_state(slot), source);
    if (loads.empty()) return;

    std::array<Load, allocatable.size()> room;
    std::span moves{room.begin(), std::ranges::copy(loads, room.begin()).out};
    const auto reads = [](const Operand& source, const Gp& host) { return source.isReg() && source.id() == host.id(); };
    while (!moves.empty()) {
        const auto ready = std::ranges::find_if(moves, [&](const Load& move) {
            return std::ranges::none_of(moves, [&](const Load& other) { return reads(other.source, move.target); });
        });
        if (ready != moves.end()) {
            a.load(ready->target, ready->source);
            *ready = moves.front();
            moves = moves.subspan(1);
            continue;
        }
        // Only cycles are left. The scratch register opens one.
        const Gp blocked = moves.front().target;
        a.load(scratch, blocked);
        for (Load& move : moves)
            if (reads(move.source, blocked)) move.source = scratch;
    }
}

void emit_transfer(Assembler& a, const Convention& from, const Convention& to) {
    if (&from == &to) return;
    std::vector<Transfer::Store> stores;
    std::vector<Transfer::Load> loads;
    for (const Pin& pin : from.pins)
        if (const Pin* kept = to.find(pin.slot); kept == nullptr || !kept->is_dirty)
            stores.push_back({pin.slot, allocatable[pin.host]});
    for (const Pin& pin : to.pins) {
        const Pin* held = from.find(pin.slot);
        if (held == nullptr) loads.push_back({allocatable[pin.host], in_state(pin.slot)});
        if (held != nullptr && held->host != pin.host)
            loads.push_back({allocatable[pin.host], allocatable[held->host]});
    }
    Transfer{stores, loads}.emit(a);
}

void RegisterAllocator::begin(const Convention& convention) {
    position_ = spills_ = 0;
    values_.assign(block_.ops.size(), {});
    contents_.clear();
    owners_.fill(nobody);
    needed_until_.fill(nobody);
    for (std::vector<ValueId>& wanted : wanted_at_) wanted.clear();
    for (size_t n = 0; n < block_.ops.size(); ++n) {
        const MicroOp& op = block_.ops[n];
        values_[n].link = block_.plans[n].first_link;
        if (op.opcode == Opcode::Read) {
            contents_.add(Slot::of(op), {ValueId(n), false});
            values_[n].home = in_state(Slot::of(op));
        } else if (op.opcode == Opcode::MultiplyHigh || ir::is_division(op.opcode)) {
            wanted_at_[rdx_index].push_back(ValueId(n));
        }
        if (op.opcode != Opcode::Read && block_.plans[n].hint != none) {
            wanted_at_[block_.plans[n].hint].push_back(ValueId(n));
        }
    }
    for (const Pin& pin : convention.pins) {
        Content& content = *contents_.find(pin.slot);
        content.is_dirty = pin.is_dirty;
        assign(content.value, pin.host);
        if (pin.is_dirty) values_[content.value].home.reset();
    }
}

bool RegisterAllocator::is_needed_after(ValueId value, size_t position) const {
    return std::max(block_.plans[value].last_use, block_.plans[value].last_exit) > position;
}

size_t RegisterAllocator::next_use(ValueId value) {
    uint16_t& link = values_[value].link;
    while (link != 0 && block_.uses[link].position < position_) link = block_.uses[link].next;
    if (link != 0) return block_.uses[link].position;
    return block_.plans[value].last_exit + size_t{1} == block_.length ? block_.length - 1 : block_.length;
}

void RegisterAllocator::begin_op(size_t position) {
    position_ = position;
    locked_ = 0;
#pragma GCC unroll 16
    for (size_t host = 0; host < owners_.size(); ++host)
        if (needed_until_[host] < position) release(uint8_t(host));
}

void RegisterAllocator::assign(ValueId value, uint8_t host) {
    release(host);
    owners_[host] = value;
    needed_until_[host] = std::max(block_.plans[value].last_use, block_.plans[value].last_exit);
    values_[value].host = int8_t(host);
}

void RegisterAllocator::release(uint8_t host) {
    if (owners_[host] != nobody) values_[std::exchange(owners_[host], nobody)].host = none;
    needed_until_[host] = nobody;
}

std::optional<uint8_t> RegisterAllocator::free_register(ValueId value, bool may_reuse_inputs) const {
    const ValuePlan& plan = block_.plans[value];
    const auto is_reusable = [&](size_t host) { return may_reuse_inputs && needed_until_[host] <= position_; };
    const auto is_free = [&](size_t host) {
        return is_reusable(host) || (owners_[host] == nobody && (locked_ >> host & 1) == 0);
    };
    if (plan.hint != none && is_free(size_t(plan.hint))) return uint8_t(plan.hint);

    std::optional<uint8_t> best;
    size_t best_score = 0;
    for (size_t host = 0; host < owners_.size(); ++host) {
        if (!is_free(host)) continue;
        // First a register that no other result wants meanwhile, and then one that saves a move.
        const auto wanted = std::ranges::upper_bound(wanted_at_[host], position_);
        const bool is_in_the_way =
            wanted != wanted_at_[host].end() && is_needed_after(value, *wanted - (host == rdx_index ? 1 : 0));
        const size_t score = is_in_the_way ? *wanted : 2 * block_.length + (is_reusable(host) ? 1 : 0);
        if (!best || score > best_score) {
            best = uint8_t(host);
            best_score = score;
        }
    }
    return best;
}

uint8_t RegisterAllocator::allocate(ValueId value, bool may_reuse_inputs) {
    const std::optional<uint8_t> found = free_register(value, may_reuse_inputs);
    const uint8_t host = found ? *found : evict();
    locked_ |= 1U << host;
    return host;
}

uint8_t RegisterAllocator::evict() {
    const auto is_saved = [&](ValueId value) {
        return values_[value].home || block_.ops[value].opcode == Opcode::Constant;
    };
    uint8_t victim = 0;
    size_t farthest = 0;
    for (size_t host = 0; host < owners_.size(); ++host) {
        if ((locked_ >> host & 1) != 0) continue;
        // A value that needs no store may go somewhat earlier.
        const size_t distance = (next_use(owners_[host]) - position_ + 1) * (is_saved(owners_[host]) ? 2 : 1);
        if (distance > farthest) {
            victim = uint8_t(host);
            farthest = distance;
        }
    }
    const ValueId value = owners_[victim];
    if (!is_saved(value)) {
        const auto contents = contents_.entries();
        const auto held = std::ranges::find_if(
            contents, [&](const auto& entry) { return entry.value.value == value && entry.value.is_dirty; });
        if (held != contents.end() && block_.plans[value].last_exit >= block_.plans[value].last_use) {
            clean(held->slot, held->value);
        } else {
            values_[value].home = spill_place(spills_++);
            a_.store(*values_[value].home, allocatable[victim]);
        }
    }
    release(victim);
    return victim;
}

void RegisterAllocator::clean(Slot slot, Content& content) {
    a_.store(in_state(slot), location(content.value));
    content.is_dirty = false;
    if (!values_[content.value].home) values_[content.value].home = in_state(slot);
}

Operand RegisterAllocator::location(ValueId value) const {
    if (block_.ops[value].opcode == Opcode::Constant) return Imm{block_.ops[value].immediate};
    if (values_[value].host != none) return allocatable[values_[value].host];
    return values_[value].home.value();
}

Operand RegisterAllocator::source(ValueId value) {
    const bool is_used_again = block_.plans[value].last_use > position_;
    const Operand where = location(value);
    return where.isReg() || (where.isMem() && is_used_again && free_register(value, false)) ? in_register(value)
                                                                                            : where;
}

Gp RegisterAllocator::in_register(ValueId value, unsigned bits) {
    if (values_[value].host == none) {
        const uint8_t host = allocate(value, false);
        a_.load(allocatable[host], location(value));
        assign(value, host);
    }
    locked_ |= 1U << values_[value].host;
    return sized(allocatable[values_[value].host], bits);
}

Operand RegisterAllocator::operand(ValueId value, unsigned bits) {
    Operand where = source(value);
    if (where.isImm() && fits_immediate(block_.ops[value].immediate, bits))
        return bits == 32 ? immediate(block_.ops[value].immediate) : where;
    if (!where.isMem() || 8 * where.size() < bits) return in_register(value, bits);
    where.as<Mem>().setSize(bits / 8);
    return where;
}

Gp RegisterAllocator::define(unsigned bits) {
    const uint8_t host = allocate(ValueId(position_), true);
    assign(ValueId(position_), host);
    return sized(allocatable[host], bits);
}

void RegisterAllocator::claim_rdx() {
    locked_ |= 1U << rdx_index;
    if (const ValueId value = owners_[rdx_index]; value != nobody) {
        const uint8_t host = allocate(value, false);
        a_.load(allocatable[host], reg::rdx);
        release(rdx_index);
        assign(value, host);
    }
}

void RegisterAllocator::write(Slot slot, ValueId value, bool store_at_once) {
    Content& content = contents_.add(slot, {value, true}).first;
    if (const ValueId old = content.value; old != value) {
        // The slot's memory may be overwritten from here on, so it can't be the old value's home.
        if (values_[old].home == in_state(slot)) {
            if (is_needed_after(old, position_) && block_.ops[old].opcode != Opcode::Constant) in_register(old);
            values_[old].home.reset();
        }
        content = {value, true};
    }
    if (store_at_once && content.is_dirty) clean(slot, content);
}

Transfer RegisterAllocator::transfer_to(const Convention& target, const std::optional<Operand>& in_rdx) {
    stores_.clear();
    loads_.clear();
    for (const Pin& pin : target.pins) {
        Content* const content = contents_.find(pin.slot);
        if (content != nullptr) content->stays = pin.is_dirty;
        const int host = content == nullptr ? none : values_[content->value].host;
        if (host == pin.host) continue;
        const bool is_held = host != none || (content != nullptr && content->is_dirty);
        loads_.push_back({allocatable[pin.host], is_held ? location(content->value) : in_state(pin.slot)});
    }
    if (in_rdx && *in_rdx != reg::rdx) loads_.push_back({reg::rdx, *in_rdx});
    for (auto& [slot, content] : contents_.entries())
        if (!std::exchange(content.stays, false) && content.is_dirty)
            stores_.push_back({slot, location(content.value)});
    return {transfers_.copy<Transfer::Store>(stores_), transfers_.copy<Transfer::Load>(loads_)};
}

} // namespace pzsim::jit::x86
