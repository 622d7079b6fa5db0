// A pzsim::Machine as a loosely timed TLM-2.0 initiator. Link pzsim::systemc; docs/library.md describes it.
#pragma once

#include <pzsim/pzsim.hpp>

#include <systemc>
#include <tlm>
#include <tlm_utils/simple_initiator_socket.h>

#include <algorithm>
#include <array>
#include <utility>

namespace pzsim {

// Loads and stores that the machine has no RAM or device for go to the socket. The core runs ahead of SystemC's time
// by about tlm_global_quantum, and samples its interrupt lines between two quanta.
class SystemcCore : public sc_core::sc_module {
public:
    using Line = sc_core::sc_port<sc_core::sc_signal_in_if<bool>, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;

    tlm_utils::simple_initiator_socket<SystemcCore> socket{"socket"};
    Line software_interrupt{"software_interrupt"}, timer_interrupt{"timer_interrupt"},
        external_interrupt{"external_interrupt"};

    // The firmware is loaded when the simulation starts. Code runs only from the machine's own RAM or through DMI,
    // so `memories` gives an address in each target that holds code or a part of the firmware.
    SystemcCore(const sc_core::sc_module_name& name, const MachineConfig& config, Firmware firmware,
                std::vector<Address> memories = {})
        : sc_module(name), machine_(config), firmware_(std::move(firmware)), memories_(std::move(memories)),
          period_(1.0 / double(config.number("core.clock_hz").value_or(1)), sc_core::SC_SEC),
          is_big_endian_(config.is_big_endian()) {
        machine_.map_device({.name = "tlm",
                             .size = address_space,
                             .access = [this](BusAccess& access) { transport(access); },
                             .fills_gaps = true});
        socket.register_invalidate_direct_mem_ptr(this, &SystemcCore::invalidate);
        SC_THREAD(run);
    }
    SC_HAS_PROCESS(SystemcCore);

    Machine& machine() { return machine_; }
    const sc_core::sc_time& period() const { return period_; }
    // Set, and notified, once the guest has exited, faulted or got stuck.
    const std::optional<Stop>& end() const { return end_; }
    const sc_core::sc_event& end_event() const { return ended_; }

private:
    static constexpr uint64_t address_space = uint64_t{1} << 32;

    void run() {
        request_memories();
        machine_.load(firmware_);
        for (;;) {
            request_memories();
            sample_lines();
            const uint64_t cycles = cycles_in(tlm::tlm_global_quantum::instance().compute_local_quantum());
            const Stop stop = cycles == 0 ? machine_.run(1) : machine_.run_quantum(cycles);
            wait(time_ahead(machine_.cycles()));
            if (stop.reason == StopReason::Idle) {
                sleep();
            } else if (stop.reason != StopReason::CycleLimit && stop.reason != StopReason::SliceEnded) {
                end_ = stop;
                return ended_.notify();
            }
        }
    }

    std::array<std::pair<Line*, unsigned>, 3> lines() {
        return {{{&software_interrupt, 3}, {&timer_interrupt, 7}, {&external_interrupt, 11}}};
    }

    // Returns whether one has changed.
    bool sample_lines() {
        const uint32_t before = levels_;
        for (const auto& [port, line] : lines()) {
            if (port->size() == 0 || (*port)->read() == ((levels_ >> line & 1) != 0)) continue;
            levels_ ^= 1U << line;
            machine_.set_interrupt(line, (*port)->read());
        }
        return levels_ != before;
    }

    void sleep() {
        if (sample_lines()) return;
        sc_core::sc_event_or_list changes{ended_}; // never empty
        for (const auto& entry : lines())
            if (entry.first->size() > 0) changes |= (*entry.first)->value_changed_event();
        wait(changes);
        machine_.advance(cycles_in(sc_core::sc_time_stamp()) - machine_.cycles());
    }

    void transport(BusAccess& access) {
        tlm::tlm_generic_payload payload;
        payload.set_command(access.is_write != 0 ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
        payload.set_address(access.address);
        auto* const bytes = reinterpret_cast<unsigned char*>(&access.value);
        payload.set_data_ptr(bytes);
        payload.set_data_length(access.size);
        payload.set_streaming_width(access.size);

        // The target may add to the delay, or wait.
        sc_core::sc_time delay = time_ahead(access.cycle);
        const sc_core::sc_time start = sc_core::sc_time_stamp() + delay;
        // The target gets the bytes in the order of their addresses, as it does through DMI.
        if (is_big_endian_) std::reverse(bytes, bytes + access.size);
        socket->b_transport(payload, delay);
        if (is_big_endian_) std::reverse(bytes, bytes + access.size);
        const sc_core::sc_time finish = std::max(start, sc_core::sc_time_stamp() + delay);
        access.wait_states = uint32_t(std::min<uint64_t>(cycles_in(finish - start), UINT32_MAX));
        access.is_error = payload.is_response_error() ? 1 : 0;
        // The access may lower a line, which the guest must see before it leaves its handler.
        access.ends_slice = levels_ != 0 || has_lost_memory_ ? 1 : 0;
        if (payload.is_dmi_allowed()) request_dmi(access.address);
    }

    void request_memories() {
        if (!std::exchange(has_lost_memory_, false)) return;
        for (const Address address : memories_) request_dmi(address);
    }

    void request_dmi(Address address) {
        if (std::ranges::any_of(grants_, [&](auto grant) { return grant.first <= address && address <= grant.second; }))
            return;
        tlm::tlm_generic_payload payload;
        payload.set_read();
        payload.set_address(address);
        tlm::tlm_dmi dmi;
        if (!socket->get_direct_mem_ptr(payload, dmi) || !dmi.is_read_allowed()) return;
        const uint64_t first = dmi.get_start_address();
        const uint64_t last = std::min<uint64_t>(dmi.get_end_address(), address_space - 1);
        machine_.map_memory(Address(first), {dmi.get_dmi_ptr(), last - first + 1},
                            dmi.is_write_allowed() ? GuestAccess::ReadWrite : GuestAccess::ReadOnly);
        grants_.emplace(first, last);
    }

    void invalidate(sc_dt::uint64 first, sc_dt::uint64 last) {
        std::erase_if(grants_, [&](auto grant) {
            if (grant.second < first || last < grant.first) return false;
            machine_.unmap(Address(grant.first), grant.second - grant.first + 1);
            return has_lost_memory_ = true;
        });
    }

    // Rounded up.
    uint64_t cycles_in(const sc_core::sc_time& time) const {
        return (time.value() + period_.value() - 1) / period_.value();
    }
    sc_core::sc_time time_ahead(uint64_t cycle) const {
        const sc_core::sc_time& now = sc_core::sc_time_stamp();
        return std::max(now, sc_core::sc_time::from_value(cycle * period_.value())) - now;
    }

    Machine machine_;
    Firmware firmware_;
    std::vector<Address> memories_;
    sc_core::sc_time period_;
    bool is_big_endian_;
    std::map<uint64_t, uint64_t> grants_; // the first and the last address of each
    bool has_lost_memory_ = true;
    uint32_t levels_ = 0;
    std::optional<Stop> end_;
    sc_core::sc_event ended_;
};

} // namespace pzsim
