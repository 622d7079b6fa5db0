// The pipeline diagram for a terminal: a row for each instruction and a column for each cycle.
//
// It comes in blocks that each start at the left again. A long time in which nothing moves is drawn short.
#include "analysis/trace/writers.hpp"

namespace pzsim {
namespace {

using Fate = Passage::Fate;
using Moves = std::vector<uint64_t>; // the cycles in which some instruction enters or leaves a stage

constexpr size_t max_columns = 32;
constexpr std::string_view long_wait = "--~-";
constexpr auto row_format = "{:>10}  {:>8}  {:<28} {}";

size_t width_after(const Moves& moves, size_t move) {
    return std::min<uint64_t>(moves[move + 1] - moves[move], long_wait.size());
}

size_t width_of(const Moves& moves) {
    size_t columns = 0;
    for (size_t move = 0; move + 1 < moves.size(); ++move) columns += width_after(moves, move);
    return columns;
}

class Diagram final : public TraceWriter {
public:
    explicit Diagram(TraceContext& context) : context_(context) {
        context_.print(
            row_format, "cycle", "address", "instruction",
            fmt::format("{:<{}}  waited for\n", fmt::to_string(fmt::join(context.stage_names, " ")), max_columns));
    }

    void add(const Passage& passage) override {
        const auto own = std::span{passage.entered}.first(passage.stages + 1U);
        Moves moves;
        std::ranges::set_union(moves_, own, std::back_inserter(moves));
        if (width_of(moves) > max_columns) {
            print_block();
            moves.assign(own.begin(), own.end());
        }
        moves_ = std::move(moves);
        block_.push_back(passage);
    }

    void interrupt() override {
        print_block();
        function_.clear();
    }

private:
    std::string stages_of(const Passage& passage) const {
        std::string text;
        for (size_t move = 0, stage = 0; moves_[move] < passage.end_cycle(); ++move) {
            const size_t start = text.size(), width = width_after(moves_, move);
            if (moves_[move] < passage.first_cycle()) {
                text.append(width, ' ');
                continue;
            }
            text += moves_[move + 1] - moves_[move] > width ? std::string{long_wait} : std::string(width, '-');
            if (moves_[move] != passage.entered[stage]) continue;
            const char letter = context_.stage_names[stage++].front();
            text[start] = passage.fate == Fate::Flushed ? char(std::tolower(letter)) : letter;
        }
        return text;
    }

    void print_row(const Passage& passage) {
        const Description& description = context_.describe(passage);
        const bool is_flushed = passage.fate == Fate::Flushed;
        if (!is_flushed && description.function != function_) {
            function_ = description.function;
            if (!function_.empty()) context_.print("{}:\n", function_);
        }
        std::string note = stalls_text(passage);
        if (passage.fate != Fate::Retired) note += is_flushed ? "(flushed)" : " (traps)";
        const unsigned execute_stage = context_.system.spec.pipeline.config().execute_stage;
        context_.print(row_format, is_flushed ? "" : fmt::to_string(passage.entered[execute_stage + 1] - 1),
                       fmt::format("{:08x}", passage.pc), description.assembly,
                       fmt::format("{:<{}}{}\n", stages_of(passage), note.empty() ? 0 : max_columns + 2, note));
    }

    void print_block() {
        if (block_.empty()) return;
        context_.print("\n");
        for (const Passage& passage : block_) print_row(passage);
        block_.clear();
        moves_.clear();
    }

    TraceContext& context_;
    std::vector<Passage> block_;
    Moves moves_;
    std::string function_;
};

} // namespace

std::unique_ptr<TraceWriter> make_diagram(TraceContext& context) {
    return std::make_unique<Diagram>(context);
}

} // namespace pzsim
