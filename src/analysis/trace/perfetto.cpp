// Chrome's trace JSON, for Perfetto: a track of calls, one of stalls and one for each stage. A microsecond stands for
// a cycle, since a clock's period need not be a whole number of the nanoseconds that Perfetto counts.
//
// The calls are not followed by the profiler's CallStack. That tells tasks apart by their stack pointers, which a
// passage does not have, and gives each task and handler a stack of its own, where one track needs them all nested.
#include "analysis/trace/writers.hpp"
#include "support/escaping.hpp"

namespace pzsim {
namespace {

enum Track : unsigned { Calls = 1, Stalls, FirstStage };

// The text is printable() already.
std::string json(std::string_view text) {
    return escaped(text, [](char letter) { return letter == '"' || letter == '\\' ? std::string{'\\', letter} : ""; });
}

class PerfettoTrace final : public TraceWriter {
public:
    explicit PerfettoTrace(TraceContext& context) : context_(context) {
        context_.print(R"({{"traceEvents":[)"
                       "\n"
                       R"({{"name":"process_name","ph":"M","pid":1,"args":{{"name":"{}, 1 us = 1 cycle"}}}})",
                       json(printable(context.system.spec.name)));
        name_track(Calls, "calls");
        name_track(Stalls, "stalls");
        for (unsigned stage = 0; stage < context.stage_names.size(); ++stage)
            name_track(FirstStage + stage, "stage " + context.stage_names[stage]);
    }

    void add(const Passage& passage) override {
        const Description& description = context_.describe(passage);
        const bool is_flushed = passage.fate == Passage::Fate::Flushed;
        const std::string name = (is_flushed ? "(flushed) " : "") + json(description.assembly);
        for (unsigned stage = 0; stage < passage.stages; ++stage)
            slice(FirstStage + stage, name, passage.entered[stage], passage.entered[stage + 1], passage.pc);
        for (const Passage::Wait& wait : passage.stalls)
            slice(Stalls, json(printable(wait.cause)), wait.first_cycle, wait.first_cycle + wait.cycles, passage.pc);
        if (!is_flushed) follow_calls(passage, description);
    }

    void interrupt() override {
        leave(0);
        is_under_way_ = false;
    }
    void finish() override { context_.print("\n]}}\n"); }

private:
    // How control will next leave the straight line.
    enum class Leaving { ByTrap, ByJump, ByCall };
    struct Frame {
        Address function;
        std::optional<Address> resumes_at; // its caller
    };
    static constexpr size_t max_depth = 1000;

    void name_track(unsigned track, std::string_view name) {
        context_.print(",\n"
                       R"({{"name":"thread_name","ph":"M","pid":1,"tid":{},"args":{{"name":"{}"}}}})",
                       track, name);
    }

    void slice(unsigned track, std::string_view name, uint64_t first, uint64_t end, Address pc) {
        context_.print(",\n"
                       R"({{"name":"{}","ph":"X","ts":{},"dur":{},"pid":1,"tid":{},"args":{{"pc":"0x{:08x}"}}}})",
                       name, first, end - first, track, pc);
    }

    void enter(const Description& first, std::optional<Address> resumes_at) {
        if (frames_.size() == max_depth) leave(max_depth - 1);
        frames_.push_back({first.function_address, resumes_at});
        context_.print(",\n"
                       R"({{"name":"{}","ph":"B","ts":{},"pid":1,"tid":{}}})",
                       first.function.empty() ? "(no symbol)" : json(first.function), now_, unsigned{Calls});
    }

    void leave(size_t depth) {
        for (; frames_.size() > depth; frames_.pop_back())
            context_.print(",\n"
                           R"({{"ph":"E","ts":{},"pid":1,"tid":{}}})",
                           now_, unsigned{Calls});
    }

    // A call lasts from the execution of the calling instruction to that of the returning one.
    void follow_calls(const Passage& passage, const Description& description) {
        const uint64_t executed = passage.entered[context_.system.spec.pipeline.config().execute_stage + 1];
        if (!std::exchange(is_under_way_, true)) {
            now_ = passage.stalls.empty() ? executed - 1 : passage.stalls.front().first_cycle;
            enter(description, std::nullopt);
        } else if (const bool turns = passage.pc != next_pc_; turns ? leaving_ != Leaving::ByJump : has_just_called_) {
            enter(description, next_pc_);
        } else {
            const auto returned = std::ranges::find(frames_.rbegin(), frames_.rend(), passage.pc, &Frame::resumes_at);
            if (turns && returned != frames_.rend()) leave(size_t(frames_.rend() - returned) - 1);
            if (description.function_address != frames_.back().function) {
                const std::optional<Address> resumes_at = frames_.back().resumes_at;
                leave(frames_.size() - 1);
                enter(description, resumes_at);
            }
        }
        now_ = executed;
        note_way_on(passage, description);
    }

    void note_way_on(const Passage& passage, const Description& description) {
        next_pc_ = passage.pc + passage.length;
        const bool is_retired = passage.fate == Passage::Fate::Retired;
        if (!std::exchange(slot_follows_, false) || !is_retired) {
            leaving_ = !is_retired || !description.may_jump ? Leaving::ByTrap
                       : description.is_call                ? Leaving::ByCall
                                                            : Leaving::ByJump;
            slot_follows_ = is_retired && description.has_delay_slot;
        }
        has_just_called_ = leaving_ == Leaving::ByCall && !slot_follows_;
    }

    TraceContext& context_;
    std::vector<Frame> frames_;
    uint64_t now_ = 0;
    Address next_pc_ = 0;
    Leaving leaving_ = Leaving::ByTrap;
    bool is_under_way_ = false, slot_follows_ = false, has_just_called_ = false;
};

} // namespace

std::unique_ptr<TraceWriter> make_perfetto_trace(TraceContext& context) {
    return std::make_unique<PerfettoTrace>(context);
}

} // namespace pzsim
