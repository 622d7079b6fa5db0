// For each function: who calls it and what it calls, its source, and its assembly.
#include "profile/page_parts.hpp"
#include "support/escaping.hpp"
#include "support/input_file.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

namespace pzsim::profile {
namespace {

constexpr size_t largest_source_kib = 16 << 10;
constexpr uint32_t lines_around = 2;
constexpr size_t longest_line = 400;

void accumulate(Counters& sum, const Counters& more) {
    sum.cycles += more.cycles;
    sum.instructions += more.instructions;
    for (const auto& [cause, cycles] : more.stalls) sum.stalls[cause] += cycles;
    for (const auto& [event, count] : more.events) sum.events[event] += count;
}

class Annotator {
public:
    Annotator(const Profile& profile, const Palette& palette)
        : profile_(profile), palette_(palette), code_(profile.functions.size()), callers_(code_.size()),
          callees_(code_.size()) {
        for (const Profile::Instruction& instruction : profile.instructions)
            code_[instruction.function].push_back(&instruction);
        for (const Profile::Call& call : profile.calls) {
            for (Calls* calls : {&callers_[call.callee][call.caller], &callees_[call.caller][call.callee]})
                *calls = {calls->count + call.count, calls->cycles + call.total.cycles};
            called_from_[call.site] += call.total.cycles;
        }
    }

    std::string section(size_t index) {
        const Profile::Function& function = profile_.functions[index];
        const std::string stalls = main_stalls(function.self, SIZE_MAX);
        return fmt::format("<section id=f{} class=function><h3><code>{}</code> <small>{}</small></h3>\n"
                           "<p>{} cycles of its own ({}) and {} in all, in {} call{}.{}</p>\n{}{}"
                           "<div class=panes>{}{}</div></section>\n",
                           index, as_html(function.name), html(short_place(function.file, function.line)),
                           grouped(function.self.cycles), percent(function.self.cycles, profile_.counters.cycles),
                           grouped(function.total.cycles), grouped(function.calls), function.calls == 1 ? "" : "s",
                           stalls.empty() ? "" : " Stalls: " + html(stalls) + ".",
                           neighbours("Called by", callers_[index]), neighbours("Calls", callees_[index]),
                           source(index), assembly(index));
    }

private:
    struct Calls {
        uint64_t count = 0, cycles = 0;
    };
    struct SourceLine {
        Counters self{};
        uint64_t called = 0;
    };
    // What one function of the source has in one file.
    struct Excerpt {
        std::string file, function;
        std::map<uint32_t, SourceLine> lines{};
    };

    std::string neighbours(std::string_view label, const std::map<size_t, Calls>& by_function) const {
        std::vector<std::pair<size_t, Calls>> sorted{by_function.begin(), by_function.end()};
        std::ranges::stable_sort(sorted, std::greater{}, [](const auto& entry) { return entry.second.cycles; });
        std::string text;
        for (const auto& [function, calls] : sorted)
            text += fmt::format("<span>{} <small>{}×{}</small></span> ", function_link(profile_, function),
                                grouped(calls.count),
                                calls.cycles == 0 ? ", recursive" : ", " + grouped(calls.cycles) + " cycles");
        return text.empty() ? "" : fmt::format("<p class=calls><b>{}</b> {}</p>\n", label, text);
    }

    // Empty if it can't be read.
    const std::vector<std::string>& lines_of(const std::string& file) {
        const auto [entry, is_new] = files_.try_emplace(file);
        try {
            std::error_code ignored;
            const bool reads = is_new && std::filesystem::is_regular_file(file, ignored);
            std::istringstream text{reads ? read_input_file(file, "source code", largest_source_kib) : ""};
            for (std::string line; std::getline(text, line);) entry->second.push_back(line.substr(0, longest_line));
        } catch (const Error&) {
        }
        return entry->second;
    }

    // A line has the cycles of the code that was inlined there too. The function itself comes first.
    std::vector<Excerpt> excerpts(size_t function) {
        std::vector<Excerpt> found;
        for (const Profile::Instruction* instruction : code_[function]) {
            for (auto place = instruction->places.rbegin(); place != instruction->places.rend(); ++place) {
                if (place->file.empty()) continue;
                auto excerpt = std::ranges::find_if(found, [&](const Excerpt& known) {
                    return known.file == place->file && known.function == place->function;
                });
                if (excerpt == found.end()) excerpt = found.insert(excerpt, {place->file, place->function});
                accumulate(excerpt->lines[place->line].self, instruction->self);
                excerpt->lines[place->line].called += called_from_[instruction->pc];
            }
        }
        return found;
    }

    std::string line_key(const std::string& file, uint32_t line) {
        return fmt::format("{}:{}", file_numbers_.try_emplace(file, file_numbers_.size()).first->second, line);
    }

