#include "cli/output.hpp"
#include "cli/run_addition.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

namespace pzsim::cli {
namespace {

struct Report {
    std::string_view reason;
    int status;
    std::string message;
    Counters counters;
    std::map<std::string, Region> regions;
};

// Shares the terminal between the guest and the progress line.
class Terminal {
public:
    Terminal(bool quiet, bool stdout_is_taken) : progress_(quiet), output_(stdout_is_taken ? stderr : stdout) {}

    Console console(std::vector<std::string> arguments) {
        return {[this](std::string_view text) { print(output_, text); },
                [this](std::string_view text) {
                    flush();
                    print(stderr, text);
                },
                [this](std::span<char> buffer) {
                    flush();
                    progress_.clear();
                    return size_t(std::max<ssize_t>(0, read(STDIN_FILENO, buffer.data(), buffer.size())));
                },
                std::move(arguments)};
    }

    void show_progress(uint64_t cycles) {
        flush();
        if (at_line_start_) progress_.show(fmt::format("{} cycles", grouped(cycles)));
    }
    void flush() { std::fflush(output_); }

private:
    void print(FILE* stream, std::string_view text) {
        if (text.empty()) return;
        progress_.clear();
        std::fwrite(text.data(), 1, text.size(), stream);
        at_line_start_ = text.back() == '\n';
    }

    ProgressLine progress_;
    FILE* output_;
    bool at_line_start_ = true;
};

Report run_to_end(const MachineConfig& config, const Firmware& firmware, const CommonOptions& common,
                  const RunOptions& options, bool stdout_is_taken, RunAddition* addition) {
    Terminal terminal{common.quiet, stdout_is_taken};
    Machine machine{config, common.engine};
    std::vector arguments{options.firmware};
    arguments.insert(arguments.end(), options.arguments.begin(), options.arguments.end());
    machine.set_console(terminal.console(std::move(arguments)));
    machine.load(firmware);
    for (const std::string& symbol : options.measure) machine.measure(symbol);
    if (addition != nullptr) addition->prepare(machine);

    constexpr uint64_t slice = 20'000'000;
    const uint64_t limit = common.max_cycles.value_or(UINT64_MAX);
    Stop stop{StopReason::CycleLimit};
    for (uint64_t cycles = 0; stop.reason == StopReason::CycleLimit && cycles < limit;) {
        terminal.show_progress(cycles);
        const uint64_t step = std::min(slice, limit - cycles);
        stop = machine.run(step);
        cycles += step;
    }
    terminal.flush();
    if (addition != nullptr) addition->collect(machine);

    Report report{"exit", stop.status, stop.message, machine.counters(), machine.regions()};
    if (stop.reason == StopReason::CycleLimit) {
        report.reason = "max-cycles";
        report.status = status::limit_reached;
        report.message = fmt::format("the guest was still running, at 0x{:08x}, after {} cycles; raise --max-cycles",
                                     machine.pc(), grouped(limit));
    } else if (stop.reason != StopReason::Exit) {
        report.reason = stop.reason == StopReason::Fault ? "fault" : "stuck";
        report.status = status::guest_fault;
    }
    return report;
}

void print_summary(const MachineConfig& config, Engine engine, const Report& report) {
    const Counters& counters = report.counters;
    fmt::print(stderr, "pzsim: {} with status {} on {} ({} engine)\n", report.reason, report.status, config.name(),
               engine_name(engine));
    print_cycles(config, counters.cycles, counters.instructions);
    for (const auto& [cause, cycles] : counters.stalls)
        if (cycles > 0)
            print_count("stall: " + cause, cycles,
                        fmt::format("  {:.1f}%", 100 * double(cycles) / double(counters.cycles)));
    for (const auto& [name, count] : counters.events) print_count(name, count);
    print_regions(report.regions);
}

nlohmann::ordered_json to_json(const MachineConfig& config, const CommonOptions& common, const RunOptions& options,
                               const Report& report) {
    return {{"machine", config.name()},
            {"engine", engine_name(common.engine)},
            {"exit", {{"reason", report.reason}, {"status", report.status}, {"message", report.message}}},
            {"cycles", report.counters.cycles},
            {"instructions", report.counters.instructions},
            {"stalls", report.counters.stalls},
            {"events", report.counters.events},
            {"regions", regions_json(report.regions)},
            {"version", version()},
            {"firmware", options.firmware},
            {"arguments", options.arguments},
            {"max_cycles", common.max_cycles ? nlohmann::ordered_json(*common.max_cycles) : nullptr},
            {"settings", settings_json(config)}};
}

} // namespace

int run_command(const CommonOptions& common, const RunOptions& options) {
    return run_with(common, options, nullptr);
}

int run_with(const CommonOptions& common, const RunOptions& options, RunAddition* addition) {
    const Firmware firmware = Firmware::open(options.firmware);
    const MachineConfig config = common.open_machine(firmware.default_machine());
    const OutputFile json{common.json};
    json.refuse_to_replace(options.firmware);
    const Report report = run_to_end(config, firmware, common, options,
                                     json.is_stdout() || (addition != nullptr && addition->takes_stdout()), addition);

    if (!report.message.empty()) fmt::print(stderr, "pzsim: {}\n", report.message);
    if (!common.quiet) print_summary(config, common.engine, report);
    for (const auto& [name, region] : report.regions) {
        if (region.calls > 0 || report.reason != "exit") continue;
        throw Error{fmt::format("--measure {}: it was never called; if the compiler inlined it, mark it "
                                "__attribute__((noipa))",
                                name)};
    }
    nlohmann::ordered_json document = to_json(config, common, options, report);
    const auto cut_short = report.message.empty() ? std::nullopt : std::optional{report.status};
    const int status = addition == nullptr ? report.status : addition->conclude(document, cut_short);
    json.write_json(document);
    // A shell sees eight bits, and a failure must not turn into success.
    return status != 0 && status % 256 == 0 ? 255 : status;
}

} // namespace pzsim::cli
