// The report for a terminal, and as Markdown, LaTeX and CSV.
#include "support/escaping.hpp"
#include "tables/reports/formats.hpp"
#include "tables/reports/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

namespace pzsim::tables {
namespace {

// Lines after the first are indented by `hang` more.
std::string wrapped(const std::string& paragraph, size_t indent, size_t hang) {
    constexpr size_t page_width = 80;
    std::string text, line(indent, ' ');
    std::istringstream words{paragraph};
    for (std::string word; words >> word; line += word + " ") {
        if (width_of(line + word) <= page_width || line.size() <= indent + hang) continue;
        line.back() = '\n';
        text += std::exchange(line, std::string(indent + hang, ' '));
    }
    line.back() = '\n';
    return text + line;
}

std::string markdown(std::string_view text) {
    return escaped(text, [](char letter) -> std::string {
        if (letter == '\n' || letter == '\r') return " ";
        return std::string_view{"\\`*_[]<>|&~"}.find(letter) == std::string_view::npos ? "" : std::string{'\\', letter};
    });
}

std::string latex(std::string_view text) {
    return escaped(text, [](char letter) -> std::string {
        switch (letter) {
        case '\\': return "\\textbackslash{}";
        case '^': return "\\textasciicircum{}";
        case '~': return "\\textasciitilde{}";
        case '<': return "\\textless{}";
        case '>': return "\\textgreater{}";
        case '\n': return " ";
        default:
            return std::string_view{"#$%&_{}"}.find(letter) == std::string_view::npos ? "" : std::string{'\\', letter};
        }
    });
}

using Escape = std::string (*)(std::string_view);

std::string joined(Line line, Escape escape, std::string_view separator) {
    for (std::string& item : line) item = escape(item);
    return fmt::format("{}", fmt::join(line, separator));
}

std::string paragraphs(const std::vector<std::string>& texts, Escape escape) {
    return texts.empty() ? "" : joined(texts, escape, "\n\n") + "\n\n";
}

std::string as_text(const Document& document) {
    std::string text;
    for (const std::string& paragraph : document.preamble) text += wrapped(paragraph, 0, 2);
    for (const auto& [title, grid] : document.tables) {
        text += fmt::format("\n{0}\n{1:-<{2}}\n{3}", title, "", width_of(title), aligned(grid));
        for (const std::string& note : grid.notes) text += wrapped(note, 2, 4);
    }
    for (const std::string& paragraph : document.conclusion) text += "\n" + wrapped(paragraph, 0, 0);
    return text;
}

std::string as_markdown(const Document& document) {
    std::string text = paragraphs(document.preamble, markdown);
    for (const auto& [title, grid] : document.tables) {
        text += fmt::format("### {}\n\n| {} |\n|", markdown(title), joined(grid.header, markdown, " | "));
        for (size_t n = 0; n < grid.header.size(); ++n) text += grid.is_number(n) ? "--:|" : "---|";
        for (const Line& row : grid.rows) text += fmt::format("\n| {} |", joined(row, markdown, " | "));
        text += "\n\n" + paragraphs(grid.notes, markdown);
    }
    return text + joined(document.conclusion, markdown, "\n\n") + "\n";
}

std::string as_latex(const Document& document) {
    std::string text =
        "\\documentclass{article}\n\\usepackage[margin=2cm]{geometry}\n\\setlength{\\parindent}{0pt}\n"
        "\\usepackage{graphicx}\n"
        // A table that is wider than the page shrinks to fit.
        "\\newcommand{\\fitted}[1]{\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{#1}}\n"
        "\\setlength{\\parskip}{1ex}\n\\begin{document}\n\\raggedright\\small\n\n" +
        paragraphs(document.preamble, latex);
    for (const auto& [title, grid] : document.tables) {
        text += fmt::format("\\subsection*{{{}}}\n\\fitted{{\\begin{{tabular}}{{", latex(title));
        for (size_t n = 0; n < grid.header.size(); ++n) text += grid.is_number(n) ? 'r' : 'l';
        text += fmt::format("}}\n\\hline\n{} \\\\\n\\hline\n", joined(grid.header, latex, " & "));
        for (const Line& row : grid.rows) {
            if (row.front().find_first_of("[*") == 0) text += "{}"; // or the line break before it would take it
            text += joined(row, latex, " & ") + " \\\\\n";
        }
        text += "\\hline\n\\end{tabular}}\n\n" + paragraphs(grid.notes, latex);
    }
    return text + paragraphs(document.conclusion, latex) + "\\end{document}\n";
}

} // namespace

std::string formatted(const Document& document, std::string_view format) {
    if (format == "markdown") return as_markdown(document);
    return format == "latex" ? as_latex(document) : as_text(document);
}

std::string as_csv(const Report& report) {
    const Line other_counts{"code_bytes", "data_bytes", "stack_bytes", "scratchpad_bytes", "accesses"};
    std::string text = fmt::format(
        "id,machine,paper,measured,unit,difference_percent,least,most,samples,seconds,checked_by,correct,leaks,"
        "role,note,seed,compiler,flags,settings,set,estimate,at_most,gates,added_gates,{}\n",
        fmt::join(other_counts, ","));
    for (const Figure& figure : report.figures()) {
        const Cell& cell = figure.cell;
        const UsedMachine& used = report.machine(figure.machine);
        Line line{cell.id,
                  csv(figure.machine),
                  plain(cell.paper),
                  plain(figure.measured),
                  cell.unit,
                  cell.paper ? fmt::format("{:.1f}", *figure.difference()) : "",
                  plain(figure.least),
                  plain(figure.most),
                  plain(figure.samples),
                  plain(figure.seconds()),
                  csv(figure.checked_by),
                  fmt::to_string(figure.is_right),
                  leaks_text(figure.leaks),
                  std::string{figure.role()},
                  csv(cell.note),
                  fmt::to_string(report.seed),
                  csv(used.compiler),
                  csv(used.flags),
                  csv(settings_text(used.config)),
                  csv(fmt::to_string(fmt::join(cell.settings, " "))),
                  fmt::to_string(cell.is_estimate),
                  plain(cell.at_most),
                  plain(cell.gates),
                  plain(cell.added_gates)};
        for (const std::string& count : other_counts)
            line.push_back(figure.also.contains(count) ? plain(figure.also.at(count)) : "");
        text += fmt::format("{}\n", fmt::join(line, ","));
    }
    return text;
}

} // namespace pzsim::tables
