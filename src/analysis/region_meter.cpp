#include "analysis/region_meter.hpp"

#include "machine/checkpoint/archive.hpp"

namespace pzsim {

void RegionMeter::measure(const Symbol& function) {
    functions_.emplace(function.name, Function{function.address});
    system_.code.add_probe(function.address);
}

std::map<std::string, Region> RegionMeter::regions() const {
    std::map<std::string, Region> result;
    for (const auto& [name, function] : functions_) result[name] = total_at(function, system_.hart.cycles);
    return result;
}

void RegionMeter::at_probe() {
    const Hart& hart = system_.hart;
    const Address stack_pointer = system_.general_register(system_.spec.core().stack_pointer);
    for (auto& [name, function] : functions_) {
        // An inner call may return to the same address, but with its own frame still on the stack.
        if (function.outermost && function.outermost->return_address == hart.pc &&
            function.outermost->stack_pointer == stack_pointer) {
            function.total = total_at(function, system_.cycles_at_retirement());
            function.outermost.reset();
        }
        if (!function.outermost && function.entry == hart.pc) {
            const Address return_address = system_.general_register(system_.spec.core().return_address);
            function.outermost = {return_address, stack_pointer, system_.cycles_at_retirement(), hart.instructions};
            system_.code.add_probe(return_address);
        }
    }
}

// A function that is measured here but not in the checkpoint starts from nothing.
void RegionMeter::archive(const Archive& archive) {
    std::vector<std::string> names;
    for (auto& [name, function] : functions_) {
        names.push_back(name);
        if (archive.is_restoring()) function = {function.entry};
    }
    archive.list("functions", names, [&](const Archive& saved, std::string& name) {
        saved.text("name", name);
        Function& function = functions_[name];
        saved.number("entry", function.entry);
        saved.number("calls", function.total.calls);
        saved.number("cycles", function.total.cycles);
        saved.number("instructions", function.total.instructions);
        system_.code.add_probe(function.entry);
        saved.optional("open_call", function.outermost, [&](const Archive& open, Call& call) {
            open.number("return_address", call.return_address);
            open.number("stack_pointer", call.stack_pointer);
            open.number("cycles", call.cycles);
            open.number("instructions", call.instructions);
            system_.code.add_probe(call.return_address);
        });
    });
}

Region RegionMeter::total_at(const Function& function, uint64_t cycles) const {
    if (!function.outermost) return function.total;
    return {function.total.calls + 1, function.total.cycles + cycles - std::min(cycles, function.outermost->cycles),
            function.total.instructions + system_.hart.instructions - function.outermost->instructions};
}

} // namespace pzsim
