#include "tables/sweep.hpp"

#include "support/text.hpp"
#include "tables/guest_run.hpp"
#include "tables/parallel.hpp"
#include "tables/unfinished.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace pzsim::tables {
namespace {

using Result = Sweep::Result;
using Failure = Result::Failure;

constexpr size_t max_rows = 10'000;

Sweep::Axis read_axis(std::string_view typed) {
    const size_t equals = typed.find('=');
    Sweep::Axis axis{lower_case(trimmed(typed.substr(0, equals))), {}};
    for (size_t comma = equals; comma != std::string_view::npos;) {
        const size_t start = comma + 1;
        comma = typed.find(',', start);
        axis.values.emplace_back(trimmed(typed.substr(start, comma - start)));
    }
    // A setting would take "1 2" for 12.
    const auto lacks_comma = [](const std::string& value) {
        return value.find(' ') != std::string::npos && value.find_first_not_of("0123456789 ") == std::string::npos;
    };
    if (axis.key.empty() || axis.values.empty() || std::ranges::count(axis.values, "") > 0 ||
        std::ranges::any_of(axis.values, lacks_comma))
        throw Error{
            fmt::format("--vary is '{}'; give a setting and its values, with commas, as in icache.ways=1,2,4", typed)};
    return axis;
}

void add_axis(Sweep& sweep, const Sweep::Axis& axis) {
    if (std::ranges::count(sweep.axes, axis.key, &Sweep::Axis::key) > 0)
        throw Error{fmt::format("--vary names {} twice; give all its values at once", axis.key)};
    if (sweep.rows.size() * axis.values.size() > max_rows)
        throw Error{fmt::format("that makes more than {} combinations; vary fewer values", grouped(max_rows))};
    sweep.axes.push_back(axis);
    for (const Line& row : std::exchange(sweep.rows, {}))
        for (const std::string& value : axis.values) sweep.rows.emplace_back(row).push_back(value);
}

// What one row asks for, in one thread.
Request request_for(const Sweep& sweep, size_t row, const Request& all) {
    Request request = all;
    request.jobs = 1;
    request.progress = {};
    for (size_t axis = 0; axis < sweep.axes.size(); ++axis) {
        const std::string &key = sweep.axes[axis].key, &value = sweep.rows[row][axis];
        if (key == "machine") request.machine = value;
        if (key != "machine") request.settings.push_back(fmt::format("{}={}", key, value));
    }
    return request;
}

// A cell's settings hold only on its own machines.
void add_subject(Sweep& sweep, const Request& all, Sweep::Subject subject, std::string_view usual,
                 const Cell& cell = {}) {
    for (size_t row = 0; row < sweep.rows.size(); ++row) {
        Request request = request_for(sweep, row, all);
        if (request.machine.empty()) request.machine = usual;
        if (cell.is_meant_for(request.machine))
            request.settings.insert(request.settings.begin(), cell.settings.begin(), cell.settings.end());
        try {
            subject.results.push_back({MachineConfig::open(request.machine, request.settings, request.plugins)});
        } catch (const Error& error) {
            const std::string_view problem = error.what();
            for (const Sweep::Axis& axis : sweep.axes)
                if (problem.starts_with("--set " + axis.key + "="))
                    throw Error{fmt::format("--vary {}", problem.substr(6))};
            throw Error{fmt::format("with {}: {}", sweep.label(row), problem)};
        }
    }
    sweep.subjects.push_back(std::move(subject));
}

void note_failure(Result& result, const Error& error) {
    const auto* unfinished = dynamic_cast<const Unfinished*>(&error);
    result.failure = unfinished == nullptr ? Failure::Refused : unfinished->hit_limit ? Failure::Limit : Failure::Fault;
    result.problem = error.what();
}

void sweep_cells(Sweep& sweep, const SweepRequest& request) {
    const std::vector<Table> tables = read_tables();
    std::vector<Cell> cells;
    for (const std::string& typed : request.prefixes) {
        std::vector<Cell> found;
        for (const Table& table : select_cells(tables, {typed}))
            found.insert(found.end(), table.cells.begin(), table.cells.end());
        // A whole id is not also the prefix of longer ones.
        const auto exact = std::ranges::find(found, lower_case(trimmed(typed)), &Cell::id);
        cells.insert(cells.end(), exact == found.end() ? found.begin() : exact,
                     exact == found.end() ? exact : exact + 1);
    }
    for (const Cell& cell : cells) add_subject(sweep, request, {cell.id, cell.unit, {}}, cell.machines.front(), cell);
    sweep.method =
        fmt::format("Counted by pzsim {} with seed {}. Each run's output was checked.", version(), request.seed);

    in_parallel(cells.size() * sweep.rows.size(), request.jobs, request.progress, [&](size_t run) {
        const size_t cell = run / sweep.rows.size(), row = run % sweep.rows.size();
        Result& result = sweep.subjects[cell].results[row];
        try {
            const Figure figure = measure_cell(request_for(sweep, row, request), tables, cells[cell]);
            result.measured = figure.measured;
            if (figure.is_right) return;
            result.failure = Failure::Wrong;
            result.problem = fmt::format("the output differs from {}'s", figure.checked_by);
        } catch (const Error& error) {
            note_failure(result, error);
        }
    });
}

void run_firmware(Sweep& sweep, size_t row, const SweepRequest& request, const Firmware& firmware) {
    Console console{.arguments = {request.firmware}};
    console.arguments.insert(console.arguments.end(), request.arguments.begin(), request.arguments.end());
    const RunSettings settings{request.engine, request.max_cycles, request.symbols};
    Machine machine = load_guest(*sweep.subjects.front().results[row].machine, firmware, std::move(console), settings);
    const int status = exit_status(run_to_end(machine, settings));

    for (Sweep::Subject& subject : sweep.subjects) {
        Result& result = subject.results[row];
        const Region region = request.symbols.empty() ? Region{1, machine.cycles(), machine.instructions()}
                                                      : machine.regions().at(subject.name);
        result.status = status;
        if (request.symbols.empty()) result.stalls = machine.counters().stalls;
        if (region.calls == 0) {
            note_failure(result,
                         Error{"it was never called; if the compiler inlined it, mark it __attribute__((noipa))"});
            continue;
        }
        result.measured = double(region.cycles);
        result.instructions = region.instructions;
    }
}

void sweep_firmware(Sweep& sweep, const SweepRequest& request) {
    const Firmware firmware = Firmware::open(request.firmware, request.placement);
    for (const std::string& symbol : request.symbols)
        add_subject(sweep, request, {firmware.symbol(symbol).name, "cycles", {}}, firmware.default_machine());
    if (request.symbols.empty())
        add_subject(sweep, request, {request.firmware, "cycles", {}}, firmware.default_machine());
    sweep.method = fmt::format("pzsim {} ran {}.", version(), request.firmware);

    in_parallel(sweep.rows.size(), request.jobs, request.progress, [&](size_t row) {
        try {
            run_firmware(sweep, row, request, firmware);
        } catch (const Error& error) {
            for (Sweep::Subject& subject : sweep.subjects) note_failure(subject.results[row], error);
        }
    });
}

void compare_with_first(Sweep::Subject& subject) {
    const Result* first = nullptr;
    for (Result& result : subject.results) {
        if (!result.measured) continue;
        if (first == nullptr) first = &result;
        if ((subject.unit == "cycles" || subject.unit == "seconds") && *result.measured > 0)
            result.speed_up = *first->measured / *result.measured;
        if (result.status == first->status) continue;
        result.failure = Failure::Wrong;
        result.problem = fmt::format("its exit status is {}, and the first row's {}", *result.status, *first->status);
    }
}

} // namespace

std::string Sweep::label(size_t row, size_t first_axis) const {
    Line pairs;
    for (size_t axis = first_axis; axis < axes.size(); ++axis) pairs.push_back(axes[axis].key + "=" + rows[row][axis]);
    return fmt::to_string(fmt::join(pairs, " "));
}

Sweep run_sweep(const SweepRequest& request) {
    if (request.firmware.empty() == request.prefixes.empty())
        throw Error{"give either firmware or --cell ID: pzsim sweep --vary KEY=A,B,C FIRMWARE"};
    if (request.firmware.empty() && !(request.symbols.empty() && request.arguments.empty()))
        throw Error{"a cell says itself what it runs and measures; leave out --measure and the guest's arguments"};
    Sweep sweep{{}, {Line{}}, {}, {}};
    for (const std::string& typed : request.vary) add_axis(sweep, read_axis(typed));
    request.firmware.empty() ? sweep_cells(sweep, request) : sweep_firmware(sweep, request);
    for (Sweep::Subject& subject : sweep.subjects) compare_with_first(subject);
    if (!request.settings.empty()) sweep.method += fmt::format(" All rows have {}.", fmt::join(request.settings, " "));
    return sweep;
}

} // namespace pzsim::tables
