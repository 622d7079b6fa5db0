#include "engine/reference/core_program.hpp"

#include "ir/simplify.hpp"

#include <set>

namespace pzsim {
namespace {

using ir::MicroOp;
using ir::Opcode;

constexpr size_t most_versions = 8;

} // namespace

CoreProgram::CoreProgram(ir::Program program) : program_(std::move(program)) {
    for (const MicroOp& op : program_)
        if (op.opcode == Opcode::Read && op.bits == 32 && std::ranges::count(folded_, op.immediate) == 0)
            folded_.push_back(op.immediate);
}

const Effects& CoreProgram::run(Interpreter& interpreter, const Memory& memory, std::array<uint32_t, 2> arguments) {
    const auto present = [&](uint64_t offset) { return uint32_t(memory.read_state(offset, 32)); };
    for (auto version = versions_.rbegin(); version != versions_.rend(); ++version)
        if (std::equal(folded_.begin(), folded_.end(), version->values.begin(),
                       [&](uint64_t offset, uint32_t value) { return present(offset) == value; }))
            return interpreter.run(version->code, arguments);
    return interpreter.run(add_version(interpreter, memory).code, arguments);
}

const CoreProgram::Version& CoreProgram::add_version(Interpreter& interpreter, const Memory& memory) {
    if (versions_.size() == most_versions) unfold_busiest_register();
    Version& added = versions_.emplace_back(Version{{}, interpreter.compile(with_present_values(memory))});
    for (const uint64_t offset : folded_) added.values.push_back(uint32_t(memory.read_state(offset, 32)));
    return added;
}

ir::Program CoreProgram::with_present_values(const Memory& memory) const {
    ir::Program rest;
    std::vector<ir::ValueId> moved_to;
    for (MicroOp op : program_) {
        for (ir::ValueId& input : op.inputs()) input = moved_to[input];
        if (op.opcode == Opcode::Read && std::ranges::count(folded_, op.immediate) > 0)
            op = ir::constant(memory.read_state(op.immediate, 32));
        if (op.opcode == Opcode::TrapIf && ir::constant_value(rest, op.input[0]) == 0) op = ir::constant(0);
        moved_to.push_back(ir::append(rest, op));
    }
    ir::remove_dead_ops(rest);
    return rest;
}

void CoreProgram::unfold_busiest_register() {
    std::vector<std::set<uint32_t>> seen(folded_.size());
    for (const Version& version : std::exchange(versions_, {}))
        for (size_t n = 0; n < seen.size(); ++n) seen[n].insert(version.values[n]);
    const auto busiest = std::ranges::max_element(seen, {}, [](const auto& values) { return values.size(); });
    folded_.erase(folded_.begin() + (busiest - seen.begin()));
}

} // namespace pzsim
