// The routines that all translated code shares, and the tables through which regions find each other.
#pragma once

#include "engine/jit/host_code.hpp"
#include "engine/jit/x86/context.hpp"

#include <unordered_map>

namespace pzsim::jit::x86 {

struct Routines {
    // Takes Memory::host() and the code to run. Returns the number of a departure, or `missed_target`.
    Code enter;
    Code leave;      // with that number in eax and the standard convention
    Code miss;       // with an indirect jump's target in edx, and twice its index in eax
    Code check_read; // sets the carry flag unless Context::span bytes at eax are plain RAM; keeps all other registers
    Code check_write;
    Code call_out; // takes a CallOut in rax, and leaves the answer there; keeps all other registers

    static constexpr uint32_t missed_target = UINT32_MAX;
    static Routines emit(Assembler& a, const Convention& standard);
};

class Runtime {
public:
    struct Link {
        size_t index; // into Context::links
        Code code = nullptr;
    };

    Runtime(Context& shared, Convention convention) : context(shared), standard(std::move(convention)) {}
    Runtime(const Runtime&) = delete;
    Runtime& operator=(const Runtime&) = delete;
    ~Runtime();

    uint32_t add_departure(const Departure& departure, const Cost& cost);
    Link& link_to(Point point, bool is_checked);
    void set(Link& link, Code code) const { context.links[link.index] = link.code = code; }
    size_t link_count() const { return links_.size(); }
    // Indirect jumps number their pipeline states anew, so that the numbers stay small enough for an index.
    uint32_t jump_class(StateId state);
    void add_target(Point point, Code code);

    Context& context;
    const Convention standard;
    Routines routines{};
    bool is_big_endian = false; // the guest
    unsigned used_vectors = 0;  // a bit for each four counters that any code adds to
    // With what is not yet on the counters there.
    std::vector<std::pair<Departure, Cost>> departures;
    std::vector<StateId> jump_states;

private:
    std::unordered_map<uint64_t, Link> links_;
    std::vector<size_t> used_targets_;
};

} // namespace pzsim::jit::x86
