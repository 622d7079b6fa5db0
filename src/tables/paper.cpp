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

std::vector<std::string> texts(Node list) {
    std::vector<std::string> result;
    for (size_t n = 0; const Node item = list[n]; ++n) result.push_back(text(item));
    return result;
}

Cell read_cell(Node file, Node table, Node entry) {
    std::vector<std::string> known{"id"};
    const auto get = [&](const char* key) {
        known.emplace_back(key);
        return entry[key] ? entry[key] : table[key] ? table[key] : file[key];
    };
    Cell cell;
    cell.id = text(table["prefix"]) + text(entry["id"]);
    cell.unit = text(get("unit"));
    cell.paper = get("paper").value<double>();
    cell.at_most = get("at_most").value<double>();
    cell.gates = get("gates").value<double>();
    cell.added_gates = get("added_gates").value<double>();
    std::istringstream{text(get("run"))} >> cell.kernel >> cell.variant >> cell.shape;
    cell.decrypts = get("decrypt").value_or(false);
    cell.program = text(get("program"));
    cell.prints = text(get("prints"));
    cell.checked_by = text(get("checked_by"));
    cell.formula = text(get("formula"));
    cell.machines = texts(get("machines"));
    cell.settings = texts(get("set"));
    cell.clock_hz = get("clock_hz").value_or(uint64_t{0});
    cell.samples = get("samples").value_or(0U);
    cell.measure = text(get("measure"));
    cell.count = get("count").value_or(std::string{cell.unit == "bytes" ? "scratchpad_bytes" : "cycles"});
    cell.also_counts = texts(get("also_count"));
    cell.is_input = text(get("role")) == "input";
    cell.is_estimate = get("estimate").value_or(false);
    cell.is_hidden = get("hidden").value_or(false);
    cell.calibrates = text(file["calibrated"][cell.id]);
    for (size_t n = 0; const Node note = table["note"][n]; ++n)
        if (std::ranges::count(texts(note["cells"]), text(entry["id"])) > 0) cell.note = text(note["text"]);
    for (const auto& [key, value] : *entry.as_table())
        if (std::ranges::count(known, key.str()) == 0)
            throw Error{fmt::format("the cell {} has the key '{}'; give some of {}", cell.id, key.str(),
                                    fmt::join(known, ", "))};
    return cell;
}

} // namespace

bool Cell::is_meant_for(std::string_view machine) const {
    return std::ranges::count(machines, lower_case(trimmed(machine))) > 0;
}

std::vector<Table> read_tables() {
    std::vector<Table> tables;
    for (const EmbeddedFile& embedded : paper_files()) {
        const toml::table document = read_paper_file(embedded.name);
        const Node file{document};
        for (size_t n = 0; const Node entry = file["table"][n]; ++n) {
            Table table{text(entry["title"]), text(entry["prefix"]), {}};
            for (size_t m = 0; const Node cell = entry["cells"][m]; ++m)
                table.cells.push_back(read_cell(file, entry, cell));
            tables.push_back(std::move(table));
        }
    }
    return tables;
}

std::vector<Table> select_cells(std::vector<Table> tables, const std::vector<std::string>& prefixes) {
    for (Table& table : tables) std::erase_if(table.cells, [](const Cell& cell) { return cell.is_hidden; });
    if (prefixes.empty()) return tables;

    std::vector<std::string> known, chosen;
    for (const Table& table : tables)
        if (!table.cells.empty() && std::ranges::count(known, table.prefix) == 0) known.push_back(table.prefix);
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
