#include "tables/report.hpp"

#include "tables/formula.hpp"
#include "tables/workloads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace pzsim::tables {
namespace {

// Finds each cell's machines, and follows formulas down to the runs that they need.
class Measurement {
public:
    Measurement(const Request& request, const std::vector<Table>& all_tables) : request_(request) {
        for (const Table& table : all_tables)
            for (const Cell& cell : table.cells) cells_.emplace(cell.id, cell);
    }

    std::vector<std::string> machines_of(const Cell& cell) const {
        return request_.machine.empty() ? cell.machines : std::vector{request_.machine};
    }

    // As the user's flags make it.
    const MachineConfig& machine(const std::string& name, std::vector<std::string> settings = {}) {
        settings.insert(settings.end(), request_.settings.begin(), request_.settings.end());
        return open(name, settings, request_.plugins);
    }

    // Why the user's flags don't suit that machine, or "". They may still suit the other papers' machines.
    std::string refusal(const std::string& name) {
        try {
            machine(name);
            return "";
        } catch (const Error& problem) {
            return problem.what();
        }
    }

    // Returns what is in the way, or "".
    std::string plan(const Cell& cell, const std::string& name) {
        for (const std::string& count : cell.also_counts) plan(cell, name, count);
        return plan(cell, name, "");
    }

    void run() { workloads_.run(request_); }

    Figure figure(const Cell& cell, const std::string& name) {
        Figure result = figure(cell, name, "");
        if (cell.formula.empty())
            for (const std::string& count : cell.also_counts) result.also[count] = figure(cell, name, count).measured;
        if (machine_for(cell, name).settings() != open(cell.machines.front(), cell.settings, {}).settings())
            result.cell.calibrates = result.cell.note = "";
        if (!cell.is_meant_for(name)) {
            result.cell.settings.clear();
            result.cell.gates = result.cell.added_gates = std::nullopt;
        }
        result.core = machine_for(cell, name).core();
        return result;
    }

private:
    const MachineConfig& open(const std::string& name, const std::vector<std::string>& settings,
                              const std::vector<std::filesystem::path>& plugins) {
        const std::tuple key{name, settings, plugins.empty()};
        if (!opened_.contains(key)) opened_.emplace(key, MachineConfig::open(name, settings, plugins));
        return opened_.at(key);
    }

    const MachineConfig& machine_for(const Cell& cell, const std::string& name) {
        return cell.is_meant_for(name) ? machine(name, cell.settings) : machine(name);
    }

    // A formula takes each cell on the formula's machine if that cell runs there, and else on the cell's first.
    double evaluate(const Cell& cell, const std::string& name, const auto& read) {
        return evaluate_formula(cell.formula, [&](const std::string& id, const std::string& count) {
            if (!cells_.contains(id))
                throw Error{fmt::format("the formula of {} names {}, which is no cell; give a whole id", cell.id, id)};
            const Cell& source = cells_.at(id);
            if (!count.empty() && !source.formula.empty())
                throw Error{
                    fmt::format("the formula of {} asks the formula {} for {}; leave that out", cell.id, id, count)};
            return read(source, source.is_meant_for(name) ? name : machines_of(source).front(), count);
        });
    }

    std::string plan(const Cell& cell, const std::string& name, const std::string& count) {
        if (cell.formula.empty())
            return workloads_.add(cell, machine_for(cell, name), count.empty() ? cell.count : count);
        std::string problem;
        evaluate(cell, name, [&](const Cell& source, const std::string& on, const std::string& wanted) {
            if (problem.empty()) problem = plan(source, on, wanted);
            return 1.0;
        });
        return problem;
    }

    Figure figure(const Cell& cell, const std::string& name, const std::string& count) {
        const MachineConfig& config = machine_for(cell, name);
        if (cell.formula.empty()) return workloads_.figure(cell, config, count.empty() ? cell.count : count);
        Figure result{cell, config.name(), clock_of(cell, config)};
        double value = evaluate(cell, name, [&](const Cell& source, const std::string& on, const std::string& wanted) {
            const Figure part = figure(source, on, wanted);
            result.is_right = result.is_right && part.is_right;
            result.samples = std::max(result.samples, part.samples);
            if (result.checked_by.find(part.checked_by) == std::string::npos)
                result.checked_by += (result.checked_by.empty() ? "" : ", ") + part.checked_by;
            return part.measured;
        });
        if (cell.unit == "cycles" || cell.unit == "bytes") value = std::round(value);
        result.measured = result.least = result.most = value;
        return result;
    }

