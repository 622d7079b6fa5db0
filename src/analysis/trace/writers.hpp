// The formats of a trace. Each writer keeps only what is in flight.
#pragma once

#include "machine/elf_image.hpp"
#include "machine/system.hpp"

#include <pzsim/pipeline_observer.hpp>

#include <fmt/format.h>

namespace pzsim {

// What the writers say of an instruction. The texts are printable().
struct Description {
    std::string assembly;
    std::string function; // "" if it has no symbol
    Address function_address;
    ir::RegisterSet reads, writes;
    bool may_jump, is_call, has_delay_slot;
};

// What all writers work with.
class TraceContext {
public:
    TraceContext(System& machine, const ElfImage& image, std::function<void(std::string_view)> write)
        : system(machine), image_(image), write_(std::move(write)) {}

    // The reference holds until the next call.
    const Description& describe(const Passage& passage);
    template <class... Values>
    void print(fmt::format_string<Values...> format, Values&&... values) {
        fmt::format_to(fmt::appender{buffer}, format, std::forward<Values>(values)...);
    }
    void flush_if_full() {
        if (buffer.size() >= piece_bytes) flush();
    }
    void flush();

    System& system;
    std::vector<std::string> stage_names;
    fmt::memory_buffer buffer;

private:
    static constexpr size_t piece_bytes = 1 << 16;

    const ElfImage& image_;
    std::function<void(std::string_view)> write_;
    std::unordered_map<uint64_t, Description> known_; // by pc and word
};

// A cache of instructions starts afresh at this size.
constexpr size_t max_known_instructions = 1 << 16;

// Such as "branch 2, load_use 1".
std::string stalls_text(const Passage& passage);

class TraceWriter {
public:
    virtual ~TraceWriter() = default;
    // A writer takes one of these two.
    virtual void add(const Passage&) {}
    virtual void add(const InstructionRecord&) {}
    // Comes before a stretch that is left out, and before finish().
    virtual void interrupt() {}
    virtual void finish() {}
};

std::unique_ptr<TraceWriter> make_commit_log(TraceContext& context);
std::unique_ptr<TraceWriter> make_diagram(TraceContext& context);
std::unique_ptr<TraceWriter> make_konata_log(TraceContext& context);
std::unique_ptr<TraceWriter> make_perfetto_trace(TraceContext& context);

} // namespace pzsim
