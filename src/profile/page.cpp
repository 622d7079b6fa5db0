// The page is whole without its script, which only chooses what shows.
#include "profile/page_parts.hpp"
#include "support/embedded_file.hpp"
#include "support/escaping.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace pzsim {

std::span<const EmbeddedFile> profile_page_files();

namespace {

using namespace profile;

std::string table(const Grid& grid) {
    const auto row = [&](const Line& line, std::string_view tag) {
        std::string text = "<tr>";
        for (size_t n = 0; n < line.size(); ++n)
            text += fmt::format("<{}{}>{}", tag, grid.is_number(n) ? " class=n" : "", html(line[n]));
        return text + "\n";
    };
    std::string text = "<table><thead>" + row(grid.header, "th") + "<tbody>";
    for (const Line& line : grid.rows) text += row(line, "td");
    return grid.rows.empty() ? "" : text + "</table>\n";
}

std::string overview(const Profile& profile, const Palette& palette) {
    std::string text = fmt::format("<p class=lead>{}</p>\n", html(headline(profile)));
    for (const std::string& note : caveats(profile)) text += fmt::format("<p class=note>{}</p>\n", html(note));
    text += fmt::format("<div class=whole>{}</div>\n<p class=legend>",
                        palette.bar(profile.counters, profile.counters.cycles));
    for (const Line& row : causes_grid(profile).rows)
        text += fmt::format("<span title=\"{}\"><i class={}></i>{} <b>{}</b></span> ", html(explanation(row[0])),
                            palette.colour(row[0]), html(row[0]), row[2]);
    return text + "</p>\n";
}

std::string functions_table(const Profile& profile, const Palette& palette) {
    const std::vector<std::string> misses = miss_events(profile);
    const uint64_t all = profile.counters.cycles;
    std::string text =
        "<div class=\"scroll short\"><table id=functions><thead><tr><th>Function<th class=n aria-sort=descending>Self"
        "<th class=n>Share<th class=n>Total<th class=n>Share<th class=n>Calls";
    for (const std::string& event : misses) text += "<th class=n>" + event;
    text += "<th class=wide>Own cycles by cause<tbody>\n";
    for (size_t n = 0; n < profile.functions.size(); ++n) {
        const Profile::Function& function = profile.functions[n];
        text += fmt::format(
            "<tr data-f={}><td class=name>{}<td class=n>{}<td class=n>{}<td class=n>{}<td class=n>{}<td class=n>{}", n,
            function_link(profile, n), grouped(function.self.cycles), percent(function.self.cycles, all),
            grouped(function.total.cycles), percent(function.total.cycles, all), grouped(function.calls));
        for (const std::string& event : misses) text += "<td class=n>" + grouped(count_of(function.self.events, event));
        text += fmt::format("<td>{}\n", palette.bar(function.self, profile.functions.front().self.cycles));
    }
    return text + "</table></div>\n";
}

} // namespace

std::string profile_as_html(const Profile& profile) {
    const Palette palette{profile};
    const std::span<const EmbeddedFile> files = profile_page_files();
    std::string text = fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>pzsim: profile of {0}</title>
<style>
{1}</style>
<header><h1>Profile of <code>{0}</code></h1>
<nav><a href="#flame">Flame graph</a> <a href="#ranking">Functions</a> <a href="#code">Code</a> <a href="#loop">Hottest loop</a> <a href="#use">Units</a></nav></header>
)",
                                   as_html(profile.firmware.substr(profile.firmware.rfind('/') + 1)), files[0].bytes);
    text += overview(profile, palette);
    text += "<h2 id=flame>Flame graph</h2>\n" + flame_graph(profile);
    text +=
        "<div class=heading><h2 id=ranking>Functions</h2><input id=filter type=search placeholder=\"Find a function\" "
        "aria-label=\"Find a function\" hidden></div>\n" +
        functions_table(profile, palette);
    text += "<h2 id=code>Code</h2>\n" + annotated_code(profile, palette);
    text += "<h2 id=loop>Hottest loop</h2>\n" + pipeline_diagram(profile, palette);

    Grid causes = causes_grid(profile);
    causes.header.emplace_back("Meaning");
    causes.last_words = 1;
    for (Line& row : causes.rows) row.emplace_back(explanation(row[0]));
    text += fmt::format("<h2 id=use>Stalls, units and caches</h2>\n<div class=tables>{}{}{}</div>\n", table(causes),
                        table(units_grid(profile)), table(caches_grid(profile)));
    return text + fmt::format("<script>\n{}</script>\n</html>\n", files[1].bytes);
}

} // namespace pzsim
