// The same random program on two machines, one for each engine.
#pragma once

#include "analysis/secrets/tracker.hpp"
#include "engine/jit/jit_engine.hpp"
#include "engine/profile/ledger.hpp"
#include "engines/random_code.hpp"

namespace pzsim::test {

class Twins {
public:
    Twins(const MachineSpec& spec, uint64_t seed);

    // Starts a leak check on both, with some of the data as `origins` secrets. `differ` gives each its own values.
    void track_secrets(unsigned origins, bool differ);
    // Starts a profile on both, with the code cut into functions at random.
    void profile();
    // Has the timer of an RV32 machine interrupt both every so often.
    void start_timer();
    bool has_found(LeakKind kind) const;
    bool has_trapped() const;
    bool registers_differ() const { return !difference_in_registers(0, false).empty(); }

    // Runs both to one random cycle, after changing something in both as a host might.
    void run_slice();
    // Empty if they agree.
    std::string difference() const;
    // The same, but for bits that either holds secret.
    std::string public_difference() const;
    std::string listing() const;

    uint64_t instructions() const { return jit_.hart.instructions; }
    uint64_t interpreted_instructions() const { return instructions() - jit_engine_.translated_executions(); }

private:
    std::string difference_in_time() const;
    std::string difference_in_profiles() const;
    std::string difference_in_registers(uint32_t distance, bool skip_secret) const;
    void for_both(const std::function<void(System&)>& change);
    void scramble_registers();
    void change_rights();
    void enable_timer();
    void aim_pointer(uint16_t index);
    void set_if_present(std::string_view name, uint32_t value);

    const MachineSpec& spec_;
    Dice dice_;
    bool uses_protection_ = false;
    bool has_timer_ = false;
    RandomCode code_;
    std::vector<AddressRange> data_;
    System reference_{spec_};
    System jit_{spec_};
    std::unique_ptr<ExecutionEngine> reference_engine_ = make_engine(Engine::Reference, reference_);
    jit::JitEngine jit_engine_{
        jit_,
        {.hot_visits = dice_.pick(std::array<uint16_t, 3>{2, 8, 24}), .spacing = dice_.pick(std::array{24, 256, 256})}};
    std::array<std::vector<uint64_t>, 2> probe_cycles_;
    std::array<std::string, 2> records_;
    std::array<std::optional<secrets::Tracker>, 2> trackers_;
    std::array<std::optional<profile::Ledger>, 2> ledgers_;
};

} // namespace pzsim::test
