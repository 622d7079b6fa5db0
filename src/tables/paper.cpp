#include "tables/paper.hpp"

#include "support/text.hpp"
#include "tables/paper_files.hpp"

#include <fmt/format.h>
#include <pzsim/error.hpp>

#include <sstream>

namespace pzsim::tables {
namespace {

using Node = toml::node_view<const toml::node>;

std::string text(Node node) {
    return node.value_or(std::string{});
}

Cell read_cell(Node paper, Node table, Node entry) {
    Cell cell;
    cell.id = text(table["prefix"]) + text(entry["id"]);
    cell.paper = entry["paper"].value<uint64_t>();
    std::istringstream{text(entry["run"])} >> cell.kernel >> cell.variant >> cell.shape;
    cell.measure = text(entry["measure"]);
    cell.unit = text(table["unit"]);
    cell.calibrates = text(paper["calibrated"][cell.id]);
    for (size_t n = 0; const Node note = table["note"][n]; ++n)
        for (size_t m = 0; const Node id = note["cells"][m]; ++m)
            if (text(id) == text(entry["id"])) cell.note = text(note["text"]);
    return cell;
}

std::vector<Table> read_tables() {
    std::vector<Table> tables;
    for (const EmbeddedFile& file : paper_files()) {
        const toml::table document = read_paper_file(file.name);
        const Node paper{document};
        for (size_t n = 0; const Node entry = paper["table"][n]; ++n) {
            Table table{
                text(entry["title"]), text(entry["prefix"]), {}, uint64_t(paper["clock_hz"].ref<int64_t>()), {}};
            for (size_t m = 0; const Node machine = paper["machines"][m]; ++m) table.machines.push_back(text(machine));
            for (size_t m = 0; const Node cell = entry["cells"][m]; ++m)
                table.cells.push_back(read_cell(paper, entry, cell));
            tables.push_back(std::move(table));
        }
    }
    return tables;
}

} // namespace

std::vector<Table> select_tables(const std::vector<std::string>& prefixes) {
    std::vector<Table> tables = read_tables();
    if (prefixes.empty()) return tables;

    std::vector<std::string> known, chosen;
    for (const Table& table : tables) known.push_back(table.prefix);
    for (const std::string& typed : prefixes) {
        std::string prefix = lower_case(trimmed(typed));
        if (prefix.ends_with('*')) prefix.pop_back();
        const size_t before = chosen.size();
        for (const Table& table : tables)
            for (const Cell& cell : table.cells)
                if (cell.id.starts_with(prefix)) chosen.push_back(cell.id);
        if (chosen.size() == before)
            throw Error{
                fmt::format("no cell's id starts with '{}'; start with one of {}", typed, fmt::join(known, " "))};
    }
    for (Table& table : tables)
        std::erase_if(table.cells, [&](const Cell& cell) { return std::ranges::count(chosen, cell.id) == 0; });
    std::erase_if(tables, [](const Table& table) { return table.cells.empty(); });
    return tables;
}

} // namespace pzsim::tables
