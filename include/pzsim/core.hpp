// What pzsim must know about a base core besides its instruction records.
#pragma once

#include <pzsim/extension.hpp>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pzsim {

// An instruction that does nothing but tell a leak check that some bytes are secret, or public.
struct SecretMark {
    bool is_secret;
    uint16_t address, size; // general registers
};

// The setting core.NAME, whose value the register NAME holds from before reset. If `most` is 1, it is true or false.
struct CoreSetting {
    std::string_view name;
    uint32_t fallback;
    uint32_t most;
};

// A register of the architecture that the core does not keep as such. The library reads and writes it by name.
struct RegisterView {
    std::string_view name;
    uop::U32 (*read)(uop::Builder& b);
    void (*write)(uop::Builder& b, uop::U32 value);
};

struct Core {
    std::string_view name; // as in pz_extension::cores
    uint16_t elf_machine;
    std::string_view default_preset;

    // The extensions that the setting core.isa names, or none if it names another core. Throws std::invalid_argument,
    // with the cure, if it names this core wrongly. The functions below use the register files of the first one.
    std::vector<const pz_extension*> (*extensions)(std::string_view isa);

    std::span<const std::string_view> register_names; // as the assembler prints them
    std::optional<uint16_t> zero_register;
    uint16_t stack_pointer;
    uint16_t return_address;
    // The registers that compiled code uses most, busiest first. The JIT keeps these in host registers.
    std::span<const uint16_t> busiest_registers;

    // In bytes, from an instruction's first byte.
    unsigned (*instruction_length)(uint8_t first_byte);
    // The assembler text that emits an instruction whose bits are the expression {0}.
    std::string_view emit_directive;

    // As <pzsim/firmware.h> emits them.
    std::optional<SecretMark> (*secret_mark)(uint32_t word);

    // Sets the registers that do not start at zero.
    void (*reset)(uop::Builder& b, std::string_view isa);
    // Saves `pc`, which did not complete, and jumps to the handler. Not jumping means that the guest has no handler.
    // `detail` is a faulting address, an illegal instruction's bits, or what `poll` passed for an interrupt.
    void (*enter_trap)(uop::Builder& b, pz_trap trap, uop::U32 pc, uop::U32 detail);
    // Runs before an instruction after PZ_SERVICE_POLL_AT or a change of the interrupt lines. Raises PZ_TRAP_INTERRUPT
    // if one is due. Unlike an instruction's, its register writes hold even then.
    void (*poll)(uop::Builder& b);

    // The rest is optional.
    std::span<const CoreSetting> settings{};
    std::string_view usual_isa{}; // for firmware that does not say, if that is not `name`
    // What an ISA string may gain as "_NAME", and the spelling that compilers take for such a string.
    std::span<const std::string_view> extension_names{};
    std::string (*plain_isa)(std::string_view isa) = nullptr;
    // Why a word that no further extension has is illegal, and the cure; or "".
    std::string_view (*explain_illegal)(uint32_t word) = nullptr;
    // The general registers that take a function's arguments, and then its result.
    uint16_t first_argument = 0;
    uint16_t argument_count = 0;
    // A bit for each line that devices can drive.
    uint32_t interrupt_lines = 0;
    // The first of the two general registers that take a function's result, if that is not `first_argument`.
    std::optional<uint16_t> first_result{};
    // Of data and of instructions, which then all have 4 bytes.
    bool is_big_endian = false;
    // The length of the instruction that still executes after each one with the timing of a branch or a jump. It is not
    // interrupted, and is illegal if it jumps itself.
    uint16_t delay_slot_bytes = 0;
    // What instructions set in passing. No instruction waits for these, and Machine::call() restores them.
    std::span<const std::string_view> flag_registers{};
    std::span<const RegisterView> views{};
    // For GDB and the commit log: see core_debugging.hpp.
    const struct CoreDebugging* debugging = nullptr;
};

} // namespace pzsim
