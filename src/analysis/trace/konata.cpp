// The Kanata log that the pipeline viewer Konata reads. Its time only moves forward, so commands wait for their cycle.
#include "analysis/trace/writers.hpp"

namespace pzsim {
namespace {

class KonataLog final : public TraceWriter {
public:
    explicit KonataLog(TraceContext& context)
        : context_(context), producers_(context.system.spec.instructions.registers().registers().size()) {
        context_.print("Kanata\t0004\n");
    }

    void add(const Passage& passage) override {
        const Description& description = context_.describe(passage);
        const uint64_t id = count_++;
        const bool is_retired = passage.fate == Passage::Fate::Retired;
        add(passage.first_cycle(), "I\t{0}\t{0}\t0\nL\t{0}\t0\t{1:08x}: {2}\nL\t{0}\t1\t{3}{4}{5}\n", id, passage.pc,
            description.assembly, description.function, passage.stalls.empty() ? "" : " waited for ",
            stalls_text(passage));
        for (unsigned stage = 0; stage < passage.stages; ++stage)
            add(passage.entered[stage], "S\t{}\t0\t{}\n", id, context_.stage_names[stage]);
        // What it has waited for before its fetch is only in the label.
        for (const Passage::Wait& wait : passage.stalls) {
            const uint64_t first = std::max(wait.first_cycle, passage.first_cycle());
            const uint64_t end = std::min(wait.first_cycle + wait.cycles, passage.end_cycle());
            if (first >= end) continue;
            add(first, "S\t{}\t1\t{}\n", id, wait.cause);
            add(end, "E\t{}\t1\t{}\n", id, wait.cause);
        }
        if (is_retired) add_dependencies(id, passage, description);
        add(passage.end_cycle(), "R\t{}\t{}\t{}\n", id, retired_, is_retired ? 0 : 1);
        retired_ += is_retired ? 1 : 0;
        print_up_to(passage.first_cycle());
    }

    void finish() override { print_up_to(never); }

private:
    struct Producer {
        uint64_t id = 0;
        uint64_t end_cycle = 0;
    };

    template <class... Values>
    void add(uint64_t cycle, fmt::format_string<Values...> format, Values&&... values) {
        fmt::format_to(std::back_inserter(waiting_[std::max(cycle, now_.value_or(0))]), format,
                       std::forward<Values>(values)...);
    }

    // Only on those that are still in the pipeline when it is fetched.
    void add_dependencies(uint64_t id, const Passage& passage, const Description& description) {
        for (unsigned number = 0; number < producers_.size(); ++number) {
            Producer& producer = producers_[number];
            if (description.reads.contains(number) && producer.end_cycle > passage.first_cycle())
                add(passage.first_cycle(), "W\t{}\t{}\t0\n", id, producer.id);
            if (description.writes.contains(number)) producer = {id, passage.end_cycle()};
        }
    }

    void print_up_to(uint64_t last_cycle) {
        for (auto first = waiting_.begin(); first != waiting_.end() && first->first <= last_cycle;
             first = waiting_.erase(first)) {
            if (!now_) context_.print("C=\t{}\n", first->first);
            if (now_ && first->first > *now_) context_.print("C\t{}\n", first->first - *now_);
            now_ = first->first;
            context_.buffer.append(first->second);
        }
    }

    TraceContext& context_;
    std::map<uint64_t, std::string> waiting_; // commands by their cycle
    std::optional<uint64_t> now_;
    std::vector<Producer> producers_; // of each register
    uint64_t count_ = 0, retired_ = 0;
};

} // namespace

std::unique_ptr<TraceWriter> make_konata_log(TraceContext& context) {
    return std::make_unique<KonataLog>(context);
}

} // namespace pzsim
