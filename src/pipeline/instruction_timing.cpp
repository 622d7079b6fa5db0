#include "pipeline/instruction_timing.hpp"

#include "ir/simplify.hpp"
#include "support/small_array.hpp"

#include <fnmatch.h>

namespace pzsim {
namespace {

using Flow = InstructionTiming::Flow;
using ir::Opcode;

const TimingGroup* group_of(const PipelineConfig& config, const ir::InstructionSet& instructions,
                            const ir::DecodedInstruction& instruction) {
    if (config.groups.empty() || instruction.length == 0) return nullptr;
    const std::string text = instructions.disassemble(instruction.word, instruction.pc);
    const auto fits = [&](const std::string& pattern) { return fnmatch(pattern.c_str(), text.c_str(), 0) == 0; };
    for (const TimingGroup& group : config.groups)
        if ((instruction.word & group.mask) == group.bits && std::ranges::any_of(group.match, fits) &&
            std::ranges::none_of(group.unless, fits))
            return &group;
    return nullptr;
}

size_t class_of(const ir::DecodedInstruction& instruction) {
    const auto is_refusal = [&](const ir::MicroOp& op) {
        return op.opcode == Opcode::TrapIf && op.immediate == PZ_TRAP_ILLEGAL_INSTRUCTION &&
               ir::constant_value(instruction.program, op.input[0]);
    };
    const bool is_illegal = instruction.record == nullptr || std::ranges::any_of(instruction.program, is_refusal);
    return is_illegal ? illegal_class : size_t(instruction.record->timing);
}

// Whether the value can be worked out before the instruction executes.
bool is_foreseeable(ir::Ops program, ir::ValueId value) {
    SmallArray<uint8_t> known{value + size_t{1}};
    for (size_t n = 0; n <= value; ++n) {
        known[n] = !ir::has_effect(program[n].opcode) &&
                   std::ranges::all_of(program[n].inputs(), [&](ir::ValueId input) { return known[input] != 0; });
    }
    return known[value] != 0;
}

void name_causes(InstructionTiming& timing, size_t timing_class) {
    switch (timing_class) {
    case PZ_TIMING_LOAD: timing.use_cause = Stall::LoadUse; [[fallthrough]];
    case PZ_TIMING_STORE: timing.busy_cause = Stall::MemoryPort; break;
    case PZ_TIMING_MULTIPLY:
    case PZ_TIMING_MULTIPLY_HIGH:
        timing.busy_cause = Stall::Multiply;
        timing.use_cause = Stall::MultiplyUse;
        break;
    case PZ_TIMING_DIVIDE: timing.busy_cause = timing.use_cause = Stall::Divide; break;
    case PZ_TIMING_BRANCH: timing.busy_cause = timing.redirect_cause = Stall::Branch; break;
    case PZ_TIMING_JUMP:
    case PZ_TIMING_INDIRECT_JUMP: timing.busy_cause = Stall::Jump; break;
    case PZ_TIMING_SYSTEM: timing.busy_cause = timing.redirect_cause = Stall::System; break;
    case illegal_class: timing.busy_cause = timing.redirect_cause = Stall::Trap; break;
    default: break;
    }
}

void describe_jump(InstructionTiming& timing, const ir::DecodedInstruction& instruction) {
    const ir::Ops program = instruction.program;
    const ir::MicroOp* jump = ir::jump_of(program);
    if (jump == nullptr || instruction.record->timing == PZ_TIMING_SYSTEM) return;
    if (!is_foreseeable(program, jump->input[0]) || !is_foreseeable(program, jump->input[1])) return;
    const auto target = ir::constant_value(program, jump->input[1]);
    // Fetch never follows a jump to a known address at which it would trap.
    if (target && std::ranges::count(program, Opcode::TrapIf, &ir::MicroOp::opcode) > 0) return;
    timing.jump_condition = jump->input[0];
    timing.jump_target = jump->input[1];
    timing.target = uint32_t(target.value_or(0));

    const bool always = ir::constant_value(program, timing.jump_condition) == 1;
    if (instruction.record->timing == PZ_TIMING_BRANCH && target) timing.flow = Flow::Branch;
    if (instruction.record->timing == PZ_TIMING_JUMP && target && always) timing.flow = Flow::Jump;
    if (instruction.record->timing == PZ_TIMING_INDIRECT_JUMP && always) timing.flow = Flow::IndirectJump;
}

void describe_access(InstructionTiming& timing, const PipelineConfig& config,
                     const ir::DecodedInstruction& instruction) {
    const ir::Ops program = instruction.program;
    const auto first = std::ranges::find_if(program, ir::is_memory_access, &ir::MicroOp::opcode);
    if (first == program.end() || !is_foreseeable(program, first->input[0])) return;
    InstructionTiming::Access& access = timing.access;
    access = {uint32_t(first->immediate), first->input[0], 0, 1, first->opcode == Opcode::Store};
    for (const ir::MicroOp& op : program) access.bytes += op.bytes;
    if (const auto port = config.port_bytes.find(instruction.extension); port != config.port_bytes.end())
        access.beats = uint8_t(std::min<unsigned>(UINT8_MAX, (access.bytes - 1U) / port->second + 1));
}

void describe_unit(InstructionTiming& timing, const PipelineConfig& config, std::string_view name) {
    const auto unit = std::ranges::find(config.units, name, &UnitConfig::name);
    if (unit == config.units.end()) return;
    timing.busy_cause = Stall(size_t(Stall::FirstUnit) + size_t(unit - config.units.begin()));
    timing.busy_stage = uint8_t(config.execute_stage);
    timing.operand_cycles = OperandCycles::None;
    timing.zero_cycles = 0;
    timing.cycles = unit->overlap ? 1 : uint8_t(unit->latency);
    timing.unit_wait = unit->overlap ? uint8_t(unit->latency - 1) : 0;
}

// The program is no guide here: it computes nothing for a result that is thrown away.
void describe_registers(InstructionTiming& timing, const ir::InstructionSet& instructions,
                        const ir::DecodedInstruction& instruction) {
    const std::optional<uint16_t> zero = instructions.core().zero_register;
    if (timing.has_implicit_operands) {
        timing.reads = instruction.reads;
        timing.writes = instruction.writes;
        timing.writes.erase(instructions.flag_registers());
    }
    if (zero && timing.writes.empty() && (timing.flow == Flow::Jump || timing.flow == Flow::IndirectJump))
        timing.writes.insert(*zero);

    const std::span<const pz_operand> operands = ir::operands_of(*instruction.record->format);
    for (const pz_operand& operand : operands) {
        if (operand.kind != PZ_OPERAND_REGISTER || operand.file != 0) continue;
        const uint32_t number = instruction.operands[size_t(&operand - operands.data())];
        if (number >= instructions.core().register_names.size()) continue;
        if (instruction.reads.contains(number)) timing.reads.insert(number);
        if (instruction.writes.contains(number) || (operand.letter == 'd' && number == zero))
            timing.writes.insert(number);
        if (operand.letter == 'b' && number != zero)
            timing.operand_offset = uint16_t(instructions.registers()[number].offset);
    }
}

void describe_record(InstructionTiming& timing, const PipelineConfig& config, const ir::InstructionSet& instructions,
                     const ir::DecodedInstruction& instruction) {
    describe_jump(timing, instruction);
    describe_access(timing, config, instruction);
    if (timing.flow != Flow::Onward || timing.access.bytes > 0) {
        const ir::ValueId last = std::max({timing.jump_condition, timing.jump_target, timing.access.base});
        timing.sources = instruction.program.first(last + size_t{1});
    }
    if (instruction.record->unit != nullptr) describe_unit(timing, config, instruction.record->unit);
    describe_registers(timing, instructions, instruction);
}

void add_false_operands(InstructionTiming& timing, const TimingGroup& group) {
    for (unsigned number = 0; number < 32; ++number) {
        if ((group.also_reads >> number & 1) != 0) timing.reads.insert(number);
        if ((group.also_writes >> number & 1) != 0) timing.writes.insert(number);
    }
}

} // namespace

InstructionTiming describe_timing(const PipelineConfig& config, const ir::InstructionSet& instructions,
                                  const ir::DecodedInstruction& instruction) {
    const TimingGroup* group = group_of(config, instructions, instruction);
    const size_t timing_class = group != nullptr ? group->like : class_of(instruction);

    InstructionTiming timing{group != nullptr ? group->timing : config.classes.at(timing_class)};
    timing.pc = instruction.pc;
    timing.length = uint8_t(std::max(1U, instruction.length));
    name_causes(timing, timing_class);
    if (instruction.record != nullptr) describe_record(timing, config, instructions, instruction);
    if (group != nullptr) add_false_operands(timing, *group);
    timing.has_delay_slot = instruction.has_delay_slot;
    timing.redirects_early &= !instruction.has_delay_slot;
    timing.waits_for_write_port =
        timing.use_cause != Stall::MultiplyUse && instruction.writes.has_any_below(config.shared_port_registers);
    return timing;
}

} // namespace pzsim
