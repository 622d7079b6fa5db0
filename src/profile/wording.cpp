#include "profile/wording.hpp"

#include "support/escaping.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pzsim::profile {
namespace {

struct Lookups {
    const char *part, *others, *misses;
    bool others_include_misses;
};

constexpr std::array lookups{Lookups{"instruction cache", "icache_hits", "icache_misses", false},
                             Lookups{"data cache", "dcache_hits", "dcache_misses", false},
                             Lookups{"branch predictor", "predictions", "mispredictions", true}};

constexpr std::array<std::pair<std::string_view, std::string_view>, 20> explanations{
    {{"executing", "one cycle for each instruction"},
     {"load_use", "waiting for the result of a load"},
     {"multiply_use", "waiting for a product"},
     {"branch", "fetching again after a branch"},
     {"jump", "fetching again after a jump, a call or a return"},
     {"divide", "a division takes several cycles"},
     {"memory_port", "an access takes several cycles"},
     {"multiply", "a multiplication takes several cycles"},
     {"result_use", "waiting for the result of another instruction"},
     {"fetch", "the instruction has not arrived yet"},
     {"wait_state", "a slow memory or device"},
     {"execute", "an instruction takes several cycles"},
     {"system", "a control register or a fence holds the pipeline"},
     {"icache_miss", "a miss in the instruction cache"},
     {"dcache_miss", "a miss in the data cache"},
     {"write_buffer", "the write buffer is full"},
     {"store_overlap", "a load meets a store that is still under way"},
     {"trap", "entering a trap handler"},
     {"idle", "waiting for an interrupt"},
     {"fill", "before the first instruction and after the last"}}};

} // namespace

std::string_view explanation(std::string_view cause) {
    const auto found = std::ranges::find_if(explanations, [&](const auto& entry) { return entry.first == cause; });
    return found == explanations.end() ? "waiting for this unit, or for its result" : found->second;
}

std::string percent(uint64_t part, uint64_t whole) {
    return fmt::format("{:.1f}%", whole == 0 ? 0 : 100 * double(part) / double(whole));
}

std::vector<std::pair<std::string, uint64_t>> ranked_stalls(const Counters& counters) {
    std::vector<std::pair<std::string, uint64_t>> stalls{counters.stalls.begin(), counters.stalls.end()};
    std::erase_if(stalls, [](const auto& stall) { return stall.second == 0; });
    std::ranges::stable_sort(stalls, std::greater{}, [](const auto& stall) { return stall.second; });
    return stalls;
}

std::string main_stalls(const Counters& counters, size_t most) {
    std::vector<std::string> parts;
    for (const auto& [cause, cycles] : ranked_stalls(counters))
        if (parts.size() < most && cycles >= counters.cycles / 1000)
            parts.push_back(cause + " " + percent(cycles, counters.cycles));
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string short_place(const std::string& file, uint32_t line) {
    return file.empty() ? "" : fmt::format("{}:{}", printable(file.substr(file.rfind('/') + 1)), line);
}

std::string place_of(const Profile& profile, const Profile::Instruction& instruction) {
    const std::string name = printable(profile.functions[instruction.function].name);
    const CodePlace& place = instruction.places.back();
    return place.file.empty() ? name : fmt::format("{} ({})", name, short_place(place.file, place.line));
}

std::string headline(const Profile& profile) {
    const Counters& all = profile.counters;
    return fmt::format("{} cycles and {} instructions on {}: {:.2f} cycles per instruction.", grouped(all.cycles),
                       grouped(all.instructions), printable(profile.machine),
                       double(all.cycles) / double(std::max<uint64_t>(all.instructions, 1)));
}

std::string describe_loop(const Profile& profile) {
    const Profile::Loop& loop = profile.hottest_loop.value();
    const auto last = std::ranges::upper_bound(profile.instructions, loop.last, {}, &Profile::Instruction::pc) - 1;
    const std::string stalls = main_stalls(loop.self, 3);
    return fmt::format("The hottest loop is in {}, from 0x{:08x} to 0x{:08x}. It takes {} of the run: {} turns of "
                       "{:.1f} cycles{}.",
                       place_of(profile, *last), loop.first, loop.last,
                       percent(loop.self.cycles, profile.counters.cycles), grouped(loop.turns),
                       double(loop.self.cycles) / double(std::max<uint64_t>(loop.turns, 1)),
                       stalls.empty() ? "" : ", with " + stalls);
}

std::vector<std::string> caveats(const Profile& profile) {
    std::vector<std::string> notes;
    if (profile.lines.empty()) notes.emplace_back("There are no source lines: build with -g, and install libdw.");
    if (!profile.has_all_calls)
        notes.emplace_back("There were too many chains of calls to keep, so some totals are too low.");
    return notes;
}

std::vector<std::string> miss_events(const Profile& profile) {
    std::vector<std::string> names;
    for (const Lookups& kind : lookups)
        if (profile.counters.events.contains(kind.misses)) names.emplace_back(kind.misses);
    return names;
}

uint64_t count_of(const std::map<std::string, uint64_t>& counts, const std::string& name) {
    const auto found = counts.find(name);
    return found == counts.end() ? 0 : found->second;
}

Grid causes_grid(const Profile& profile) {
    const Counters& all = profile.counters;
    Grid grid{{"Cause", "Cycles", "Share"},
              {{"executing", grouped(all.instructions), percent(all.instructions, all.cycles)}},
              {},
              0};
    for (const auto& [cause, cycles] : ranked_stalls(all))
        grid.rows.push_back({cause, grouped(cycles), percent(cycles, all.cycles)});
    return grid;
}

Grid units_grid(const Profile& profile) {
    Grid grid{{"Unit", "Instructions", "Share"}, {}, {}, 0};
    const bool has_use = std::ranges::any_of(profile.units, [](const auto& unit) { return unit.use.has_value(); });
    if (has_use) grid.header.emplace_back("Busy");
    for (const Profile::Unit& unit : profile.units) {
        grid.rows.push_back(
            {unit.name, grouped(unit.operations), percent(unit.operations, profile.counters.instructions)});
        if (has_use) grid.rows.back().push_back(unit.use ? fmt::format("{:.1f}%", 100 * *unit.use) : "");
    }
    return grid;
}

Grid caches_grid(const Profile& profile) {
    const auto& events = profile.counters.events;
    Grid grid{{"Part", "Lookups", "Misses", "Share"}, {}, {}, 0};
    for (const Lookups& kind : lookups) {
        if (!events.contains(kind.misses)) continue;
        const uint64_t misses = events.at(kind.misses);
        const uint64_t all = count_of(events, kind.others) + (kind.others_include_misses ? 0 : misses);
        grid.rows.push_back({kind.part, grouped(all), grouped(misses), percent(misses, all)});
    }
    return grid;
}

} // namespace pzsim::profile