    const Request& request_;
    std::map<std::string, Cell> cells_;
    std::map<std::tuple<std::string, std::vector<std::string>, bool>, MachineConfig> opened_;
    Workloads workloads_;
};

} // namespace

std::optional<double> Figure::difference() const {
    return cell.paper ? std::optional{100 * (measured / *cell.paper - 1)} : std::nullopt;
}

std::optional<double> Figure::seconds() const {
    return cell.unit == "cycles" ? std::optional{measured / double(clock_hz)} : std::nullopt;
}

std::string leaks_text(const std::optional<std::set<LeakKind>>& leaks) {
    if (!leaks) return "";
    std::string text;
    for (const LeakKind kind : *leaks) text += fmt::format("{}{}", text.empty() ? "" : " ", leak_name(kind));
    return text.empty() ? "none" : text;
}

std::vector<Figure> Report::figures() const {
    std::vector<Figure> all;
    for (const MeasuredTable& table : tables)
        for (const std::vector<Figure>& row : table.rows) all.insert(all.end(), row.begin(), row.end());
    return all;
}

const UsedMachine& Report::machine(const std::string& name) const {
    return *std::ranges::find_if(machines, [&](const UsedMachine& used) { return used.config.name() == name; });
}

Report measure_tables(const Request& request) {
    const std::vector<Table> all_tables = read_tables(), tables = select_cells(all_tables, request.prefixes);
    Report report{{}, {}, {}, request.seed};
    Measurement measurement{request, all_tables};
    std::map<std::string, std::vector<std::string>> able_machines;
    for (const Table& table : tables) {
        for (const Cell& cell : table.cells) {
            for (const std::string& name : measurement.machines_of(cell)) {
                if (std::string reason = measurement.refusal(name); !reason.empty()) {
                    report.skipped.push_back({cell.id, name, std::move(reason)});
                    continue;
                }
                const MachineConfig& machine = measurement.machine(name);
                if (std::string reason = measurement.plan(cell, name); !reason.empty()) {
                    report.skipped.push_back({cell.id, machine.name(), std::move(reason)});
                    continue;
                }
                able_machines[cell.id].push_back(name);
                const auto is_this = [&](const UsedMachine& used) { return used.config.name() == machine.name(); };
                if (std::ranges::any_of(report.machines, is_this)) continue;
                auto [compiler, flags] = compiler_and_flags(machine);
                report.machines.push_back({machine, std::move(compiler), std::move(flags)});
            }
        }
    }
    if (report.machines.empty()) {
        // If it is the flags that are at fault, this throws their own error.
        measurement.machine(measurement.machines_of(tables.front().cells.front()).front());
        throw Error{fmt::format("none of these cells can run: {}; choose other cells or another --machine",
                                report.skipped.front().reason)};
    }
    measurement.run();
    for (const Table& table : tables) {
        MeasuredTable measured{table.title, table.prefix, {}};
        for (const Cell& cell : table.cells) {
            std::vector<Figure> row;
            for (const std::string& name : able_machines[cell.id]) row.push_back(measurement.figure(cell, name));
            if (!row.empty()) measured.rows.push_back(std::move(row));
        }
        if (!measured.rows.empty()) report.tables.push_back(std::move(measured));
    }
    return report;
}

Figure measure_cell(const Request& request, const std::vector<Table>& all_tables, const Cell& cell) {
    Measurement measurement{request, all_tables};
    const std::string name = measurement.machines_of(cell).front();
    if (const std::string reason = measurement.plan(cell, name); !reason.empty()) throw Error{reason};
    measurement.run();
    return measurement.figure(cell, name);
}

} // namespace pzsim::tables
