#include "cli/output.hpp"
#include "cli/run_addition.hpp"
#include "cli/terminal.hpp"
#include "support/text.hpp"
#include "tables/slices.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace pzsim::cli {
namespace {

struct RunReport {
    std::string_view reason;
    int status;
    std::string message;
    Counters counters;
    std::map<std::string, Region> regions;
    uint32_t peak_stack;
    Address pc;
    std::string state{}; // after a fault
    std::vector<CodePlace> backtrace{};
    std::vector<std::string> clues{};
    std::string signature{};
    std::optional<Checkpoint> checkpoint{};
};

struct SignatureArea {
    Address begin, end;
};

SignatureArea find_signature(const Firmware& firmware, const Machine& machine, const std::string& path) {
    SignatureArea area{};
    try {
        area = {firmware.symbol("begin_signature").address, firmware.symbol("end_signature").address};
    } catch (const Error&) {
        throw Error{fmt::format("{}: --signature needs the symbols begin_signature and end_signature; define both, and "
                                "don't strip the file",
                                path)};
    }
    constexpr uint32_t largest = 16 << 20;
    if (area.end - area.begin > largest || (area.end - area.begin) % 4 != 0) {
        throw Error{fmt::format("{}: end_signature must follow begin_signature by whole words, up to 16 MiB; mend the "
                                "test's RVMODEL_DATA macros",
                                path)};
    }
    std::vector<uint8_t> bytes(area.end - area.begin);
    machine.read_memory(area.begin, bytes); // refuses an area outside RAM
    return area;
}

std::string read_signature(const Machine& machine, SignatureArea area) {
    std::string text;
    for (Address at = area.begin; at != area.end; at += 4) {
        std::array<uint8_t, 4> word{};
        machine.read_memory(at, word);
        text += fmt::format("{:02x}\n", fmt::join(word.rbegin(), word.rend(), ""));
    }
    return text;
}

// Listings show addresses without 0x. Read as decimal, such an address would never be reached.
Address find_stop(const Firmware& firmware, const Machine& machine, const std::string& typed) {
    const std::optional<Address> address = parse_address(typed);
    if (!address && firmware.has_symbol(typed)) return firmware.symbol(typed).address;
    const auto is_memory = [&](std::optional<Address> at) {
        try {
            std::array<uint8_t, 1> byte{};
            if (at) machine.read_memory(*at, byte);
            return at.has_value();
        } catch (const Error&) {
            return false;
        }
    };
    if (!is_memory(address) && is_memory(parse_address(fmt::format("0x{}", trimmed(typed)))))
        throw Error{fmt::format("--stop-at {0}: an address in hex begins with 0x; give 0x{0}", trimmed(typed))};
    return address ? *address : firmware.symbol(typed).address;
}

// Returns whether an output goes to stdout.
bool check_run_paths(const CommonOptions& common, const RunOptions& options, Paths paths) {
    if (options.save_checkpoint == "-") throw Error{"--save-checkpoint can't write to stdout; give it a file"};
    paths.outputs.push_back({"--signature", options.signature});
    paths.outputs.push_back({"--save-checkpoint", options.save_checkpoint});
    paths.inputs.push_back({"the firmware", options.firmware});
    // A run may save over the checkpoint that it began with.
    if (std::error_code ignored; !std::filesystem::equivalent(options.restore, options.save_checkpoint, ignored))
        paths.inputs.push_back({"the checkpoint", options.restore});
    return check_paths(common, std::move(paths));
}

// In slices, between which the progress line and Ctrl-C are seen to.
Stop run_until(Machine& machine, Terminal& terminal, uint64_t limit, RunAddition& addition) {
    Stop stop{StopReason::CycleLimit};
    try {
        const auto may_go_on = [&](uint64_t cycles) {
            if (Terminal::caught_signal() != 0) return false;
            terminal.show_progress(cycles);
            return true;
        };
        stop = tables::run_in_slices(machine, limit, may_go_on, std::bind_front(&RunAddition::run, &addition));
    } catch (const Terminal::Interrupted&) {
    }
    Terminal::flush();
    return stop;
}

RunReport report_on(const Machine& machine, const Stop& stop, bool wants_json) {
    RunReport report{stop.reason == StopReason::Reached ? "stop-at" : "exit",
                     stop.status,
                     stop.message,
                     machine.counters(),
                     machine.regions(),
                     machine.peak_stack(),
                     machine.pc()};
    // Source lines are slow to find.
    if (stop.reason == StopReason::CycleLimit || (wants_json && stop.reason != StopReason::Exit))
        report.backtrace = machine.backtrace();
    if (stop.reason == StopReason::CycleLimit) {
        const int signal = Terminal::caught_signal();
        report.reason = signal != 0 ? "interrupted" : "max-cycles";
        report.status = signal != 0 ? status::signalled + signal : status::limit_reached;
        report.message = fmt::format(
            "the guest was still running, at {}, after {} cycles{}", describe(report.backtrace.front()),
            grouped(report.counters.cycles),
            signal != 0 ? "" : "; raise --max-cycles, or end firmware that never exits with --stop-at SYMBOL");
    } else if (stop.reason == StopReason::Fault || stop.reason == StopReason::Stuck ||
               stop.reason == StopReason::Idle) {
        report.reason = stop.reason == StopReason::Fault ? "fault" : "stuck";
        report.status = status::guest_fault;
        report.state = machine.describe_state();
    }
    if (report.status != 0) report.clues = machine.clues();
    return report;
}

RunReport run_to_end(const MachineConfig& config, const Firmware& firmware, const CommonOptions& common,
                     const RunOptions& options, const std::optional<Checkpoint>& start, bool stdout_is_taken,
                     RunAddition& addition) {
    Terminal terminal{common.quiet, stdout_is_taken};
    Machine machine{config, common.engine};
    const auto release = [](RunAddition* held) { held->release(); };
    const std::unique_ptr<RunAddition, decltype(release)> hold{&addition};
    std::vector arguments{options.firmware};
    arguments.insert(arguments.end(), options.arguments.begin(), options.arguments.end());
    Console console = terminal.console(std::move(arguments));
    console.folder = options.folder;
    machine.set_console(std::move(console));
    machine.load(firmware);
    if (start) machine.restore(*start);
    for (const std::string& place : options.stop_at) machine.stop_at(find_stop(firmware, machine, place));
    const auto signature =
        options.signature.empty() ? SignatureArea{} : find_signature(firmware, machine, options.firmware);
    for (const std::string& symbol : options.measure) machine.measure(symbol);
    addition.prepare(machine);

    const Stop stop = run_until(machine, terminal, common.max_cycles.value_or(UINT64_MAX), addition);
    addition.collect(machine);

    RunReport report = report_on(machine, stop, !common.json.empty());
    if (!addition.own_reason().empty()) report.reason = addition.own_reason();
    report.signature = read_signature(machine, signature);
    if (!options.save_checkpoint.empty()) report.checkpoint = machine.checkpoint();
    return report;
}

void print_summary(const MachineConfig& config, Engine engine, const RunReport& report) {
    const Counters& counters = report.counters;
    fmt::print(stderr, "pzsim: {} with status {} on {} ({} engine)\n", report.reason, report.status, config.name(),
               engine_name(engine));
    print_cycles(config, counters.cycles, counters.instructions);
    for (const auto& [cause, cycles] : counters.stalls)
        if (cycles > 0)
            print_count("stall: " + cause, cycles,
                        fmt::format("  {:.1f}%", 100 * double(cycles) / double(counters.cycles)));
    for (const auto& [name, count] : counters.events) print_count(name, count);
    print_count("peak stack", report.peak_stack, "  bytes");
    print_regions(report.regions);
}

nlohmann::ordered_json or_null(const auto& optional) {
    return optional ? nlohmann::ordered_json(*optional) : nullptr;
}

nlohmann::ordered_json to_json(const MachineConfig& config, const CommonOptions& common, const RunOptions& options,
                               const RunReport& report) {
    auto backtrace = nlohmann::ordered_json::array();
    for (const CodePlace& place : report.backtrace) backtrace.push_back(place_json(place));
    return {{"machine", config.name()},
            {"engine", engine_name(common.engine)},
            {"exit",
             {{"reason", report.reason},
              {"status", report.status},
              {"message", report.message},
              {"pc", report.pc},
              {"backtrace", backtrace}}},
            {"cycles", report.counters.cycles},
            {"instructions", report.counters.instructions},
            {"stalls", report.counters.stalls},
            {"events", report.counters.events},
            {"peak_stack", report.peak_stack},
            {"regions", regions_json(report.regions)},
            {"version", version()},
            {"firmware", options.firmware},
            {"arguments", options.arguments},
            {"load_address", or_null(options.placement.load_address)},
            {"entry", or_null(options.placement.entry)},
            {"dir", or_null(options.folder)},
            {"restore", options.restore.empty() ? nullptr : nlohmann::ordered_json(options.restore)},
            {"stop_at", options.stop_at},
            {"max_cycles", or_null(common.max_cycles)},
            {"plugins", common.plugins},
            {"settings", common.json.empty() ? nullptr : settings_json(config)}};
}

} // namespace

