// A comparison as tables and as CSV.
#include "support/escaping.hpp"
#include "support/text.hpp"
#include "tables/reports/formats.hpp"

#include <fmt/core.h>

namespace pzsim::tables {

Document lay_out(const Comparison& comparison) {
    const Line header{"firmware",       "calls",         "cycles",   "instructions",
                      "function bytes", "program bytes", "speed-up", "output"};
    Document document;
    for (const Comparison::Row& row : comparison.rows) {
        const Comparison::Run& run = comparison.runs[row.run];
        if (row.run == 0)
            document.tables.emplace_back(row.symbol.empty() ? "The whole program" : row.symbol,
                                         Grid{header, {}, {}, 1});
        const char* const verdict = run.difference.empty() ? "same" : "DIFFERS";
        document.tables.back().second.rows.push_back(
            {run.firmware, grouped(row.region.calls), grouped(row.region.cycles), grouped(row.region.instructions),
             row.symbol.empty() ? "-" : grouped(row.function_bytes), grouped(run.program_bytes),
             fmt::format("{:.2f}", row.speed_up), row.run == 0 ? "baseline" : verdict});
    }
    std::string machines;
    for (const Comparison::Run& run : comparison.runs)
        machines += fmt::format("{}{} on {}", machines.empty() ? "" : ", ", run.firmware, run.machine.name());
    document.preamble.push_back(fmt::format("pzsim {} ran {}.", version(), machines));
    return document;
}

std::string as_csv(const Comparison& comparison) {
    std::string text =
        "region,firmware,machine,calls,cycles,instructions,function_bytes,program_bytes,speed_up,same_output\n";
    for (const Comparison::Row& row : comparison.rows) {
        const Comparison::Run& run = comparison.runs[row.run];
        text += fmt::format("{},{},{},{},{},{},{},{},{:.4f},{}\n", csv(row.symbol), csv(run.firmware),
                            csv(run.machine.name()), row.region.calls, row.region.cycles, row.region.instructions,
                            row.symbol.empty() ? "" : std::to_string(row.function_bytes), run.program_bytes,
                            row.speed_up, run.difference.empty());
    }
    return text;
}

} // namespace pzsim::tables
