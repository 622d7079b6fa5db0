#include "profile/page_parts.hpp"

#include "support/escaping.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pzsim::profile {
namespace {

constexpr size_t colour_count = 8;
// Narrower boxes of the flame graph are left out.
constexpr uint64_t smallest_share = 20'000;
constexpr size_t deepest_box = 100;
// A longer stretch in which nothing moves is drawn as one cell.
constexpr uint64_t longest_drawn_wait = 6;

class FlameGraph {
public:
    explicit FlameGraph(const Profile& profile) : profile_(profile), children_(profile.frames.size() + 1) {
        for (size_t n = 0; n < profile.frames.size(); ++n)
            if (profile.frames[n].total_cycles >= profile.counters.cycles / smallest_share)
                children_[profile.frames[n].parent.value_or(profile.frames.size())].push_back(n);
        for (std::vector<size_t>& siblings : children_)
            std::ranges::stable_sort(siblings, std::greater{},
                                     [&](size_t n) { return profile.frames[n].total_cycles; });
    }

    std::string boxes(size_t parent, uint64_t parent_cycles, size_t depth) const {
        std::string text;
        for (const size_t n : depth < deepest_box ? children_[parent] : std::vector<size_t>{}) {
            const Profile::Frame& frame = profile_.frames[n];
            const std::string& name = profile_.functions[frame.function].name;
            text += fmt::format("<div style=\"--w:{0:.4f}%\"><a href=\"#f{1}\" data-f={1} style=\"--h:{2}\" "
                                "title=\"{3}: {4} cycles ({5}), {6} of them its own\">{3}</a>{7}</div>",
                                100 * double(frame.total_cycles) / double(parent_cycles), frame.function,
                                std::hash<std::string>{}(name) % 44, as_html(name), grouped(frame.total_cycles),
                                percent(frame.total_cycles, profile_.counters.cycles), grouped(frame.self_cycles),
                                boxes(n, frame.total_cycles, depth + 1));
        }
        return text;
    }

private:
    const Profile& profile_;
    std::vector<std::vector<size_t>> children_; // and last, the roots
};

// The cycles at which the diagram's columns begin, and then its end.
std::vector<uint64_t> column_starts(const std::vector<Profile::Loop::Row>& rows) {
    std::vector<uint64_t> changes;
    for (const auto& [text, passage, stalls] : rows) {
        changes.insert(changes.end(), passage.entered.begin(), passage.entered.begin() + passage.stages + 1);
        for (const Profile::Loop::Wait& wait : stalls)
            changes.insert(changes.end(), {wait.first_cycle, wait.first_cycle + wait.cycles});
    }
    std::ranges::sort(changes);
    std::vector<uint64_t> starts{changes.front()};
    for (const uint64_t change : changes)
        while (starts.back() < change)
            starts.push_back(change - starts.back() > longest_drawn_wait ? change : starts.back() + 1);
    return starts;
}

std::string diagram_row(const Profile::Loop& loop, const Profile::Loop::Row& row, const std::vector<uint64_t>& starts,
                        const Palette& palette) {
    const Passage& passage = row.passage;
    const auto column = [&](uint64_t cycle) { return std::ranges::lower_bound(starts, cycle) - starts.begin(); };
    std::string cells;
    for (unsigned stage = 0; stage < passage.stages; ++stage) {
        const auto width = column(passage.entered[stage + 1]) - column(passage.entered[stage]);
        const uint64_t cycles = passage.entered[stage + 1] - passage.entered[stage];
        if (width > 0)
            cells += fmt::format("<b style=\"--n:{}\"{}>{}{}</b>", width, cycles > 1 ? " class=held" : "",
                                 loop.stage_names[stage], cycles > 1 ? fmt::format("×{}", cycles) : "");
    }
    if (passage.fate != Passage::Fate::Retired)
        cells += passage.fate == Passage::Fate::Flushed ? "<em>flushed</em>" : "<em>traps</em>";
    for (const Profile::Loop::Wait& wait : row.stalls)
        cells += fmt::format("<em title=\"{}\"><i class={}></i>{} {}</em>", html(explanation(wait.cause)),
                             palette.colour(wait.cause), html(wait.cause), grouped(wait.cycles));
    const bool begins_turn = passage.pc == loop.first && passage.fate == Passage::Fate::Retired;
    return fmt::format(
        "<div class=\"{}\"><code><small>{:08x}</small> {}</code><span style=\"--n:{}\"></span>{}</div>\n",
        passage.fate == Passage::Fate::Flushed ? "flushed"
        : begins_turn                          ? "turn"
                                               : "",
        passage.pc, html(row.text), column(passage.first_cycle()), cells);
}

} // namespace