int RunAddition::conclude(nlohmann::ordered_json& document, std::optional<int>) {
    return document["exit"]["status"];
}

int run_command(const CommonOptions& common, const RunOptions& options) {
    RunAddition nothing;
    return run_with(common, options, nothing);
}

Error never_called(std::string_view flag, std::string_view name) {
    return Error{fmt::format("{} {}: it was never called; if the compiler inlined it, mark it __attribute__((noipa))",
                             flag, name)};
}

int run_with(const CommonOptions& common, const RunOptions& options, RunAddition& addition) {
    const Firmware firmware = Firmware::open(options.firmware, options.placement);
    const auto start = options.restore.empty() ? std::nullopt : std::optional{Checkpoint::open(options.restore)};
    const MachineConfig config = start && common.machine.empty() && common.settings.empty()
                                     ? start->config({common.plugins.begin(), common.plugins.end()})
                                     : common.open_machine(firmware.default_machine());
    const bool stdout_is_taken = check_run_paths(common, options, addition.paths());
    const RunReport report = run_to_end(config, firmware, common, options, start, stdout_is_taken, addition);
    write_output(options.signature, report.signature);
    if (report.checkpoint) report.checkpoint->save(options.save_checkpoint);

    if (!report.message.empty()) fmt::print(stderr, "pzsim: {}\n", report.message);
    if (!report.state.empty()) fmt::print(stderr, "{}\n", report.state);
    if (!common.quiet || !report.message.empty())
        for (const std::string& clue : report.clues) fmt::print(stderr, "pzsim: note: {}\n", clue);
    if (!common.quiet) print_summary(config, common.engine, report);
    for (const auto& [name, region] : report.regions)
        if (region.calls == 0 && report.message.empty()) throw never_called("--measure", name);
    nlohmann::ordered_json document = to_json(config, common, options, report);
    const auto cut_short = report.message.empty() ? std::nullopt : std::optional{report.status};
    const int status = addition.conclude(document, cut_short);
    write_json(common.json, document);
    // A shell sees eight bits, and a failure must not turn into success.
    return status != 0 && status % 256 == 0 ? 255 : status;
}

} // namespace pzsim::cli
