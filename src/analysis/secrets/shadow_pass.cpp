#include "analysis/secrets/shadow_pass.hpp"

#include "analysis/secrets/mask_rules.hpp"

#include <algorithm>
#include <utility>

namespace pzsim::secrets {
namespace {

struct Shadow {
    ValueId mask, label;
};

// Translated code backs out at a Notice, so the order is: the instruction's computations and loads, the shadows, the
// notices, and only then all that can't be undone.
class ShadowPass {
public:
    ShadowPass(ir::Program& program, const Tracking& tracking, const Site& site)
        : program_(program), original_(program), tracking_(tracking), site_(site), w_(program) {
        leaks_.fill(nothing());
    }

    void run() {
        for (size_t n = 0; n < original_.size(); ++n) shadows_.push_back(shadow_of(original_[n], ValueId(n)));
        for (size_t kind = 0; kind < leak_kinds.size(); ++kind) {
            const auto [condition, label] = leaks_[kind];
            if (w_.is_zero(condition)) continue;
            if (const auto counter = site_.counters[kind]) {
                writes_.push_back({Opcode::Count, 32, 0, 1, {condition}, *counter});
            } else {
                notice(uint8_t(kind), condition, label);
            }
        }
        flush_stores();
        program_.insert(program_.end(), writes_.begin(), writes_.end());
    }

private:
    Shadow nothing() const { return {w_.zero(), w_.zero()}; }

    Shadow shadow_of(const MicroOp& op, ValueId position) {
        switch (op.opcode) {
        case Opcode::Read: return read(op);
        case Opcode::Write: write(op, position); break;
        case Opcode::Load:
        case Opcode::LoadSigned: return load(op);
        case Opcode::Store: store(op, position); break;
        case Opcode::JumpIf: leak(LeakKind::Branch, shadows_[op.input[1]]); [[fallthrough]];
        case Opcode::TrapIf: leak(LeakKind::Branch, shadows_[op.input[0]]); break;
        case Opcode::CallInput: merge(call_inputs_, shadows_[op.input[0]], 64); break;
        case Opcode::Call: call_outputs_ = all_or_nothing(std::exchange(call_inputs_, nothing())); break;
        case Opcode::CallOutput: return call_outputs_;
        default:
            if (ir::is_computation(op.opcode)) return compute(op);
        }
        return nothing();
    }

    // A callback can't be looked into, so any secret bit may reach every bit.
    Shadow all_or_nothing(Shadow cause) { return {w_.negative(64, w_.any(32, cause.mask)), cause.label}; }

    void leak(LeakKind kind, Shadow cause, uint8_t bits = 32) { merge(leaks_[size_t(kind)], cause, bits); }

    void merge(Shadow& all, Shadow cause, uint8_t bits) {
        all = {w_.either(32, all.mask, bits == 32 ? cause.mask : w_.any(64, cause.mask)),
               w_.either(32, all.label, cause.label)};
    }

    void notice(uint8_t code, ValueId condition, ValueId label) {
        w_.add({Opcode::Notice, 32, 0, 3, {condition, label, w_.zero()}, code});
    }

    Shadow read(const MicroOp& op) {
        const Shadow shadow{
            w_.add({.opcode = Opcode::Read, .bits = op.bits, .immediate = op.immediate - mask_distance}),
            tracking_.has_labels ? w_.add({.opcode = Opcode::Read, .immediate = op.immediate - label_distance})
                                 : w_.zero()};
        if (site_.time_depends_on_data) leak(LeakKind::Latency, shadow, op.bits);
        return shadow;
    }

    void write(const MicroOp& op, ValueId position) {
        const Shadow shadow = shadows_[op.input[0]];
        writes_.push_back(std::exchange(program_[position], ir::constant(0)));
        writes_.push_back({Opcode::Write, op.bits, 0, 1, {shadow.mask}, op.immediate - mask_distance});
        if (tracking_.has_labels)
            writes_.push_back({Opcode::Write, 32, 0, 1, {shadow.label}, op.immediate - label_distance});

        if (op.immediate != tracking_.stack_pointer_offset || !tracking_.has_zone_secrets) return;
        // An empty stack's pointer is at the very end.
        const uint64_t places = tracking_.scratchpad.size() + 1;
        const ValueId was_inside =
            in_scratchpad(w_.add({.opcode = Opcode::Read, .immediate = op.immediate}), 0, places);
        notice(StackLeavesZone, w_.binary(Opcode::LessUnsigned, 32, in_scratchpad(op.input[0], 0, places), was_inside),
               w_.zero());
    }

    bool are_same(ValueId a, ValueId b) const {
        return a == b || (original_[a].opcode == Opcode::Read && original_[a] == original_[b]);
    }

    Shadow compute(const MicroOp& op) {
        // The usual ways to clear a register.
        if ((op.opcode == Opcode::Xor || op.opcode == Opcode::Subtract) && are_same(op.input[0], op.input[1]))
            return nothing();
        std::array<Shadow, 3> in{nothing(), nothing(), nothing()};
        for (size_t n = 0; n < op.input_count; ++n) in[n] = shadows_[op.input[n]];

        const ValueId label = op.opcode == Opcode::Select ? w_.select(32, op.input[2], in[0].label, in[1].label)
                                                          : w_.either(32, in[0].label, in[1].label);
        const Shadow result{mask_of(w_, op, {in[0].mask, in[1].mask, in[2].mask}), w_.either(32, label, in[2].label)};
        if (ir::is_division(op.opcode)) leak(LeakKind::Latency, result);
        return result;
    }

