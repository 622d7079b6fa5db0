// Shows which instruction is in which stage in each cycle, and why the others wait. See docs/tracing.md.
#pragma once

#include <pzsim/pzsim.hpp>

#include <array>

namespace pzsim {

// One instruction's way through the pipeline. Cycles count from 0, and stages from the first of fetch.
struct Passage {
    enum class Fate : uint8_t {
        Retired,
        Trapped,
        Flushed // it lay on a wrong path, or will be fetched again
    };
    struct Wait {
        uint64_t first_cycle;
        uint64_t cycles;
        std::string_view cause; // as in Counters::stalls; it lasts as long as the observer
    };

    Address pc = 0;
    uint32_t word = 0;
    uint8_t length = 0; // 0 where nothing can be fetched
    Fate fate = Fate::Flushed;
    uint8_t stages = 0; // that it has reached; at least 1
    // It is in stage s from cycle entered[s] up to, not including, entered[s + 1].
    std::array<uint64_t, 9> entered{};
    // The cycles in which nothing executed while it was the next to do so. Those of all passages sum to the stalls.
    std::vector<Wait> stalls{};

    uint64_t first_cycle() const { return entered[0]; }
    uint64_t end_cycle() const { return entered[stages]; }
};

// Runs a machine a cycle at a time, and reports the passages in the order of their fetch. This changes no count.
// It may begin at any cycle. Until finish(), run the machine only through it, and leave trace_instructions() to it.
class PipelineObserver {
public:
    PipelineObserver(Machine& machine, std::function<void(const Passage&)> report);
    ~PipelineObserver();

    // Like Machine::run(). A passage is reported some cycles after it has executed.
    Stop run(uint64_t cycles = no_limit);
    // Reports the rest of what has executed. The machine may then run on its own, and be observed again later.
    void finish();

    // A letter or two for each stage, such as F D X M W.
    const std::vector<std::string>& stage_names() const;
    // An instruction takes effect in its last cycle there.
    unsigned execute_stage() const;
    std::string disassemble(const Passage& passage) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace pzsim
