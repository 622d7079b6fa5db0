// The command line: what each command takes. The commands themselves are in the files beside this one.
#include "cli/commands.hpp"
#include "cli/output.hpp"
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

using Arguments = std::vector<std::string>;

constexpr const char* any_firmware = "An ELF executable, Intel HEX or a raw binary";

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

// Each value has the flag before it, so that the firmware may follow.
CLI::Option* add_list(CLI::App& command, const std::string& flag, const std::string& type,
                      std::vector<std::string>& values, const std::string& help) {
    return command.add_option(flag, values, help)->type_name(type)->allow_extra_args(false);
}

void add_machine_flags(CLI::App& command, CommonOptions& common) {
    command.add_option("--machine", common.machine, "A preset, or a machine file")->type_name("NAME|FILE.toml");
    add_list(command, "--set", "KEY=VALUE", common.settings, "Change one setting of the machine");
    add_list(command, "--plugin", "FILE.so", common.plugins,
             "Add a plug-in's instructions and devices; it runs as native code");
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
    add_list(command, "--measure", "SYMBOL", symbols, "Count the calls of a function");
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
    command.add_option("firmware", run.firmware, any_firmware)->required();
    add_placement_flags(command, run.placement);
    command.add_option("--dir", run.folder, "Let the guest use the files under this folder")->type_name("DIR");
    add_list(command, "--stop-at", "SYMBOL|ADDRESS", run.stop_at, "End the run there, with status 0");
    add_measure_flag(command, run.measure);
    add_simulation_flags(command, common);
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

// Throws CLI::Success for --help and --version.
void parse(CLI::App& command, const Arguments& arguments) {
    CLI::App& app = command.get_parent() != nullptr ? *command.get_parent() : command;
    app.parse(Arguments{arguments.rbegin(), arguments.rend()});
}

// Returns what follows "--", which is the guest's.
Arguments parse_up_to_dashes(CLI::App& command, const Arguments& arguments) {
    const auto dashes = std::ranges::find(arguments, "--");
    parse(command, {arguments.begin(), dashes});
    return {dashes == arguments.end() ? dashes : dashes + 1, arguments.end()};
}

int run_line(CLI::App& command, const Arguments& arguments, CommonOptions& common) {
    RunOptions run;
    add_run_flags(command, common, run);
    command.add_option("--signature", run.signature, "Write the signature of a riscv-arch-test")->type_name("FILE");
    command.add_option("--save-checkpoint", run.save_checkpoint, "Save the machine's state when the run ends")
        ->type_name("FILE");
    command.add_option("--restore", run.restore, "Go on from a checkpoint of this firmware")->type_name("FILE");
    uint16_t port = 0;
    const CLI::Option* gdb =
        add_count(command, "--gdb", port, UINT16_MAX, "Wait for GDB on this port of 127.0.0.1; 0 for any")
            ->type_name("PORT");
    ProfileOptions profile;
    profile.prints = false;
    add_baseline_flags(command, profile);
    command.get_option("--baseline")->excludes("--gdb");
    run.arguments = parse_up_to_dashes(command, arguments);
    if (*gdb) return gdb_command(common, run, port);
    return profile.baseline.empty() ? run_command(common, run) : profile_command(common, run, profile);
}

int profile_line(CLI::App& command, const Arguments& arguments, CommonOptions& common) {
    RunOptions run;
    ProfileOptions profile;
    command.add_option("--format", profile.format, "By default text, or what the name after -o suggests")
        ->transform(CLI::IsMember({"text", "callgrind", "html"}, CLI::ignore_case));
    command.add_option("-o,--output", profile.output, "Write the profile there, not to stdout")->type_name("FILE");
    command.add_option("--html", profile.html, "Also write the page")->type_name("FILE");
    add_count(command, "--top", profile.top, UINT32_MAX, "Rows in each table of the text; by default 20, and 0 is all");
    add_baseline_flags(command, profile);
    add_run_flags(command, common, run);
    command.add_option("--restore", run.restore, "Profile from a checkpoint of this firmware on")->type_name("FILE");
    run.arguments = parse_up_to_dashes(command, arguments);
    return profile_command(common, run, profile);
}

int trace_line(CLI::App& command, const Arguments& arguments, CommonOptions& common) {
    RunOptions run;
    TraceOptions trace;
    std::string path;
    const std::vector<std::string> formats{"text", "spike", "konata", "perfetto"}; // as in TraceFormat
    const auto choose_format = [&trace, formats](const std::string& name) {
        trace.format = TraceFormat(std::find(formats.begin(), formats.end(), name) - formats.begin());
    };
    command.add_option_function<std::string>("--format", choose_format, "A pipeline diagram, or another tool's format")
        ->transform(CLI::IsMember(formats, CLI::ignore_case));
    command.add_option("-o,--output", path, "Write the trace there, not to stdout")->type_name("FILE");
    add_list(command, "--only", "SYMBOL", trace.only, "Trace only the calls of this function");
    add_count(command, "--from-cycle", trace.from_cycle, UINT64_MAX, "Trace nothing before this cycle");
    add_count(command, "--to-cycle", trace.to_cycle, UINT64_MAX, "End the trace and the run before this cycle");
    add_run_flags(command, common, run);
    run.arguments = parse_up_to_dashes(command, arguments);
    return trace_command(common, run, trace, path);
}

int check_line(CLI::App& command, const Arguments& arguments, CommonOptions& common) {
    RunOptions run;
    CheckOptions check;
    add_list(command, "--secret", "SYMBOL", check.secrets, "Whatever is read from this object is secret");
    add_list(command, "--public", "SYMBOL", check.publics, "Whatever is stored in this object is public");
    add_list(command, "--allow", "FILE", check.allow, "A list of accepted findings");
    command.add_option("--sarif", check.sarif, "Write the findings as SARIF; - is stdout")->type_name("FILE");
    add_run_flags(command, common, run);
    run.arguments = parse_up_to_dashes(command, arguments);
    return check_command(common, run, check);
}

int machines_line(CLI::App& command, const Arguments& arguments, CommonOptions& /*unused*/) {
    std::string name, firmware;
    Placement placement;
    CLI::Option* preset = command.add_option("name", name, "A preset");
    CLI::Option* from = command.add_option("--from", firmware, "Draft a machine file for this firmware");
    from->type_name("FIRMWARE")->excludes(preset);
    add_placement_flags(command, placement);
    parse(command, arguments);
    return *from ? draft_command(firmware, placement) : machines_command(name);
}

int disasm_line(CLI::App& command, const Arguments& arguments, CommonOptions& common) {
    std::string firmware;
    Placement placement;
    command.add_option("firmware", firmware, any_firmware)->required();
    add_placement_flags(command, placement);
    add_machine_flags(command, common);
    parse(command, arguments);
    return disasm_command(common, firmware, placement);
}

// GCC's flags are not pzsim's to parse, so only pzsim's own are picked out, wherever they stand.
int cc_line(CLI::App& command, const Arguments& arguments, CommonOptions& common) {
    Arguments own{arguments.begin(), std::ranges::find(arguments, "cc") + 1}, compilers;
    for (size_t n = own.size(); n < arguments.size(); ++n) {
        const std::string flag = arguments[n].substr(0, arguments[n].find('='));
        const bool takes_value = flag == "--machine" || flag == "--set" || flag == "--plugin";
        (takes_value || flag == "--help" || flag == "-h" ? own : compilers).push_back(arguments[n]);
        if (takes_value && flag == arguments[n] && n + 1 < arguments.size()) own.push_back(arguments[++n]);
    }
    add_machine_flags(command, common);
    parse(command, own);
    return cc_command(common, compilers);
}

int kernel_line(CLI::App& command, const Arguments& arguments, CommonOptions& common) {
    KernelOptions kernel;
    command.add_option("name", kernel.name, "The kernel; --list shows them");
    command.add_option("inputs", kernel.inputs, "Values in hex")->type_name("KEY=VALUE");
    command.add_option("--variant", kernel.variant, "Which code to run")->type_name("NAME");
    command.add_option("--firmware", kernel.firmware, "Run and check your own variant")->type_name("MY.elf");
    command.add_flag("--decrypt", kernel.decrypt, "Run a cipher backwards");
    command.add_flag("--check", kernel.check, "Also report where its secrets leak");
    command.add_flag("--list", kernel.list, "Show the kernels with their inputs and variants");
    add_measure_flag(command, kernel.measure);
    add_simulation_flags(command, common);
    parse(command, arguments);
    return kernel_command(common, kernel);
}

int tables_line(CLI::App& command, const Arguments& arguments, CommonOptions& common) {
    TablesOptions tables;
    command.add_option("prefixes", tables.prefixes, "Only the cells whose id starts so, such as zone/7");
    add_tables_flags(command, tables);
    add_simulation_flags(command, common);
    parse(command, arguments);
    return tables_command(common, tables);
}

int sweep_line(CLI::App& command, const Arguments& arguments, CommonOptions& common) {
    RunOptions run;
    TablesOptions tables;
    std::vector<std::string> vary;
    command.add_option("firmware", run.firmware, any_firmware);
    add_list(command, "--vary", "KEY=A,B,C", vary, "A setting, or 'machine', and the values to try")->required();
    add_list(command, "--cell", "ID", tables.prefixes, "Run a cell of the tables, or all whose id starts so");
    add_placement_flags(command, run.placement);
    add_measure_flag(command, run.measure);
    add_tables_flags(command, tables);
    add_simulation_flags(command, common);
    run.arguments = parse_up_to_dashes(command, arguments);
    return sweep_command(common, tables, run, vary);
}

int compare_line(CLI::App& command, const Arguments& arguments, CommonOptions& common) {
    CompareOptions compare;
    command.add_option("firmware", compare.firmware, "ELF executables; the first is the baseline")->required();
    add_measure_flag(command, compare.measure);
    add_table_format_flag(command, compare.format);
    add_simulation_flags(command, common);
    compare.arguments = parse_up_to_dashes(command, arguments);
    return compare_command(common, compare);
}

struct Command {
    const char *name, *summary;
    int (*parse_and_run)(CLI::App&, const Arguments&, CommonOptions&);
};

constexpr std::array commands{
    Command{"run", "Run firmware and count its cycles; what follows -- goes to it", run_line},
    Command{"profile", "Run firmware and show where its cycles go", profile_line},
    Command{"trace", "Run firmware and write what each instruction does, and when", trace_line},
    Command{"check", "Run firmware and report where its secrets leak", check_line},
    Command{"machines", "List the presets, or print one as a machine file", machines_line},
    Command{"disasm", "Disassemble firmware, extension instructions included", disasm_line},
    Command{"cc", "Build firmware: pzsim cc SOURCES... -o OUT.elf; other flags go to GCC", cc_line},
    Command{"kernel", "Run a bundled crypto kernel on your inputs, and check it", kernel_line},
    Command{"tables", "Regenerate the papers' tables, checking every output", tables_line},
    Command{"sweep", "Run firmware, or a cell, on each combination of some settings", sweep_line},
    Command{"compare", "Set versions of a program side by side; what follows -- goes to each", compare_line}};

// Only the command that is named gets its flags: setting up all of them would take a third of a short run.
int dispatch(const Arguments& arguments) {
    CLI::App app{"A cycle-accurate simulator of RISC cores with a protected zone for cryptography.", "pzsim"};
    app.set_version_flag("--version", fmt::format("pzsim {}", version()));
    app.require_subcommand(1);
    const auto word = std::ranges::find_if(arguments, [](const std::string& text) { return !text.starts_with('-'); });
    const std::string name = word == arguments.end() ? "" : *word;
    // A closed pipe is then an error with a message. A listing just ends, and a compiler would inherit this.
    if (name != "cc" && name != "disasm" && name != "machines") std::signal(SIGPIPE, SIG_IGN);
    try {
        CommonOptions common;
        for (const Command& command : commands)
            if (command.name == name)
                return command.parse_and_run(*app.add_subcommand(name, command.summary), arguments, common);

        std::vector<std::string> names;
        names.reserve(commands.size());
        for (const Command& command : commands)
            names.push_back(app.add_subcommand(command.name, command.summary)->get_name());
        if (word != arguments.begin()) parse(app, arguments);
        throw Error{fmt::format("{}; {}'pzsim --help' lists the commands",
                                name.empty() ? "give a command" : "there is no command '" + name + "'",
                                suggestion(name, names))};
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& problem) {
        throw Error{
            fmt::format("{}; see 'pzsim {}--help'", problem.what(), word == arguments.begin() ? name + " " : "")};
    }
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
