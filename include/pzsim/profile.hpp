// Where a machine's cycles go: exactly, by function, source line and instruction. docs/profiling.md has the rules.
#pragma once

#include <pzsim/pipeline_observer.hpp>

namespace pzsim {

// Only `counters` has the stalls and events that are 0. A `function` is an index into `functions`.
struct Profile {
    struct Function {
        std::string name; // an address, where no symbol covers the code
        Address address = 0;
        std::string file{};
        uint32_t line = 0;
        uint64_t calls = 0; // tail calls and traps included
        Counters self{};
        // With all that it called, but without trap handlers and other tasks. Recursion counts once.
        Counters total{};
        std::map<std::string, uint64_t> operations{}; // its own instructions, by their unit
    };
    struct Instruction {
        Address pc = 0;
        uint32_t length = 0;
        size_t function = 0;
        std::string text{};
        std::string unit{};              // a functional unit, or else a timing class such as "load"
        std::vector<CodePlace> places{}; // its own, then each call that it was inlined at
        Counters self{};
    };
    struct Line {
        std::string file;
        uint32_t line = 0;
        std::string function{}; // as the source has it, so it may be an inlined one
        Counters self{};
    };
    struct Call {
        size_t caller = 0, callee = 0;
        Address site = 0;
        uint64_t count = 0;
        Counters total{}; // of the calls that were not recursive
    };
    // A box of a flame graph. Recursion is folded.
    struct Frame {
        std::optional<size_t> parent; // an earlier frame; none where the program, a task or a trap handler began
        size_t function = 0;
        uint64_t self_cycles = 0, total_cycles = 0;
    };
    struct Unit {
        std::string name;
        uint64_t operations = 0;
        // Of a functional unit: the share of all cycles in which it could take no further operation, from 0 to 1.
        std::optional<double> use{};
    };
    struct Loop {
        struct Wait {
            uint64_t first_cycle, cycles;
            std::string cause;
        };
        struct Row {
            std::string text;
            Passage passage; // its stalls follow, since a Passage does not own their causes
            std::vector<Wait> stalls;
        };
        size_t function = 0;
        Address first = 0, last = 0;
        uint64_t turns = 0;
        Counters self{}; // without the loops in it and the functions that it calls
        // Some turns as the pipeline saw them, if the machine ran through Profiler::run().
        std::vector<std::string> stage_names{};
        std::vector<Row> rows{};
    };

    std::string firmware, machine;
    Counters counters{};
    std::vector<Function> functions{};       // most cycles of their own first
    std::vector<Line> lines{};               // the same; empty for firmware that was built without -g
    std::vector<Instruction> instructions{}; // by address
    std::vector<Call> calls{};
    std::vector<Frame> frames{};
    std::vector<Unit> units{};
    std::optional<Loop> hottest_loop{};
    // If not, the program had over half a million chains of calls, and some totals are too low.
    bool has_all_calls = true;
};

// Counts from when it is made until it is destroyed. It changes no value and no cycle count.
// Make it after Machine::load(). The machine must outlive it and must not be moved, and has one at a time.
class Profiler {
public:
    explicit Profiler(Machine& machine);
    ~Profiler();

    // Any way to run the machine is counted. This one, like Machine::run(), also watches a few turns of each loop in
    // the pipeline, and meanwhile takes trace_instructions() for itself.
    Stop run(uint64_t cycles = no_limit);
    Profile profile() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

// Each table has at most `rows` rows.
std::string profile_as_text(const Profile& profile, size_t rows = 20);
// For KCachegrind and callgrind_annotate.
std::string profile_as_callgrind(const Profile& profile);
// One page that loads nothing. It quotes the source files that can be read.
std::string profile_as_html(const Profile& profile);

} // namespace pzsim
