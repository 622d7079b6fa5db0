// The command line: what each command takes. The commands themselves are in the files beside this one.
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/profile_command.hpp"
#include "support/text.hpp"
#include "tables/unfinished.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/core.h>
#include <malloc.h>

#include <csignal>

namespace pzsim::cli {
namespace {

// CLI11 would read "-1" as a huge number and "010" as octal.
template <class Target>
CLI::Option* add_count(CLI::App& command, const std::string& flag, Target& target, uint64_t most,
                       const std::string& help) {
    const auto parse = [&target, flag, most](const std::string& typed) {
        const std::optional<uint64_t> number = parse_count(typed);
        if (!number || *number > most)
            throw Error{fmt::format("{} is '{}'; give a whole number from 0 to {}, in digits", flag, typed, most)};
        target = static_cast<Target>(*number);
    };
    return command.add_option_function<std::string>(flag, parse, help)->type_name("N");
}

void add_machine_flags(CLI::App& command, CommonOptions& common) {
    command.add_option("--machine", common.machine, "A preset, or a machine file")->type_name("NAME|FILE.toml");
    command.add_option("--set", common.settings, "Change one setting of the machine")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    command.add_option("--plugin", common.plugins, "Add a plug-in's instructions and devices; it runs as native code")
        ->type_name("FILE.so")
        ->allow_extra_args(false);
}

void add_placement_flags(CLI::App& command, Placement& placement) {
    const auto add = [&](const std::string& flag, std::optional<Address>& target, const std::string& help) {
        const auto parse = [&target, flag](const std::string& typed) {
            target = parse_address(typed);
            if (!target) throw Error{fmt::format("{} is '{}'; give a 32-bit address, such as 0x80000000", flag, typed)};
        };
        command.add_option_function<std::string>(flag, parse, help)->type_name("ADDRESS");
    };
    add("--load-address", placement.load_address, "The firmware is a raw binary, and goes here");
    add("--entry", placement.entry, "Start here, not at the file's entry point or first byte");
}

void add_measure_flag(CLI::App& command, std::vector<std::string>& symbols) {
    command.add_option("--measure", symbols, "Count the calls of a function")
        ->type_name("SYMBOL")
        ->allow_extra_args(false);
}

void add_table_format_flag(CLI::App& command, std::string& format) {
    command.add_option("--format", format, "How to print tables")
        ->transform(CLI::IsMember({"text", "csv", "markdown", "latex"}, CLI::ignore_case));
}

void add_tables_flags(CLI::App& command, TablesOptions& tables) {
    add_table_format_flag(command, tables.format);
    command.add_option("--html", tables.html, "Write a page with charts")->type_name("FILE");
    add_count(command, "--seed", tables.seed, UINT64_MAX, "Choose other random inputs");
    add_count(command, "--jobs", tables.jobs, 1024, "Runs at once; by default one for each processor");
}

void add_simulation_flags(CLI::App& command, CommonOptions& common) {
    add_machine_flags(command, common);
    const auto choose_engine = [&](const std::string& name) {
        common.engine = name == "jit" ? Engine::Jit : Engine::Reference;
    };
    command.add_option_function<std::string>("--engine", choose_engine, "Both give the same cycles; jit is faster")
        ->transform(CLI::IsMember({"jit", "reference"}, CLI::ignore_case));
    command.add_option("--json", common.json, "Write the results as JSON; - is stdout")->type_name("FILE");
    add_count(command, "--max-cycles", common.max_cycles, UINT64_MAX, "Stop after this many cycles, with status 124");
    command.add_flag("--quiet", common.quiet, "Show no summary and no progress");
}

void add_run_flags(CLI::App& command, CommonOptions& common, RunOptions& run) {
    command.add_option("firmware", run.firmware, "An ELF executable, Intel HEX or a raw binary")->required();
    add_placement_flags(command, run.placement);
    command.add_option("--dir", run.folder, "Let the guest use the files under this folder")->type_name("DIR");
    command.add_option("--stop-at", run.stop_at, "End the run there, with status 0")
        ->type_name("SYMBOL|ADDRESS")
        ->allow_extra_args(false);
    add_measure_flag(command, run.measure);
    add_simulation_flags(command, common);
}

void add_check_flags(CLI::App& command, CheckOptions& check) {
    command.add_option("--secret", check.secrets, "Whatever is read from this object is secret")
        ->type_name("SYMBOL")
        ->allow_extra_args(false);
    command.add_option("--public", check.publics, "Whatever is stored in this object is public")
        ->type_name("SYMBOL")
        ->allow_extra_args(false);
    command.add_option("--allow", check.allow, "A list of accepted findings")
        ->type_name("FILE")
        ->allow_extra_args(false);
    command.add_option("--sarif", check.sarif, "Write the findings as SARIF; - is stdout")->type_name("FILE");
}

void add_trace_flags(CLI::App& command, TraceOptions& trace, std::string& path) {
    const std::vector<std::string> formats{"text", "spike", "konata", "perfetto"}; // as in TraceFormat
    const auto choose_format = [&trace, formats](const std::string& name) {
        trace.format = TraceFormat(std::find(formats.begin(), formats.end(), name) - formats.begin());
    };
    command.add_option_function<std::string>("--format", choose_format, "A pipeline diagram, or another tool's format")
        ->transform(CLI::IsMember(formats, CLI::ignore_case));
    command.add_option("-o,--output", path, "Write the trace there, not to stdout")->type_name("FILE");
    command.add_option("--only", trace.only, "Trace only the calls of this function")
        ->type_name("SYMBOL")
        ->allow_extra_args(false);
    add_count(command, "--from-cycle", trace.from_cycle, UINT64_MAX, "Trace nothing before this cycle");
    add_count(command, "--to-cycle", trace.to_cycle, UINT64_MAX, "End the trace and the run before this cycle");
}

void add_baseline_flags(CLI::App& command, ProfileOptions& profile) {
    CLI::Option* baseline = command
                                .add_option("--baseline", profile.baseline,
                                            "Fail with status 123 on more cycles or stack than in this --json")
                                ->type_name("OLD.json")
                                ->check([](const std::string& path) { return path.empty() ? "give it a file" : ""; });
    command.add_option("--tolerance", profile.tolerance, "The rise that --baseline allows; by default none")
        ->type_name("PERCENT")
        ->needs(baseline);
}

void add_profile_flags(CLI::App& command, ProfileOptions& profile) {
    command.add_option("--format", profile.format, "By default text, or what the name after -o suggests")
        ->transform(CLI::IsMember({"text", "callgrind", "html"}, CLI::ignore_case));
    command.add_option("-o,--output", profile.output, "Write the profile there, not to stdout")->type_name("FILE");
    command.add_option("--html", profile.html, "Also write the page")->type_name("FILE");
    add_count(command, "--top", profile.top, UINT32_MAX, "Rows in each table of the text; by default 20, and 0 is all");
    add_baseline_flags(command, profile);
}

// GCC's flags are not pzsim's to parse, so only pzsim's own are picked out, wherever they stand.
std::vector<std::string> take_compiler_arguments(std::vector<std::string>& arguments) {
    std::vector<std::string> own{arguments.front()};
    std::vector<std::string> compilers;
    for (size_t n = 1; n < arguments.size(); ++n) {
        const std::string flag = arguments[n].substr(0, arguments[n].find('='));
        const bool takes_value = flag == "--machine" || flag == "--set" || flag == "--plugin";
        (takes_value || flag == "--help" || flag == "-h" ? own : compilers).push_back(arguments[n]);
        if (takes_value && flag == arguments[n] && n + 1 < arguments.size()) own.push_back(arguments[++n]);
    }
    arguments = own;
    return compilers;
}

std::vector<std::string> take_guest_arguments(std::vector<std::string>& arguments) {
    const auto dashes = std::find(arguments.begin(), arguments.end(), "--");
    std::vector<std::string> guests{dashes == arguments.end() ? dashes : dashes + 1, arguments.end()};
    arguments.erase(dashes, arguments.end());
    return guests;
}

int dispatch(std::vector<std::string> arguments) {
    CLI::App app{"A cycle-accurate simulator of RISC cores with a protected zone for cryptography.", "pzsim"};
    app.set_version_flag("--version", fmt::format("pzsim {}", version()));
    app.require_subcommand(1);
    CommonOptions common;
    int status = 0;

    RunOptions run;
    ProfileOptions profile;
    CLI::App& run_line = *app.add_subcommand("run", "Run firmware and count its cycles; what follows -- goes to it");
    add_run_flags(run_line, common, run);
    run_line.add_option("--signature", run.signature, "Write the signature of a riscv-arch-test")->type_name("FILE");
    run_line.add_option("--save-checkpoint", run.save_checkpoint, "Save the machine's state when the run ends")
        ->type_name("FILE");
    run_line.add_option("--restore", run.restore, "Go on from a checkpoint of this firmware")->type_name("FILE");
    uint16_t port = 0;
    const CLI::Option* gdb =
        add_count(run_line, "--gdb", port, UINT16_MAX, "Wait for GDB on this port of 127.0.0.1; 0 for any")
            ->type_name("PORT");
    add_baseline_flags(run_line, profile);
    run_line.get_option("--baseline")->excludes("--gdb");
    run_line.callback([&] {
        profile.prints = false;
        status = *gdb                        ? gdb_command(common, run, port)
                 : !profile.baseline.empty() ? profile_command(common, run, profile)
                                             : run_command(common, run);
    });

    CLI::App& profile_line = *app.add_subcommand("profile", "Run firmware and show where its cycles go");
    add_profile_flags(profile_line, profile);
    add_run_flags(profile_line, common, run);
    profile_line.add_option("--restore", run.restore, "Profile from a checkpoint of this firmware on")
        ->type_name("FILE");
    profile_line.callback([&] { status = profile_command(common, run, profile); });

    TraceOptions trace;
    std::string trace_path = "-";
    CLI::App& trace_line = *app.add_subcommand("trace", "Run firmware and write what each instruction does, and when");
    add_trace_flags(trace_line, trace, trace_path);
    add_run_flags(trace_line, common, run);
    trace_line.callback([&] { status = trace_command(common, run, trace, trace_path); });

    CheckOptions check;
    CLI::App& check_line = *app.add_subcommand("check", "Run firmware and report where its secrets leak");
    add_check_flags(check_line, check);
    add_run_flags(check_line, common, run);
    check_line.callback([&] { status = check_command(common, run, check); });

    std::string name;
    CLI::App& machines_line = *app.add_subcommand("machines", "List the presets, or print one as a machine file");
    CLI::Option* preset = machines_line.add_option("name", name, "A preset");
    CLI::Option* from = machines_line.add_option("--from", run.firmware, "Draft a machine file for this firmware");
    from->type_name("FIRMWARE")->excludes(preset);
    add_placement_flags(machines_line, run.placement);
    machines_line.callback(
        [&] { status = *from ? draft_command(run.firmware, run.placement) : machines_command(name); });

    CLI::App& disasm_line = *app.add_subcommand("disasm", "Disassemble firmware, extension instructions included");
    disasm_line.add_option("firmware", name, "An ELF executable, Intel HEX or a raw binary")->required();
    add_placement_flags(disasm_line, run.placement);
    add_machine_flags(disasm_line, common);
    disasm_line.callback([&] { status = disasm_command(common, name, run.placement); });

    std::vector<std::string> compiler_arguments;
    CLI::App& cc_line =
        *app.add_subcommand("cc", "Build firmware: pzsim cc SOURCES... -o OUT.elf; other flags go to GCC");
    add_machine_flags(cc_line, common);
    cc_line.callback([&] { status = cc_command(common, compiler_arguments); });

    KernelOptions kernel;
    CLI::App& kernel_line = *app.add_subcommand("kernel", "Run a bundled crypto kernel on your inputs, and check it");
    kernel_line.add_option("name", kernel.name, "The kernel; --list shows them");
    kernel_line.add_option("inputs", kernel.inputs, "Values in hex")->type_name("KEY=VALUE");
    kernel_line.add_option("--variant", kernel.variant, "Which code to run")->type_name("NAME");
    kernel_line.add_option("--firmware", kernel.firmware, "Run and check your own variant")->type_name("MY.elf");
    kernel_line.add_flag("--decrypt", kernel.decrypt, "Run a cipher backwards");
    kernel_line.add_flag("--check", kernel.check, "Also report where its secrets leak");
    kernel_line.add_flag("--list", kernel.list, "Show the kernels with their inputs and variants");
    add_measure_flag(kernel_line, kernel.measure);
    add_simulation_flags(kernel_line, common);
    kernel_line.callback([&] { status = kernel_command(common, kernel); });

    TablesOptions tables;
    CLI::App& tables_line = *app.add_subcommand("tables", "Regenerate the papers' tables, checking every output");
    tables_line.add_option("prefixes", tables.prefixes, "Only the cells whose id starts so, such as zone/7");
    add_tables_flags(tables_line, tables);
    add_simulation_flags(tables_line, common);
    tables_line.callback([&] { status = tables_command(common, tables); });

    std::vector<std::string> vary;
    CLI::App& sweep_line =
        *app.add_subcommand("sweep", "Run firmware, or a cell, on each combination of some settings");
    sweep_line.add_option("firmware", run.firmware, "An ELF executable, Intel HEX or a raw binary");
    sweep_line.add_option("--vary", vary, "A setting, or 'machine', and the values to try")
        ->type_name("KEY=A,B,C")
        ->allow_extra_args(false)
        ->required();
    sweep_line.add_option("--cell", tables.prefixes, "Run a cell of the tables, or all whose id starts so")
        ->type_name("ID")
        ->allow_extra_args(false);
    add_placement_flags(sweep_line, run.placement);
    add_measure_flag(sweep_line, run.measure);
    add_tables_flags(sweep_line, tables);
    add_simulation_flags(sweep_line, common);
    sweep_line.callback([&] { status = sweep_command(common, tables, run, vary); });

    CompareOptions compare;
    CLI::App& compare_line =
        *app.add_subcommand("compare", "Set versions of a program side by side; what follows -- goes to each");
    compare_line.add_option("firmware", compare.firmware, "ELF executables; the first is the baseline")->required();
    add_measure_flag(compare_line, compare.measure);
    add_table_format_flag(compare_line, compare.format);
    add_simulation_flags(compare_line, common);
    compare_line.callback([&] { status = compare_command(common, compare); });

    std::vector<std::string> commands;
    for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
    const std::string command = arguments.empty() ? "" : arguments.front();
    if (!command.starts_with('-') && std::find(commands.begin(), commands.end(), command) == commands.end()) {
        throw Error{fmt::format("{}; {}'pzsim --help' lists the commands",
                                command.empty() ? "give a command" : "there is no command '" + command + "'",
                                suggestion(command, commands))};
    }
    // A closed pipe is then an error with a message. A listing just ends, and a compiler would inherit this.
    if (command != "cc" && command != "disasm" && command != "machines") std::signal(SIGPIPE, SIG_IGN);
    if (command == "compare") compare.arguments = take_guest_arguments(arguments);
    if (command == "cc") compiler_arguments = take_compiler_arguments(arguments);
    if (command == "run" || command == "profile" || command == "check" || command == "trace" || command == "sweep")
        run.arguments = take_guest_arguments(arguments);
    try {
        app.parse(std::vector<std::string>{arguments.rbegin(), arguments.rend()});
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& problem) {
        throw Error{
            fmt::format("{}; see 'pzsim {}--help'", problem.what(), command.starts_with('-') ? "" : command + " ")};
    }
    return status;
}

} // namespace
} // namespace pzsim::cli

int main(int count, char** arguments) {
    mallopt(M_MXFAST, 0); // with fast bins, freeing much decoded code takes a fifth as long as decoding it
    try {
        const int status = pzsim::cli::dispatch({arguments + 1, arguments + count});
        pzsim::cli::flush_stdout();
        return status;
    } catch (const std::exception& problem) {
        std::fflush(stdout);
        std::fprintf(stderr, "pzsim: %s\n", problem.what());
        const auto* unfinished = dynamic_cast<const pzsim::tables::Unfinished*>(&problem);
        if (unfinished == nullptr) return pzsim::cli::status::refused;
        return unfinished->hit_limit ? pzsim::cli::status::limit_reached : pzsim::cli::status::guest_fault;
    }
}
