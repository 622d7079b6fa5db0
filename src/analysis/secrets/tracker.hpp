// The part of the leak check that runs on the host: it marks secrets, has each instruction shadowed as it is decoded,
// and records a leak when the shadows first notice it.
#pragma once

#include "analysis/secrets/shadow_pass.hpp"
#include "machine/system.hpp"

namespace pzsim::secrets {

class Tracker {
public:
    // `call_stack` gives the place of the executing instruction and of its callers.
    Tracker(System& system, std::function<std::vector<CodePlace>()> call_stack);
    Tracker(const Tracker&) = delete;
    Tracker& operator=(const Tracker&) = delete;

    // These leave out what is not RAM.
    void mark_secret(AddressRange range, const std::string& origin, bool is_sticky);
    void mark_public(AddressRange range, bool is_sticky);

    bool has_read_secret() const { return !tracking_.awaits_first_read; }
    std::vector<Finding> findings() const;

private:
    struct Origin {
        std::string name;
        uint8_t label;
    };

    void instrument(const CachedInstruction& instruction, ir::Program& program) const;
    void notice(uint8_t code, uint32_t first, uint32_t second);
    void record(LeakKind kind, uint32_t label, std::vector<std::string> registers = {});
    void look_for_residue();
    void forget_overwritten(AddressRange range) const;

    uint8_t label_for(const std::string& origin, bool is_in_zone);
    const std::string& name_of_mark();
    void fill(Plane plane, AddressRange range, uint8_t byte) const;
    // Decodes all code again if this changes the flag.
    void set(bool& flag, bool value);

    System& system_;
    std::function<std::vector<CodePlace>()> call_stack_;
    const ShadowMemory& shadow_;
    Tracking tracking_;
    std::vector<Origin> origins_;
    std::map<Address, std::string> mark_names_;
    std::vector<Finding> findings_; // each has the counter of its own number
    std::unordered_map<Address, Site> sites_;
};

} // namespace pzsim::secrets
