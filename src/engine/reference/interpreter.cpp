#include "engine/reference/interpreter.hpp"

#include "engine/reference/record_maker.hpp"
#include "ir/evaluate.hpp"

namespace pzsim {

using ir::ByteOp;
using ir::Opcode;

constexpr size_t mask_plane = 0; // its bits stand for those of the data

Interpreter::Interpreter(System& system) : system_(system), frame_(system.memory.host() - ir::frame_bytes) {
    for (uint32_t n = 0; n < ir::kept_numbers; ++n) Memory::write(frame_ + ir::place_of_number(n), 8, n);
}

template <size_t Kind>
[[gnu::flatten]] bool Interpreter::handle(Interpreter& self, uint8_t* frame, const ByteOp& op) {
    using Word = std::conditional_t<(Kind & ByteOp::wide) != 0, uint64_t, uint32_t>;
    constexpr ir::MicroOp form{Opcode(Kind / ByteOp::forms), 8 * sizeof(Word)};
    const auto input = [&](size_t n) {
        const bool is_number = n == 1 && (Kind & ByteOp::with_number) != 0;
        return is_number ? op.immediate : Memory::read(frame + op.input[n], ir::input_bits(form, n) / 8);
    };
    const auto set = [&](uint64_t value) { Memory::write(frame + op.result, ir::result_bits(form) / 8, value); };

    if constexpr (ir::is_computation(form.opcode)) {
        set(ir::evaluate_as<Word>(form.opcode, input(0), input(1), input(2)));
    } else if constexpr (form.opcode == Opcode::Write) {
        set(Kind & ByteOp::with_number ? op.immediate : Memory::read(frame + op.input[1], sizeof(Word)));
    } else if constexpr (form.opcode == Opcode::Load || form.opcode == Opcode::LoadSigned) {
        return self.load<Word, form.opcode == Opcode::LoadSigned>(op);
    } else if constexpr (form.opcode == Opcode::Store) {
        return self.store<Word>(op);
    } else if constexpr (form.opcode == Opcode::JumpIf) {
        self.effects_.jumped = input(0) != 0;
        self.effects_.target = Address(input(1));
    } else if constexpr (form.opcode == Opcode::TrapIf) {
        return input(0) == 0 || self.trap(pz_trap(op.immediate), uint32_t(input(1)));
    } else if constexpr (form.opcode == Opcode::ReadTable) {
        set(self.system_.memory.tables()[op.immediate + input(0)]);
    } else if constexpr (form.opcode == Opcode::WriteTable) {
        self.system_.memory.tables()[op.immediate + input(0)] = uint32_t(input(1));
    } else if constexpr (form.opcode == Opcode::Argument) {
        set(self.arguments_[op.immediate]);
    } else if constexpr (form.opcode == Opcode::Service) {
        set(self.system_.service(pz_service(op.immediate), std::array{input(0), input(1), input(2), input(3)}));
    } else {
        return self.handle_rare(form.opcode, sizeof(Word), op);
    }
    return true;
}

const std::array<Interpreter::Handler, ByteOp::kinds> Interpreter::handlers =
    []<size_t... Kind>(std::index_sequence<Kind...>) {
    return std::array<Handler, ByteOp::kinds>{&handle<Kind>...};
}
(std::make_index_sequence<ByteOp::kinds>{});

Effects Interpreter::run_aside(ir::Ops program, std::array<uint32_t, 2> arguments) {
    const ir::Bytecode& code = compile(program);
    const std::span temporaries{frame_ + compiler_.lowest_place(), frame_ + ir::frame_bytes - ir::state_bytes};
    const std::vector<uint8_t> kept{temporaries.begin(), temporaries.end()};
    run(code, arguments);
    std::ranges::copy(kept, temporaries.begin());
    return effects_;
}

template <class Word, bool IsSigned>
bool Interpreter::load(const ByteOp& op) {
    const Address address = effects_.accessed = Address(Memory::read(frame_ + op.input[0], 4) + op.immediate);
    if (record != nullptr || !system_.is_plain_load(AddressRange::at(address, op.bytes)))
        return load_slowly<Word, IsSigned>(op, address);
    return set_loaded<Word, IsSigned>(op, system_.memory.read_guest(frame_ + ir::frame_bytes + address, op.bytes));
}

template <class Word, bool IsSigned>
[[gnu::noinline]] bool Interpreter::load_slowly(const ByteOp& op, Address address) {
    const std::optional<uint64_t> loaded = system_.load(address, op.bytes);
    if (!loaded) return trap(op.input.back() != 0 ? PZ_TRAP_STORE_FAULT : PZ_TRAP_LOAD_FAULT, address);
    if (record != nullptr) note_access(*record, system_.memory, address, op.bytes, *loaded, false);
    return set_loaded<Word, IsSigned>(op, *loaded);
}

template <class Word, bool IsSigned>
bool Interpreter::set_loaded(const ByteOp& op, uint64_t value) {
    const unsigned unused = 32 - 8U * op.bytes;
    Memory::write(frame_ + op.result, sizeof(Word), IsSigned ? uint32_t(int32_t(value << unused) >> unused) : value);
    return true;
}

template <class Word>
bool Interpreter::store(const ByteOp& op) {
    const Address address = effects_.accessed = Address(Memory::read(frame_ + op.input[0], 4) + op.immediate);
    const uint64_t value = Memory::read(frame_ + op.input[1], sizeof(Word));
    if (record != nullptr || !system_.is_plain_store(AddressRange::at(address, op.bytes)))
        return store_slowly(address, op.bytes, value);
    system_.memory.write_guest(frame_ + ir::frame_bytes + address, op.bytes, value);
    return true;
}

[[gnu::noinline]] bool Interpreter::store_slowly(Address address, unsigned bytes, uint64_t value) {
    if (!system_.store(address, bytes, value)) return trap(PZ_TRAP_STORE_FAULT, address);
    if (record != nullptr) note_access(*record, system_.memory, address, bytes, value, true);
    return true;
}

[[gnu::noinline]] bool Interpreter::handle_rare(Opcode opcode, unsigned bytes, const ByteOp& op) {
    const auto word = [&](size_t n) { return uint32_t(Memory::read(frame_ + op.input[n], 4)); };
    const auto input = [&](size_t n) { return Memory::read(frame_ + op.input[n], bytes); };
    const auto set = [&](uint64_t value) { Memory::write(frame_ + op.result, bytes, value); };
    const Memory& memory = system_.memory;
    const auto accessed = [&] { return AddressRange::at(Address(word(0) + op.immediate), op.bytes); };
    switch (opcode) {
    case Opcode::LoadShadow: set(load_shadow(op.input.back(), accessed())); break;
    case Opcode::StoreShadow: store_shadow(op.input.back(), accessed(), input(1)); break;
    case Opcode::Notice:
        if (word(0) != 0) system_.on_notice(uint8_t(op.immediate), word(1), word(2));
        break;
    case Opcode::Count: memory.shadow()->counters()[op.immediate] += word(0) != 0 ? 1 : 0; break;
    case Opcode::CallInput: call_inputs_[op.immediate] = input(0); break;
    case Opcode::Call:
        call_outputs_ = {};
        std::bit_cast<pz_callback>(uintptr_t(Memory::read(frame_ + op.input[0], 8)))(call_inputs_.data(),
                                                                                     call_outputs_.data());
        break;
    case Opcode::CallOutput: set(call_outputs_[op.immediate]); break;
    default: break;
    }
    return true;
}

uint64_t Interpreter::load_shadow(size_t plane, AddressRange range) {
    const auto bytes = unsigned(range.size());
    if (const Bus::Slot* device = system_.bus.find(range))
        return device_shadows_[device->range.begin][plane] * (0x0101'0101'0101'0101U >> (64 - 8 * bytes));
    return system_.memory.read_guest(system_.memory.shadow()->plane(plane) + range.begin, bytes);
}

void Interpreter::store_shadow(size_t plane, AddressRange range, uint64_t value) {
    if (system_.is_ram(range))
        return system_.memory.write_guest(system_.memory.shadow()->plane(plane) + range.begin, unsigned(range.size()),
                                          value);
    const Bus::Slot* device = system_.bus.find(range);
    if (device == nullptr) return;
    uint8_t& shadow = device_shadows_[device->range.begin][plane];
    for (size_t byte = 0; byte < range.size(); ++byte) shadow |= uint8_t(value >> 8 * byte);
    if (plane == mask_plane && shadow != 0) shadow = UINT8_MAX;
}

bool Interpreter::trap(pz_trap kind, uint32_t detail) {
    effects_.trap = Trap{kind, detail};
    return false;
}

} // namespace pzsim
