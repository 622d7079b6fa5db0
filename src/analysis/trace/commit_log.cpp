// A line for each instruction that retires, as Spike's --log-commits writes it.
#include "analysis/trace/writers.hpp"
#include "machine/present_data.hpp"

#include <pzsim/core_debugging.hpp>

#include <fmt/compile.h>

#include <bit>

namespace pzsim {
namespace {

class CommitLog final : public TraceWriter {
public:
    explicit CommitLog(TraceContext& context) : context_(context), set_(context.system.spec.instructions) {}

    void add(const InstructionRecord& record) override {
        if (record.trap != 0) return;
        const Effects& effects = effects_of(record);
        const fmt::appender out{context_.buffer};
        fmt::format_to(out, FMT_COMPILE("core   0: {} 0x"), record.mode);
        hex(record.pc_rdata, 4);
        text(" (0x");
        hex(record.insn, set_.length_of(record.insn));
        text(")");
        if (record.rd_addr != 0 || effects.writes_first_register) {
            fmt::format_to(out, FMT_COMPILE(" x{}{}"), record.rd_addr, record.rd_addr < 10 ? "  0x" : " 0x");
            hex(record.rd_wdata, 4);
        }
        for (const auto& [label, program] : effects.controls) {
            text(label);
            hex(present_value(context_.system, program, program.back().input[1]), 4);
        }
        if (record.mem_rmask != 0 && !effects.is_conditional_store) access(record);
        if (record.mem_wmask != 0 && !(effects.is_conditional_store && record.rd_wdata != 0)) store(record);
        text("\n");
    }

private:
    // What a record does not say.
    struct Effects {
        bool writes_first_register = false; // where that is no zero register
        bool is_conditional_store = false;
        std::vector<std::pair<std::string, ir::Program>> controls{};
    };

    const Effects& effects_of(const InstructionRecord& record) {
        if (const auto found = known_.find(record.insn); found != known_.end()) return found->second;
        if (known_.size() == max_known_instructions) known_.clear();
        Effects& effects = known_[record.insn];
        effects.writes_first_register =
            !set_.core().zero_register && ir::Decoder{set_}.decode(record.insn, record.pc_rdata).writes.contains(0);
        if (const auto test = set_.core().debugging->is_conditional_store)
            effects.is_conditional_store = test(record.insn);
        if (const auto logged = set_.core().debugging->logged_controls)
            for (const ControlRegister& control : logged(record.insn))
                effects.controls.emplace_back(fmt::format(" c{}_{} 0x", control.number, control.name),
                                              set_.read_program(control.read));
        return effects;
    }

    void text(std::string_view piece) { context_.buffer.append(piece); }

    // Several times as fast as a format with a width.
    void hex(uint64_t value, unsigned bytes) {
        const size_t start = context_.buffer.size();
        context_.buffer.resize(start + size_t{2} * bytes);
        for (size_t at = context_.buffer.size(); at-- > start; value >>= 4)
            context_.buffer[at] = "0123456789abcdef"[value & 15];
    }

    void access(const InstructionRecord& record) {
        text(" mem 0x");
        hex(record.mem_addr, 4);
    }

    void store(const InstructionRecord& record) {
        access(record);
        text(" 0x");
        const unsigned bytes = std::bit_width(record.mem_wmask);
        for (unsigned n = 0; n < bytes; ++n) {
            const unsigned offset = set_.core().is_big_endian ? n : bytes - 1 - n;
            hex(record.mem_wdata[offset / 8] >> offset % 8 * 8, 1);
        }
    }

    TraceContext& context_;
    const ir::InstructionSet& set_;
    std::unordered_map<uint32_t, Effects> known_;
};

} // namespace

std::unique_ptr<TraceWriter> make_commit_log(TraceContext& context) {
    return std::make_unique<CommitLog>(context);
}

} // namespace pzsim
