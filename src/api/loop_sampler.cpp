#include "api/loop_sampler.hpp"

#include "engine/profile/ledger.hpp"

namespace pzsim {
namespace {

constexpr uint64_t turns_between_samples = profile::Ledger::reported_turns;
constexpr size_t wanted_turns = 5;
constexpr size_t most_passages = 400;
constexpr uint64_t most_cycles = 4096;
constexpr uint64_t cycles_per_look = 16;
// A diagram has one turn, or as many as make this many rows, and is cut off at the most.
constexpr size_t fewest_rows = 12;
constexpr size_t most_rows = 160;

} // namespace

Stop LoopSampler::run(uint64_t cycles) {
    const uint64_t start = system_.hart.cycles;
    Stop stop{StopReason::CycleLimit};
    is_running_ = true;
    const std::unique_ptr<bool, void (*)(bool*)> at_end{&is_running_, [](bool* flag) { *flag = false; }};
    while (stop.reason == StopReason::CycleLimit && system_.hart.cycles - start < cycles) {
        const uint64_t left = cycles - (system_.hart.cycles - start);
        is_observing_ = !open_.empty();
        stop = is_observing_ ? observer_.run(std::min(left, cycles_per_look)) : machine_.run(left);
        if (std::exchange(has_ended_slice_, false)) stop.reason = StopReason::CycleLimit;
        close_samples(false);
        if (is_observing_ && open_.empty()) observer_.finish();
    }
    if (!open_.empty()) observer_.finish();
    close_samples(true);
    stop.cycles = system_.hart.cycles - start;
    return stop;
}

void LoopSampler::note_turn() {
    const Address first = system_.hart.pc;
    // Ending the slice would hide a stop at a probe.
    if (!is_running_ || system_.end || (!is_observing_ && system_.code.at(first).probed)) return;
    Loop& loop = loops_[first];
    if (++loop.turns < loop.next_sample_at || !open_.try_emplace(first, Sample{system_.hart.cycles}).second) return;
    loop.next_sample_at = loop.turns < turns_between_samples ? turns_between_samples : never;
    if (is_observing_) return;
    system_.end = Stop{StopReason::SliceEnded};
    has_ended_slice_ = true;
}

void LoopSampler::take(const Passage& passage) {
    const bool has_retired = passage.fate == Passage::Fate::Retired;
    for (auto& [first, sample] : open_) {
        if (has_retired && passage.pc == first && passage.entered[observer_.execute_stage() + 1] > sample.first_cycle)
            sample.turns.push_back(sample.passages.size());
        if (!sample.turns.empty()) sample.passages.push_back(passage);
    }
}

void LoopSampler::close_samples(bool all) {
    for (auto at = open_.begin(); at != open_.end();) {
        Sample& sample = at->second;
        if (!all && sample.turns.size() < wanted_turns && sample.passages.size() < most_passages &&
            system_.hart.cycles - sample.first_cycle < most_cycles) {
            ++at;
            continue;
        }
        Sample& best = loops_[at->first].best;
        if (std::min(sample.turns.size(), wanted_turns) >= std::min(best.turns.size(), wanted_turns))
            best = std::move(sample);
        at = open_.erase(at);
    }
}

void LoopSampler::fill(Profile::Loop& loop) {
    const Sample& sample = loops_[loop.first].best;
    if (sample.turns.empty()) return;
    // The first turn was fetched before the observer began.
    const auto first = sample.turns.begin() + (sample.turns.size() > 2 ? 1 : 0);
    const auto last =
        std::find_if(first + 1, sample.turns.end(), [&](size_t at) { return at >= *first + fewest_rows; });
    const size_t end = last != sample.turns.end() ? *last + 1
                       : sample.turns.size() > 1  ? sample.turns.back() + 1
                                                  : sample.passages.size();
    loop.stage_names = observer_.stage_names();
    for (Passage passage : std::span{sample.passages}.subspan(*first, std::min(end - *first, most_rows))) {
        std::vector<Profile::Loop::Wait> stalls;
        for (const Passage::Wait& wait : std::exchange(passage.stalls, {}))
            stalls.push_back({wait.first_cycle, wait.cycles, std::string{wait.cause}});
        loop.rows.push_back({observer_.disassemble(passage), passage, std::move(stalls)});
    }
}

} // namespace pzsim
