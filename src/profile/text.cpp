#include "support/text.hpp"
#include "profile/wording.hpp"
#include "support/escaping.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pzsim {
namespace {

using namespace profile;

constexpr size_t stalls_in_a_row = 3;

// The hottest items, each with `numbers`, its misses, `words` and its stalls.
template <class Item, class Describe>
std::string ranking(const Profile& profile, const std::vector<Item>& items, size_t rows, Line numbers,
                    const Line& words, Describe describe) {
    std::vector<const Item*> hottest;
    hottest.reserve(items.size());
    for (const Item& item : items) hottest.push_back(&item);
    std::ranges::stable_sort(hottest, std::greater{}, [](const Item* item) { return item->self.cycles; });
    hottest.resize(std::min(rows, hottest.size()));

    const std::vector<std::string> misses = miss_events(profile);
    const auto first_miss = ptrdiff_t(numbers.size());
    Grid grid{std::move(numbers), {}, {}, words.size() + 1, 0};
    grid.header.insert(grid.header.end(), misses.begin(), misses.end());
    grid.header.insert(grid.header.end(), words.begin(), words.end());
    grid.header.emplace_back("Stalls");
    for (const Item* item : hottest) {
        Line& row = grid.rows.emplace_back(describe(*item));
        row.insert(row.begin(), {grouped(item->self.cycles), percent(item->self.cycles, profile.counters.cycles)});
        for (size_t n = 0; n < misses.size(); ++n)
            row.insert(row.begin() + first_miss + ptrdiff_t(n), grouped(count_of(item->self.events, misses[n])));
        row.push_back(main_stalls(item->self, stalls_in_a_row));
    }
    const size_t rest = items.size() - hottest.size();
    return "\n" + aligned(grid) + (rest == 0 ? "" : fmt::format("and {} more\n", grouped(rest)));
}

} // namespace

std::string profile_as_text(const Profile& profile, size_t rows) {
    std::string text = fmt::format("{}: {}\n", printable(profile.firmware), headline(profile));
    text += ranking(profile, profile.functions, rows, {"Self", "Share", "Total", "Share", "Calls"}, {"Function"},
                    [&](const Profile::Function& function) -> Line {
                        return {grouped(function.total.cycles), percent(function.total.cycles, profile.counters.cycles),
                                grouped(function.calls), printable(function.name)};
                    });
    if (!profile.lines.empty()) {
        text += ranking(profile, profile.lines, rows, {"Cycles", "Share"}, {"Line", "Function"},
                        [](const Profile::Line& line) -> Line {
                            return {short_place(line.file, line.line), printable(line.function)};
                        });
    }
    text += ranking(profile, profile.instructions, rows, {"Cycles", "Share", "Runs"}, {"Address", "Instruction", "In"},
                    [&](const Profile::Instruction& instruction) -> Line {
                        return {grouped(instruction.self.instructions), fmt::format("{:08x}", instruction.pc),
                                instruction.text, place_of(profile, instruction)};
                    });
    for (const Grid& grid : {causes_grid(profile), units_grid(profile), caches_grid(profile)})
        if (!grid.rows.empty()) text += "\n" + aligned(grid);
    if (profile.hottest_loop) text += "\n" + describe_loop(profile) + "\n";
    for (const std::string& note : caveats(profile)) text += "\n" + note + "\n";
    return text;
}

} // namespace pzsim