Palette::Palette(const Profile& profile) {
    for (const auto& [cause, cycles] : ranked_stalls(profile.counters)) causes_.push_back(cause);
}

std::string Palette::colour(const std::string& cause) const {
    const auto rank = size_t(std::ranges::find(causes_, cause) - causes_.begin());
    return rank == causes_.size() ? "run" : fmt::format("c{}", std::min(rank, colour_count - 1));
}

std::string Palette::bar(const Counters& counters, uint64_t full) const {
    std::string parts, title;
    const auto add = [&](const std::string& cause, uint64_t cycles) {
        if (cycles == 0) return;
        parts +=
            fmt::format("<i class={} style=\"width:{:.2f}%\"></i>", colour(cause), 100 * double(cycles) / double(full));
        title += fmt::format("{}{} {}", title.empty() ? "" : ", ", cause, grouped(cycles));
    };
    add("executing", counters.instructions);
    for (const std::string& cause : causes_) add(cause, count_of(counters.stalls, cause));
    for (const auto& [event, count] : counters.events) title += fmt::format(", {} {}", event, grouped(count));
    return fmt::format("<div class=bar title=\"{}\">{}</div>", html(title), parts);
}

std::string as_html(std::string_view text) {
    return html(escaped(text, [](char letter) { return uint8_t(letter) < ' ' && letter != '\t' ? " " : ""; }));
}

std::string function_link(const Profile& profile, size_t function) {
    return fmt::format("<a href=\"#f{}\">{}</a>", function, as_html(profile.functions[function].name));
}

std::string flame_graph(const Profile& profile) {
    return fmt::format(
        "<p class=note>Each function lies under its caller, and its width is its cycles. Click one to zoom "
        "in and choose its code.</p>\n<div class=flame><div style=\"--w:100%\"><a "
        "href=\"#flame\">all</a>{}</div></div>\n",
        FlameGraph{profile}.boxes(profile.frames.size(), profile.counters.cycles, 0));
}

std::string pipeline_diagram(const Profile& profile, const Palette& palette) {
    if (!profile.hottest_loop) return "<p>No loop ran.</p>\n";
    const Profile::Loop& loop = *profile.hottest_loop;
    std::string text =
        fmt::format("<p>{} <a href=\"#f{}\">Show its code.</a></p>\n", html(describe_loop(profile)), loop.function);
    if (loop.rows.empty()) return text + "<p class=note>It was not watched in the pipeline.</p>\n";

    const std::vector<uint64_t> starts = column_starts(loop.rows);
    std::string cycles;
    for (size_t n = 0; n + 1 < starts.size(); ++n) {
        std::string cause;
        for (const Profile::Loop::Row& row : loop.rows)
            for (const Profile::Loop::Wait& wait : row.stalls)
                if (starts[n] - wait.first_cycle < wait.cycles) cause = wait.cause;
        cycles += fmt::format(
            "<b{}>{}</b>",
            cause.empty() ? "" : fmt::format(" class=\"stall {}\" title=\"{}\"", palette.colour(cause), html(cause)),
            starts[n + 1] - starts[n] > 1 ? "…" : std::to_string(starts[n] - starts[0]));
    }
    text += fmt::format(
        "<p class=note>From cycle {}: F is fetch, D decode, X execute, M memory and W write-back. A "
        "coloured cycle is one in which nothing executed; its cause stands beside the instruction that waited.</p>\n"
        "<div class=scroll><div class=pipeline><div class=cycles><code>cycle</code>{}</div>\n",
        grouped(starts[0]), cycles);
    for (const Profile::Loop::Row& row : loop.rows) text += diagram_row(loop, row, starts, palette);
    return text + "</div></div>\n";
}

} // namespace pzsim::profile