    // Whether base + offset is one of the first `places` addresses of the scratchpad.
    ValueId in_scratchpad(ValueId base, uint32_t offset, uint64_t places) {
        if (tracking_.scratchpad.size() == 0) return w_.zero();
        const ValueId distance =
            w_.binary(Opcode::Add, 32, base, w_.constant(uint32_t(offset - tracking_.scratchpad.begin)));
        return w_.binary(Opcode::LessUnsigned, 32, distance, w_.constant(uint32_t(places)));
    }

    ValueId unless_in_scratchpad(const MicroOp& access, ValueId condition) {
        const uint64_t places = std::max<uint64_t>(tracking_.scratchpad.size() + 1, access.bytes) - access.bytes;
        return w_.select(32, in_scratchpad(access.input[0], uint32_t(access.offset()), places), w_.zero(), condition);
    }

    // Where the address is secret, so is all that is moved.
    Shadow through_address(const MicroOp& access, Shadow data) {
        const Shadow address = shadows_[access.input[0]];
        // Translated code backs out here, and so can leave out all that follows from a secret address.
        if (!site_.has_had_secret_address) notice(SecretAddress, address.mask, w_.zero());
        leak(LeakKind::Address, {unless_in_scratchpad(access, address.mask), address.label});
        if (tracking_.time_depends_on_alignment && access.bytes > 1) {
            // Outside the scratchpad, the finding above says it all.
            const ValueId low_bits = w_.both(32, address.mask, w_.constant(3));
            leak(LeakKind::Latency,
                 {w_.binary(Opcode::Xor, 32, low_bits, unless_in_scratchpad(access, low_bits)), address.label});
        }
        const ValueId all =
            w_.constant(UINT64_MAX >> (64 - (access.opcode == Opcode::Load ? 8 * access.bytes : access.bits)));
        return {w_.select(access.bits, w_.any(32, address.mask), all, data.mask),
                w_.either(32, data.label, address.label)};
    }

    static MicroOp on_plane(MicroOp access, Opcode opcode, Plane plane) {
        access.opcode = opcode;
        access.immediate = uint32_t(access.offset()) | uint64_t{plane} << 32;
        return access;
    }

    ValueId load_plane(MicroOp access, Plane plane) {
        access.input_count = 1;
        return w_.add(on_plane(access, Opcode::LoadShadow, plane));
    }

    Shadow load(const MicroOp& op) {
        flush_stores();
        Shadow data{load_plane(op, Mask), tracking_.has_labels ? load_plane(op, Label) : w_.zero()};
        if (tracking_.awaits_first_read) notice(SecretRead, w_.any(op.bits, data.mask), w_.zero());
        if (op.opcode == Opcode::LoadSigned) {
            const ValueId unused = w_.constant(32U - 8U * op.bytes);
            data.mask =
                w_.binary(Opcode::ShiftRightSigned, 32, w_.binary(Opcode::ShiftLeft, 32, data.mask, unused), unused);
        }
        if (op.bits == 64) data.label = w_.add({Opcode::Truncate, 32, 0, 1, {spread(data.label, 64, 32)}});
        return through_address(op, data);
    }

    // ORs the value with itself, rotated.
    ValueId spread(ValueId label, uint8_t bits, unsigned count) {
        return w_.either(bits, label, w_.binary(Opcode::RotateRight, bits, label, w_.constant(count)));
    }

    void store(const MicroOp& op, ValueId position) {
        const auto has_later_effect = [](const MicroOp& later) {
            return ir::has_effect(later.opcode) && later.opcode != Opcode::Store && later.opcode != Opcode::Write;
        };
        if (std::none_of(original_.begin() + position, original_.end(), has_later_effect))
            stores_.push_back(std::exchange(program_[position], ir::constant(0)));

        const uint8_t bits = op.bits;
        Shadow data = shadows_[op.input[1]];
        if (op.bytes < 4) data.mask = w_.both(32, data.mask, w_.constant((1U << 8 * op.bytes) - 1));
        data = through_address(op, data);
        if (tracking_.has_declassified)
            data.mask = w_.both(bits, data.mask, w_.inverse(bits, load_plane(op, Declassified)));
        if (tracking_.has_zone_secrets) {
            const ValueId from_zone = w_.both(32, data.label, w_.constant(zone_labels * in_every_byte));
            leak(LeakKind::Escape,
                 {unless_in_scratchpad(op, w_.select(32, w_.any(bits, data.mask), from_zone, w_.zero())), from_zone});
        }

        const auto store_plane = [&](Plane plane, Plane sticky, ValueId value) {
            MicroOp shadow = on_plane(op, Opcode::StoreShadow, plane);
            shadow.input[1] = tracking_.has_sticky ? w_.either(bits, value, load_plane(op, sticky)) : value;
            stores_.push_back(shadow);
        };
        store_plane(Mask, StickyMask, data.mask);
        if (!tracking_.has_labels) return;
        const ValueId in_each_byte = spread(spread(data.label, 32, 16), 32, 8);
        store_plane(Label, StickyLabel, bits == 64 ? spread(in_each_byte, 64, 32) : in_each_byte);
    }

    void flush_stores() {
        program_.insert(program_.end(), stores_.begin(), stores_.end());
        stores_.clear();
    }

    ir::Program& program_;
    const ir::Program original_;
    const Tracking& tracking_;
    const Site& site_;
    Writer w_;
    Shadow call_inputs_ = nothing(), call_outputs_ = nothing();
    std::vector<Shadow> shadows_;
    std::array<Shadow, leak_kinds.size()> leaks_{}; // a leak's mask is not 0 if it happens
    ir::Program stores_, writes_;
};

} // namespace

void add_shadows(ir::Program& program, const Tracking& tracking, const Site& site) {
    ShadowPass{program, tracking, site}.run();
}

} // namespace pzsim::secrets
