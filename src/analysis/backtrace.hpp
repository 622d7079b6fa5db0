// Finds the calls that led to a point. It follows DWARF's frame rules, or else reads each function's prologue, and
// keeps what it has learnt of the code: a leak check asks once for each finding.
#pragma once

#include "analysis/known_values.hpp"
#include "analysis/source_map.hpp"
#include "machine/system.hpp"

namespace pzsim {

class Backtracer {
public:
    Backtracer(const System& system, const ElfImage& image) : system_(system), sources_(image) {}

    const SourceMap& sources() const { return sources_; }
    // Innermost first, inlined calls included. A caller's `pc` is its return address, and its line is that of the call.
    std::vector<CodePlace> stack(CallState state);

private:
    struct Frame {
        std::vector<CodePlace> places;
        std::optional<FrameRule> rule;
    };
    struct Prologue {
        KnownValues known;
        uint32_t bytes_read = 0;
        std::map<uint32_t, FrameRule> rules{}; // by the offset in the function from which each holds
    };

    const Frame& frame_at(Address pc, bool is_caller);
    FrameRule rule_from_prologue(Address start, Address pc);

    const System& system_;
    SourceMap sources_;
    std::map<std::pair<Address, bool>, Frame> frames_;
    std::map<Address, Prologue> prologues_;
};

} // namespace pzsim
