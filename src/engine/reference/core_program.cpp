#include "engine/reference/core_program.hpp"

#include "ir/simplify.hpp"

#include <set>

namespace pzsim {
namespace {

using ir::MicroOp;
using ir::Opcode;

constexpr size_t most_versions = 8;

uint64_t value_of(const MicroOp& read, const Memory& memory) {
    return memory.read_state(read.immediate, read.bits == 32 ? 32 : 64);
}

} // namespace

CoreProgram::CoreProgram(ir::Program program) : program_(std::move(program)) {
    for (const MicroOp& op : program_)
        if (op.opcode == Opcode::Read && std::ranges::count(folded_, op) == 0) folded_.push_back(op);
}

const Effects& CoreProgram::run(Interpreter& interpreter, const Memory& memory, std::array<uint32_t, 2> arguments) {
    for (const Version& version : versions_) {
        size_t n = 0;
        while (n < folded_.size() && value_of(folded_[n], memory) == version.values[n]) ++n;
        if (n == folded_.size()) return interpreter.run(version.code, arguments);
    }
    if (versions_.size() == most_versions) unfold_busiest_register();
    return interpreter.run(add_version(interpreter, memory).code, arguments);
}

const CoreProgram::Version& CoreProgram::add_version(Interpreter& interpreter, const Memory& memory) {
    ir::Program rest;
    std::vector<ir::ValueId> moved_to;
    for (MicroOp op : program_) {
        for (ir::ValueId& input : op.inputs()) input = moved_to[input];
        if (std::ranges::count(folded_, op) > 0) op = ir::constant(value_of(op, memory));
        if (op.opcode == Opcode::TrapIf && ir::constant_value(rest, op.input[0]) == 0) op = ir::constant(0);
        moved_to.push_back(ir::append(rest, op));
    }
    ir::remove_dead_ops(rest);

    Version& version = versions_.emplace_back(Version{{}, interpreter.compile(rest)});
    for (const MicroOp& read : folded_) version.values.push_back(value_of(read, memory));
    return version;
}

void CoreProgram::unfold_busiest_register() {
    std::vector<std::set<uint64_t>> seen(folded_.size());
    for (const Version& version : std::exchange(versions_, {}))
        for (size_t n = 0; n < seen.size(); ++n) seen[n].insert(version.values[n]);
    const auto busiest = std::ranges::max_element(seen, {}, [](const auto& values) { return values.size(); });
    folded_.erase(folded_.begin() + (busiest - seen.begin()));
}

} // namespace pzsim
