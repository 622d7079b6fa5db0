// Runs micro-ops on a machine, one at a time.
#pragma once

#include "ir/bytecode.hpp"
#include "machine/system.hpp"

namespace pzsim {

struct Effects {
    std::optional<Trap> trap;
    bool jumped = false;
    Address target = 0;
    Address accessed = 0; // by the last load or store
};

class Interpreter {
public:
    explicit Interpreter(System& system);

    // The results hold until the next call.
    const ir::Bytecode& compile(ir::Ops program) { return compiler_.compile(program); }
    const Effects& run(std::span<const ir::ByteOp> code) {
        effects_ = {};
        for (const ir::ByteOp& op : code)
            if (!handlers[op.kind](*this, frame_, op)) break;
        return effects_;
    }
    const Effects& run(std::span<const ir::ByteOp> code, std::array<uint32_t, 2> arguments) {
        arguments_ = arguments;
        return run(code);
    }

    // For the host, which may ask in the middle of an instruction.
    Effects run_aside(ir::Ops program, std::array<uint32_t, 2> arguments = {});

    InstructionRecord* record = nullptr; // takes the loads and stores

private:
    // Each returns whether to go on.
    using Handler = bool (*)(Interpreter& self, uint8_t* frame, const ir::ByteOp& op);
    template <size_t Kind>
    static bool handle(Interpreter& self, uint8_t* frame, const ir::ByteOp& op);
    static const std::array<Handler, ir::ByteOp::kinds> handlers;

    template <class Word, bool IsSigned>
    bool load(const ir::ByteOp& op);
    template <class Word, bool IsSigned>
    bool load_slowly(const ir::ByteOp& op, Address address);
    template <class Word, bool IsSigned>
    bool set_loaded(const ir::ByteOp& op, uint64_t value);
    template <class Word>
    bool store(const ir::ByteOp& op);
    bool store_slowly(Address address, unsigned bytes, uint64_t value);
    bool handle_rare(ir::Opcode opcode, unsigned bytes, const ir::ByteOp& op);
    uint64_t load_shadow(size_t plane, AddressRange range);
    void store_shadow(size_t plane, AddressRange range, uint64_t value);
    bool trap(pz_trap kind, uint32_t detail);

    System& system_;
    uint8_t* frame_;
    Effects effects_;
    ir::BytecodeCompiler compiler_;
    // One byte for a whole device, by its base: what goes in at one register may come out at any, and at any time.
    std::map<uint64_t, std::array<uint8_t, ShadowMemory::plane_count>> device_shadows_;
    std::array<uint32_t, 2> arguments_{};
    std::array<uint64_t, PZ_MAX_CALLBACK_VALUES> call_inputs_{}, call_outputs_{};
};

} // namespace pzsim
