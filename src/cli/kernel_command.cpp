#include "cli/findings.hpp"
#include "cli/output.hpp"
#include "cli/output_paths.hpp"
#include "support/text.hpp"
#include "tables/runner.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace pzsim::cli {
namespace {

using namespace tables;

void list_kernels() {
    constexpr auto row = "{:<16}{:<23}{:<18}{}\n";
    fmt::print(row, "Name", "Inputs", "Outputs", "Variants");
    for (const Kernel& kernel : all_kernels()) {
        std::vector<std::string> variants;
        for (const Variant& variant : kernel.variants) variants.push_back(variant.name);
        fmt::print(row, kernel.name, fmt::format("{}", fmt::join(kernel.inputs, " ")), kernel.outputs,
                   fmt::format("{}{}", fmt::join(variants, ", "), kernel.can_decrypt ? "; --decrypt" : ""));
    }
    fmt::print("\nGive each input as KEY=HEX. Without --variant, pzsim picks the one that suits the machine.\n");
}

// The first preset that can run the variant; failing that the first, which then says what is in the way.
std::string first_able_preset(const Kernel& kernel, const Variant& variant) {
    const std::vector<std::string> presets = MachineConfig::preset_names();
    for (const std::string& preset : presets)
        if (obstacle(kernel, variant, MachineConfig::open(preset)).empty()) return preset;
    return presets.front();
}

struct Choice {
    MachineConfig machine;
    std::string variant;
    Code code;
};

Choice choose(const CommonOptions& common, const KernelOptions& options, const Kernel& kernel) {
    const auto variants =
        options.variant.empty() ? kernel.default_variants() : std::vector{&kernel.variant(options.variant)};
    const Variant* variant = variants.front();
    if (!options.firmware.empty()) {
        const Firmware firmware = Firmware::open(options.firmware);
        const MachineConfig machine = common.open_machine(firmware.default_machine());
        const bool in_zone = variant->protection != Protection::None && has_zone(machine);
        return {machine, options.firmware, {firmware, "pz_kernel", in_zone}};
    }
    const MachineConfig machine =
        common.open_machine(common.machine.empty() ? first_able_preset(kernel, *variant) : "");
    const auto able =
        std::ranges::find_if(variants, [&](const Variant* one) { return obstacle(kernel, *one, machine).empty(); });
    if (able != variants.end()) variant = *able;
    return {machine, variant->name, Code::bundled(kernel, *variant, machine)};
}

void print_run(const Kernel& kernel, const Choice& choice, const KernelRun& run, bool quiet) {
    for (const auto& [name, value] : run.outputs) fmt::print("{} = {}\n", name, value);
    fmt::print("cycles = {}\n", run.kernel.cycles);
    if (quiet) return;
    std::fflush(stdout);
    fmt::print(stderr, "pzsim: {} ({}) on {}, {} by {}\n", kernel.name, choice.variant, choice.machine.name(),
               run.is_right() ? "checked" : "found wrong", kernel.checked_by);
    print_cycles(choice.machine, run.kernel.cycles, run.kernel.instructions);
    if (choice.code.in_zone) print_count("scratchpad", run.scratchpad_bytes, "  bytes, stack included");
    print_regions(run.regions);
}

nlohmann::ordered_json to_json(const CommonOptions& common, const Kernel& kernel, const Choice& choice,
                               const KernelRun& run) {
    const auto object = [](const Outputs& outputs) {
        nlohmann::ordered_json result;
        for (const auto& [name, value] : outputs) result[name] = value;
        return result;
    };
    return {{"kernel", kernel.name},
            {"variant", choice.variant},
            {"machine", choice.machine.name()},
            {"engine", engine_name(common.engine)},
            {"cycles", run.kernel.cycles},
            {"instructions", run.kernel.instructions},
            {"scratchpad_bytes", run.scratchpad_bytes},
            {"outputs", object(run.outputs)},
            {"checked_by", kernel.checked_by},
            {"correct", run.is_right()},
            {"stalls", run.counters.stalls},
            {"regions", regions_json(run.regions)},
            {"version", version()},
            {"settings", settings_json(choice.machine)}};
}

} // namespace

int kernel_command(const CommonOptions& common, const KernelOptions& options) {
    if (options.list) {
        list_kernels();
        return 0;
    }
    if (options.name.empty()) throw Error{"give a kernel and its inputs; 'pzsim kernel --list' shows them"};
    const Kernel kernel = find_kernel(options.name);
    const Choice choice = choose(common, options, kernel);
    const Task task = kernel.task(options.inputs, options.decrypt);
    const bool prints = !check_paths(common, {{}, {{"the firmware", options.firmware}}});

    ProgressLine progress{common.quiet};
    const auto show = [&](uint64_t cycles) { progress.show(grouped(cycles) + " cycles"); };
    const auto print = [&](std::string_view text) {
        progress.clear();
        fmt::print(stderr, "{}", text);
    };
    const KernelRun run = run_kernel(choice.machine, choice.code, task,
                                     {common.engine, common.max_cycles, options.measure, show, print, options.check});
    progress.clear();

    if (prints) print_run(kernel, choice, run, common.quiet);
    nlohmann::ordered_json document = to_json(common, kernel, choice, run);
    if (options.check) {
        if (!run.has_read_secret)
            throw Error{"the kernel read no secret, so --check shows nothing; give it secret input that is not empty"};
        document["findings"] = findings_json(run.findings);
        fmt::print(prints ? stdout : stderr, "{}", findings_text(run.findings));
    }
    write_json(common.json, document);
    if (run.is_right()) return run.findings.empty() ? 0 : status::leak;
    fmt::print(stderr, "pzsim: the result is wrong; {} gives\n", kernel.checked_by);
    for (const auto& [name, value] : run.expected) fmt::print(stderr, "  {} = {}\n", name, value);
    return status::wrong_result;
}

} // namespace pzsim::cli
