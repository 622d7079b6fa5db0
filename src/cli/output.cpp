#include "cli/output.hpp"

#include "support/text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <cmath>

namespace pzsim::cli {

ProgressLine::ProgressLine(bool quiet)
    : enabled_(!quiet && isatty(STDERR_FILENO) != 0),
      next_update_(std::chrono::steady_clock::now() + std::chrono::milliseconds{500}) {}

void ProgressLine::show(std::string_view text) {
    const auto now = std::chrono::steady_clock::now();
    if (!enabled_ || now < next_update_) return;
    next_update_ = now + std::chrono::milliseconds{100};
    visible_ = true;
    fmt::print(stderr, "\r{}\x1b[K", text);
}

void ProgressLine::clear() {
    if (std::exchange(visible_, false)) std::fputs("\r\x1b[K", stderr);
}

void flush_stdout() {
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
        throw Error{"can't write to standard output; check that it is open and that its disk has room"};
}

void print_count(std::string_view label, uint64_t count, std::string_view remark) {
    fmt::print(stderr, "  {:<22}{:>15}{}\n", label, grouped(count), remark);
}

void print_cycles(const MachineConfig& config, uint64_t cycles, uint64_t instructions) {
    const auto clock_hz = double(*config.number("core.clock_hz"));
    print_count("cycles", cycles,
                fmt::format("  {:.3f} ms at {:g} MHz", 1e3 * double(cycles) / clock_hz, clock_hz / 1e6));
    print_count("instructions", instructions);
}

void print_regions(const std::map<std::string, Region>& regions) {
    for (const auto& [name, region] : regions) {
        print_count(name, region.cycles,
                    fmt::format("  cycles in {} call{}, {} instructions", grouped(region.calls),
                                region.calls == 1 ? "" : "s", grouped(region.instructions)));
    }
}

std::string_view engine_name(Engine engine) {
    return engine == Engine::Jit ? "jit" : "reference";
}

nlohmann::ordered_json number_json(std::optional<double> value) {
    if (!value) return {};
    return *value == std::round(*value) ? nlohmann::ordered_json(std::llround(*value)) : nlohmann::ordered_json(*value);
}

nlohmann::ordered_json place_json(const CodePlace& place) {
    return {{"pc", place.pc}, {"function", place.function}, {"file", place.file}, {"line", place.line}};
}

nlohmann::ordered_json settings_json(const MachineConfig& config) {
    nlohmann::ordered_json result;
    for (const auto& setting : config.settings())
        std::visit([&](const auto& value) { result[setting.first] = value; }, setting.second);
    return result;
}

nlohmann::ordered_json regions_json(const std::map<std::string, Region>& regions) {
    auto result = nlohmann::ordered_json::object();
    for (const auto& [name, region] : regions)
        result[name] = {{"calls", region.calls}, {"cycles", region.cycles}, {"instructions", region.instructions}};
    return result;
}

} // namespace pzsim::cli
