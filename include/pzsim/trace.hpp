// Writes what a machine does as a trace, while it runs. docs/tracing.md describes the formats.
#pragma once

#include <pzsim/pzsim.hpp>

namespace pzsim {

enum class TraceFormat { Text, Spike, Konata, Perfetto };

struct TraceOptions {
    TraceFormat format = TraceFormat::Text;
    // Only the calls of these functions, with all that they call.
    std::vector<std::string> only{};
    // Only what executes from the first cycle up to, not including, the second. The run ends there, as Reached.
    uint64_t from_cycle = 0;
    uint64_t to_cycle = no_limit;
};

// It changes no count, and what it leaves out runs at full speed. Make it after Machine::load(). While it lives, run
// the machine only through it, and leave trace_instructions() to it.
class Tracer {
public:
    // `write` gets the trace in pieces. What it throws comes out of run() or finish().
    Tracer(Machine& machine, const TraceOptions& options, std::function<void(std::string_view)> write);
    ~Tracer();

    // Like Machine::run().
    Stop run(uint64_t cycles = no_limit);
    // Writes the end of the trace.
    void finish();

    // Those of `only` that have not been called so far.
    std::vector<std::string> uncalled() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace pzsim
