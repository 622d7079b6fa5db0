#include "engine/jit/x86/register_allocator.hpp"

#include "engine/jit/x86/context.hpp"

namespace pzsim::jit::x86 {

void Transfer::emit(Assembler& a) const {
    for (const auto& [target, source] : stores) a.store(target, source);

    auto moves = loads;
    const auto reads = [](const Operand& source, const Gp& host) { return source.isReg() && source.id() == host.id(); };
    while (!moves.empty()) {
        const auto ready = std::ranges::find_if(moves, [&](const auto& move) {
            return std::ranges::none_of(moves, [&](const auto& other) { return reads(other.second, move.first); });
        });
        if (ready != moves.end()) {
            a.load(ready->first, ready->second);
            moves.erase(ready);
            continue;
        }
        // Only cycles are left. The scratch register opens one.
        const Gp blocked = moves.front().first;
        a.load(scratch, blocked);
        for (auto& move : moves)
            if (reads(move.second, blocked)) move.second = scratch;
    }
}

Transfer transfer_between(const Convention& from, const Convention& to) {
    Transfer transfer;
    for (const Pin& pin : from.pins) transfer.stores.emplace_back(in_state(pin.slot), allocatable[pin.host]);
    for (const Pin& pin : to.pins) {
        const Pin* held = from.find(pin.slot);
        transfer.loads.emplace_back(allocatable[pin.host],
                                    held != nullptr ? Operand{allocatable[held->host]} : in_state(pin.slot));
    }
    std::erase_if(transfer.loads, [](const auto& load) { return load.first == load.second; });
    return transfer;
}

RegisterAllocator::RegisterAllocator(Assembler& assembler, const LoweredBlock& block, const Convention& convention)
    : a_(assembler), block_(block), values_(block.ops.size()) {
    owners_.fill(nobody);
    for (size_t n = 0; n < block.ops.size(); ++n) {
        const MicroOp& op = block.ops[n];
        if (op.opcode != Opcode::Read) {
            if (block.plans[n].hint != none) wanted_at_[block.plans[n].hint].push_back(ValueId(n));
            continue;
        }
        const Pin* pin = convention.find(Slot::of(op));
        const bool is_dirty = pin != nullptr && pin->is_dirty;
        contents_.push_back({Slot::of(op), ValueId(n), is_dirty});
        if (pin != nullptr) assign(ValueId(n), pin->host);
        if (!is_dirty) values_[n].home = in_state(Slot::of(op));
    }
}

bool RegisterAllocator::is_needed_after(ValueId value, size_t position) const {
    return std::max(block_.plans[value].last_use, block_.plans[value].last_exit) > position;
}

size_t RegisterAllocator::next_use(ValueId value) const {
    const std::vector<ValueId>& uses = block_.plans[value].uses;
    const auto next = std::ranges::lower_bound(uses, position_);
    return next == uses.end() ? block_.length : *next;
}

void RegisterAllocator::begin_op(size_t position) {
    position_ = position;
    locked_ = 0;
    for (size_t host = 0; host < owners_.size() && position > 0; ++host)
        if (owners_[host] != nobody && !is_needed_after(owners_[host], position - 1)) release(uint8_t(host));
}

void RegisterAllocator::assign(ValueId value, uint8_t host) {
    release(host);
    owners_[host] = value;
    values_[value].host = int8_t(host);
}

void RegisterAllocator::release(uint8_t host) {
    if (owners_[host] != nobody) values_[std::exchange(owners_[host], nobody)].host = none;
}

std::optional<uint8_t> RegisterAllocator::free_register(ValueId value, bool may_reuse_inputs) const {
    const ValuePlan& plan = block_.plans[value];
    std::optional<uint8_t> best;
    size_t best_score = 0;
    for (size_t host = 0; host < owners_.size(); ++host) {
        const ValueId owner = owners_[host];
        const bool is_locked = (locked_ >> host & 1) != 0;
        const bool is_reusable = owner != nobody && may_reuse_inputs && !is_needed_after(owner, position_);
        if (!is_reusable && (owner != nobody || is_locked)) continue;
        if (int(host) == plan.hint) return uint8_t(host);

        // First a register that no other result wants meanwhile, and then one that saves a move.
        const auto wanted = std::ranges::upper_bound(wanted_at_[host], position_);
        const bool is_in_the_way = wanted != wanted_at_[host].end() && is_needed_after(value, *wanted);
        const size_t score = is_in_the_way ? *wanted : 2 * block_.length + (is_reusable ? 1 : 0);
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
        const auto content =
            std::ranges::find_if(contents_, [&](const Content& c) { return c.value == value && c.is_dirty; });
        if (content != contents_.end() && block_.plans[value].last_exit >= block_.plans[value].last_use) {
            clean(*content);
        } else {
            values_[value].home = spill_place(spills_++);
            a_.store(*values_[value].home, allocatable[victim]);
        }
    }
    release(victim);
    return victim;
}

void RegisterAllocator::clean(Content& content) {
    a_.store(in_state(content.slot), location(content.value));
    content.is_dirty = false;
    if (!values_[content.value].home) values_[content.value].home = in_state(content.slot);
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
    auto content = std::ranges::find(contents_, slot, &Content::slot);
    if (content == contents_.end()) {
        content = contents_.insert(content, {slot, value, true});
    } else if (const ValueId old = content->value; old != value) {
        // The slot's memory may be overwritten from here on, so it can't be the old value's home.
        if (values_[old].home == in_state(slot)) {
            if (is_needed_after(old, position_) && block_.ops[old].opcode != Opcode::Constant) in_register(old);
            values_[old].home.reset();
        }
        *content = {slot, value, true};
    }
    if (store_at_once && content->is_dirty) clean(*content);
}

Transfer RegisterAllocator::transfer_to(const Convention& target) const {
    Transfer transfer;
    for (const Content& content : contents_) {
        const Pin* pin = target.find(content.slot);
        if (content.is_dirty && (pin == nullptr || !pin->is_dirty))
            transfer.stores.emplace_back(in_state(content.slot), location(content.value));
    }
    for (const Pin& pin : target.pins) {
        const auto content = std::ranges::find(contents_, pin.slot, &Content::slot);
        const bool is_held = content != contents_.end() && (content->is_dirty || values_[content->value].host != none);
        const Operand from = is_held ? location(content->value) : in_state(pin.slot);
        if (from != allocatable[pin.host]) transfer.loads.emplace_back(allocatable[pin.host], from);
    }
    return transfer;
}

} // namespace pzsim::jit::x86
