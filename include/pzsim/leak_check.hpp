// Follows secrets through a running machine, and reports where they leak. docs/leaks.md describes the model.
#pragma once

#include <pzsim/pzsim.hpp>

#include <array>

namespace pzsim {

enum class LeakKind {
    Branch,  // whether or where control goes depends on a secret
    Address, // so does an address outside the scratchpad
    Latency, // a secret goes into a division, or another instruction whose time depends on its data
    Escape,  // a secret that began in the zone is stored outside it
    Residue  // such a secret is in a base register when the stack pointer leaves the scratchpad
};

inline constexpr std::array leak_kinds{LeakKind::Branch, LeakKind::Address, LeakKind::Latency, LeakKind::Escape,
                                       LeakKind::Residue};

// In lower case, as above.
std::string_view leak_name(LeakKind kind);

// One kind of leak at one instruction. All but the count is from the first time.
struct Finding {
    LeakKind kind;
    uint64_t count;
    std::string instruction;
    std::vector<CodePlace> stack; // the instruction's own place first, then its callers
    std::vector<std::string> origins;
    std::vector<std::string> registers; // of a Residue

    bool operator==(const Finding&) const = default;
};

// A handle on the machine's one check, which begins when the first is made. It changes no value and no cycle count.
// Make it after Machine::load(), and use it no longer than the machine lives.
class LeakCheck {
public:
    explicit LeakCheck(Machine& machine);

    // Whatever is read from the object is secret, also if it is written later, until pz_public says otherwise.
    void secret_symbol(std::string_view symbol);
    // Whatever is stored in the object is public from then on.
    void public_symbol(std::string_view symbol);
    // The bytes that are there now, as pz_secret and pz_public do. `origin` names the secret in findings.
    void mark_secret(Address address, uint32_t size, const std::string& origin);
    void mark_public(Address address, uint32_t size);

    // If not, a check without findings has shown nothing.
    bool has_read_secret() const;
    // In the order in which they first happened.
    std::vector<Finding> findings() const;
    // The bits that are secret.
    uint64_t secret_bits_of_register(std::string_view name, unsigned part = 0) const;
    uint8_t secret_bits_at(Address address) const;

private:
    Machine::Parts* parts_;
};

} // namespace pzsim
