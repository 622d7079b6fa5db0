#include "rtl/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

namespace pzsim::test {
namespace {

class Comparer {
public:
    Comparer(const RtlCore& core, const Trial& trial) : trial_(trial), firmware_(Firmware::open(trial.elf)) {
        std::vector settings = trial.settings;
        const MachineConfig preset = MachineConfig::open(core.name);
        for (const auto& [key, value] : preset.settings())
            if (key.ends_with(".wait_states")) settings.push_back(fmt::format("{}={}", key, trial.wait_states));
        config_ = MachineConfig::open(core.name, settings);
        run_reference();
        rtl_ = core.trace(trial.elf, trial.wait_states, expected_.cycles + slack_cycles);
    }

    Comparison compare() const {
        for (size_t n = 0; n < traced_.size(); ++n)
            if (!agrees(n, traced_[n])) return {n, "the reference engine differs:\n" + context(n)};
        return {traced_.size(), jit_difference()};
    }

private:
    static constexpr uint64_t slack_cycles = 2000; // to show how late the RTL is

    Machine start(Engine engine) const {
        Machine machine{config_, engine};
        machine.load(firmware_);
        if (!trial_.function.empty()) machine.measure(trial_.function);
        return machine;
    }

    void run_reference() {
        Machine machine = start(Engine::Reference);
        machine.trace_retirements([&](const Retirement& retirement) { traced_.push_back(retirement); });
        const Stop stop = machine.run(trial_.max_cycles);
        if (stop.reason != StopReason::Exit && stop.reason != StopReason::CycleLimit)
            throw std::runtime_error{stop.message};
        expected_ = machine.counters();
        if (trial_.function.empty()) return;
        entry_ = size_t(std::ranges::find(traced_, firmware_.symbol(trial_.function).address, &Retirement::pc) -
                        traced_.begin());
        traced_.resize(entry_ + machine.regions().at(trial_.function).instructions);
        has_returned_ = traced_.size() < expected_.instructions;
    }

    bool agrees(size_t position, const Retirement& retirement) const {
        return position < rtl_.size() && rtl_[position].pc == retirement.pc && rtl_[position].cycle == retirement.cycle;
    }

    std::string jit_difference() const {
        Machine machine = start(default_engine());
        std::minstd_rand random;
        std::string difference;
        for (Stop stop{StopReason::CycleLimit}; stop.reason == StopReason::CycleLimit;) {
            const auto run = [&](uint64_t cycles) {
                stop = machine.run(std::min(cycles, trial_.max_cycles - machine.counters().cycles));
            };
            run(1 + random() % 8000);
            uint64_t position = machine.counters().instructions;
            machine.trace_retirements([&](const Retirement& retirement) {
                if (position < traced_.size() && !agrees(position, retirement))
                    difference = fmt::format("the JIT retires {:08x} in cycle {}:\n{}", retirement.pc, retirement.cycle,
                                             context(position));
                ++position;
            });
            run(20);
            machine.trace_retirements({});
            if (!difference.empty()) return difference;
            if (machine.counters().cycles >= trial_.max_cycles) break;
        }
        if (machine.counters() != expected_) return "the engines end with different counters";
        if (has_returned_ &&
            machine.regions().at(trial_.function).cycles != rtl_[traced_.size() - 1].cycle - rtl_[entry_ - 1].cycle)
            return "the measured function does not last from the RTL's call to its return";
        return "";
    }

    std::string context(size_t position) const {
        std::vector<std::string> listing;
        firmware_.disassemble(config_, [&](std::string_view line) { listing.emplace_back(line); });
        std::string text = "RTL's pc   cycle   pzsim\n";
        for (size_t n = position - std::min<size_t>(position, 10); n < std::min(position + 2, traced_.size()); ++n) {
            const Retirement rtl = n < rtl_.size() ? rtl_[n] : Retirement{};
            const std::string address = fmt::format("{:08x}:", traced_[n].pc);
            const auto line =
                std::ranges::find_if(listing, [&](const std::string& l) { return l.find(address) != l.npos; });
            text += fmt::format("{:08x}{:>8}{:>8}  {}\n", rtl.pc, rtl.cycle, traced_[n].cycle,
                                line == listing.end() ? address : *line);
        }
        return text;
    }

    const Trial& trial_;
    Firmware firmware_;
    MachineConfig config_;
    std::vector<Retirement> traced_, rtl_;
    Counters expected_;
    size_t entry_ = 0; // the position of the measured function's first instruction
    bool has_returned_ = false;
};

} // namespace

Comparison compare_with_rtl(const RtlCore& core, const Trial& trial) {
    return Comparer{core, trial}.compare();
}

} // namespace pzsim::test