    std::string cost_cells(const Counters& self, uint64_t most) const {
        return fmt::format("<td class=n>{}<td>{}", grouped(self.cycles), palette_.bar(self, most));
    }

    std::string source(size_t function) {
        const std::vector<Excerpt> parts = excerpts(function);
        if (parts.empty()) return "";
        uint64_t most = 1;
        for (const Excerpt& excerpt : parts)
            for (const auto& [number, line] : excerpt.lines) most = std::max(most, line.self.cycles);
        std::string text = "<div class=\"scroll source\"><table><thead><tr><th class=n>Cycles<th><th class=n>Line<th "
                           "class=wide>Source<tbody>\n";
        for (const Excerpt& excerpt : parts) {
            const std::vector<std::string>& lines = lines_of(excerpt.file);
            text += fmt::format("<tr class=file><td colspan=4 title=\"{}\">{} in {}{}{}\n", as_html(excerpt.file),
                                as_html(excerpt.function), as_html(excerpt.file.substr(excerpt.file.rfind('/') + 1)),
                                excerpt.function == profile_.functions[function].name ? "" : ", inlined",
                                lines.empty() ? " (the file can't be read)" : "");
            text += source_rows(excerpt, lines, most, &excerpt == &parts.front() ? lines_around : 0);
        }
        return text + "</table></div>";
    }

    std::string source_rows(const Excerpt& excerpt, const std::vector<std::string>& lines, uint64_t most,
                            uint32_t around) {
        std::set<uint32_t> shown;
        for (const auto& [number, line] : excerpt.lines) {
            shown.insert(number);
            for (uint32_t near = std::max(number, around + 1) - around; near <= lines.size() && near <= number + around;
                 ++near)
                shown.insert(near);
        }
        std::string text;
        for (const uint32_t number : shown) {
            const auto line = excerpt.lines.find(number);
            const bool has_run = line != excerpt.lines.end();
            text += fmt::format("<tr data-l={}{}>{}<td class=\"n faint\">{}<td><code>{}</code>{}\n",
                                line_key(excerpt.file, number),
                                number != *shown.begin() && !shown.contains(number - 1) ? " class=gap" : "",
                                has_run ? cost_cells(line->second.self, most) : "<td><td>", number,
                                number - 1 < lines.size() ? as_html(lines[number - 1]) : "",
                                has_run ? called(line->second.called) : "");
        }
        return text;
    }

    static std::string called(uint64_t cycles) {
        return cycles == 0 ? "" : fmt::format(" <small>+{} in calls</small>", grouped(cycles));
    }

    std::string assembly(size_t function) {
        uint64_t most = 1;
        for (const Profile::Instruction* instruction : code_[function]) most = std::max(most, instruction->self.cycles);
        const auto& loop = profile_.hottest_loop;
        std::string text =
            "<div class=\"scroll assembly\"><table><thead><tr><th class=n>Cycles<th><th class=n>Runs<th>Address"
            "<th>Instruction<th class=wide>Stalls<tbody>\n";
        Address expected = profile_.functions[function].address;
        for (const Profile::Instruction* instruction : code_[function]) {
            std::string keys, stalls;
            for (const CodePlace& place : instruction->places)
                if (!place.file.empty()) keys += (keys.empty() ? "" : " ") + line_key(place.file, place.line);
            for (const auto& [cause, cycles] : ranked_stalls(instruction->self))
                stalls += fmt::format("<i class={}></i>{} {} ", palette_.colour(cause), html(cause), grouped(cycles));
            const bool is_in_loop = loop && instruction->pc >= loop->first && instruction->pc <= loop->last;
            text +=
                fmt::format("<tr data-l=\"{}\" class=\"{}{}\">{}<td class=n>{}<td "
                            "class=faint><code>{:08x}</code><td><code>{}</code>{}<td>{}\n",
                            keys, instruction->pc == expected ? "" : "gap", is_in_loop ? " loop" : "",
                            cost_cells(instruction->self, most), grouped(instruction->self.instructions),
                            instruction->pc, html(instruction->text), called(called_from_[instruction->pc]), stalls);
            expected = instruction->pc + instruction->length;
        }
        return text + "</table></div>";
    }

    const Profile& profile_;
    const Palette& palette_;
    // By function.
    std::vector<std::vector<const Profile::Instruction*>> code_;
    std::vector<std::map<size_t, Calls>> callers_, callees_;
    std::map<Address, uint64_t> called_from_;
    std::map<std::string, std::vector<std::string>> files_;
    std::map<std::string, size_t> file_numbers_;
};

} // namespace

std::string annotated_code(const Profile& profile, const Palette& palette) {
    Annotator annotator{profile, palette};
    std::string text;
    for (size_t function = 0; function < profile.functions.size(); ++function) text += annotator.section(function);
    return text;
}

} // namespace pzsim::profile
