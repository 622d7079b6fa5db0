// Counts what the calls of chosen functions cost, through probes at their entries and at their return addresses.
#pragma once

#include "machine/system.hpp"

namespace pzsim {

class RegionMeter {
public:
    explicit RegionMeter(System& system) : system_(system) {}

    void measure(const Symbol& function);
    void at_probe();
    // A call that has not returned counts up to now.
    std::map<std::string, Region> regions() const;

    bool is_used() const { return !functions_.empty(); }
    bool is_within_a_call() const {
        return std::ranges::any_of(functions_, [](const auto& entry) { return entry.second.outermost.has_value(); });
    }
    void archive(const Archive& archive);

private:
    struct Call {
        Address return_address;
        Address stack_pointer;
        uint64_t cycles;
        uint64_t instructions;
    };
    struct Function {
        Address entry;
        Region total{};
        std::optional<Call> outermost{};
    };

    Region total_at(const Function& function, uint64_t cycles) const;

    System& system_;
    std::map<std::string, Function> functions_;
};

} // namespace pzsim
