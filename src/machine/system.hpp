// All that changes while a machine runs: the hart, its memory, its devices and its ties to the host.
// It executes nothing; the engines do.
#pragma once

#include "machine/code_cache.hpp"
#include "machine/delay_slot.hpp"
#include "machine/devices/bus.hpp"
#include "machine/host/htif.hpp"
#include "machine/host/linux_calls.hpp"
#include "machine/host/semihosting.hpp"
#include "machine/loop_watch.hpp"
#include "machine/zone_guard.hpp"

namespace pzsim {

// The registers are in Memory's state block.
struct Hart {
    Address pc = 0;
    PipelineState pipeline;
    bool idle = false;
    uint64_t held_cycles = 0; // that the zone's guard still needs the scratchpad's port; next_event is 0 meanwhile
    uint64_t wait_states = 0; // that a device still asks for; next_event is 0 meanwhile
    // While an instruction executes, these do not include it yet.
    uint64_t cycles = 0;
    uint64_t instructions = 0;
    std::array<uint64_t, counter_count> counts{}; // of each Stall and each Event

    void stall(Stall cause, uint64_t count = 1) {
        counts[size_t(cause)] += count;
        cycles += count;
    }
};

// What a backtrace starts from.
struct CallState {
    Address pc = 0;
    std::array<uint32_t, 32> registers{};
};

struct Trap {
    pz_trap kind;
    uint32_t detail;
};

struct HandledFault {
    Trap trap;
    CallState state;
    uint64_t instructions;
};

// The first of the traps that were taken since an instruction last retired.
struct FirstTrap {
    Trap trap{};
    Address pc = 0;
    uint64_t instructions = never;
};

// What a host that links the library has asked of the run.
struct HostControl {
    bool may_act = false;              // it has devices, memory or interrupts, so a guest that waits is not stuck
    bool passes_idle = false;          // cycles pass even if no event is to come
    std::optional<Address> target{};   // ends the run; it is also probed
    std::optional<StopReason> pause{}; // ends the run after any wait states; next_event is 0 meanwhile
    bool has_bus_error = false;        // in the present access
    std::exception_ptr failure{};      // of a device

    InstructionRecord* single_step = nullptr; // takes the next record, which ends the run
    std::function<void(const InstructionRecord&)> on_record{};
    uint64_t record_count = 0;

    bool wants_records() const { return single_step != nullptr || on_record; }
};

constexpr std::string_view how_to_end = "end the program with exit(), or the run with --stop-at SYMBOL";

enum class Stream { Input, Output, Error };

class System {
public:
    explicit System(const MachineSpec& machine);
    System(const System&) = delete;
    System& operator=(const System&) = delete;

    // The guest's own accesses. They fail where there is neither RAM nor a device, and where `protection` forbids them.
    std::optional<uint64_t> load(Address address, unsigned bytes);
    bool store(Address address, unsigned bytes, uint64_t value);
    // Whether such an access would do no more than use Memory::host().
    bool is_plain_load(AddressRange range) const {
        return protection.rights() == nullptr && memory.ram().contains(range);
    }
    bool is_plain_store(AddressRange range) const {
        return protection.rights() == nullptr && memory.unwatched_ram().contains(range) && !loop_watch_.is_watching() &&
               !on_write;
    }
    // Whether it would go to memory that nothing watches, or to a self-contained device without bringing an event.
    bool is_quiet(AddressRange range, bool is_store) const;
    uint64_t service(pz_service which, std::span<const uint64_t, 4> arguments);

    // The host's accesses, to ranges that are RAM.
    bool is_ram(AddressRange range) const { return range.size() == 0 || memory.find(range) != nullptr; }
    // Whether the host may use the range on the running task's behalf.
    bool is_open_ram(AddressRange range) const { return is_ram(range) && !guard.closes(range); }
    std::string_view text_at(AddressRange range) const;
    uint64_t read_ram(Address address, unsigned bytes) const {
        return memory.read_guest(memory.at(AddressRange::at(address, bytes)), bytes);
    }
    // The word of RAM there, or 0.
    uint32_t peek(Address at) const { return is_ram(AddressRange::at(at, 4)) ? uint32_t(read_ram(at, 4)) : 0; }
    void write_ram(Address address, unsigned bytes, uint64_t value);
    void write_ram(Address address, std::string_view bytes);
    // After any other write.
    void changed(AddressRange range);

    CallState call_state() const;
    // The cycles that will have passed once the instruction that has just executed retires.
    uint64_t cycles_at_retirement() const {
        return hart.cycles + hart.wait_states + spec.pipeline.cycles_to_retire(hart.pipeline);
    }

    uint32_t general_register(unsigned index) const;
    void set_general_register(unsigned index, uint32_t value) const;

    void print(Stream stream, std::string_view text) const;
    size_t read_console(AddressRange buffer);

    // Lets the devices catch up. The engine then looks for interrupts, and calls plan_events().
    void serve_events();
    void plan_events();
    // Whether anything may yet interrupt or wake the hart.
    bool expects_event() const { return next_event <= hart.cycles || scheduled_ != never || host.passes_idle; }
    bool is_waiting();
    // What the host has changed may enable an interrupt, or be what the guest waits for.
    void wake();
    // Ends the run if the hart is at one of `stops`.
    void check_stops();
    void check_target() {
        if (!end && host.target == hart.pc) end = Stop{StopReason::Reached};
    }
    void pause(StopReason reason) {
        host.pause = reason;
        next_event = 0;
    }
    void exit(int status) { end = Stop{StopReason::Exit, status}; }
    // `why` goes on from "the guest faulted: " or "the guest can never go on: ".
    void stop(StopReason reason, std::string why) { end = Stop{reason, 0, std::move(why)}; }

    // Saves or restores all but the contents of memory and the host's devices.
    void archive(const Archive& archive);

    const MachineSpec& spec;
    Memory memory{spec.core().is_big_endian};
    Protection protection;
    CodeCache code{spec, memory, protection};
    ZoneGuard guard{*this};
    StackMeter stack{memory};
    Hart hart;
    // No engine runs past this cycle without serve_events().
    uint64_t next_event = 0;
    std::optional<Stop> end;
    std::unordered_set<Address> stops; // each is also probed
    std::optional<HandledFault> last_fault;
    FirstTrap first_trap;
    HostControl host;
    // Called when an instruction has passed control to a probed address.
    std::function<void()> on_probe;
    // Called for a Notice micro-op, and after RAM has been written by anything but translated code.
    std::function<void(uint8_t code, uint32_t first, uint32_t second)> on_notice;
    std::function<void(AddressRange)> on_write;
    std::function<void(const Retirement&)> on_retirement;

    Console console;
    ConsoleInput input{console};
    Bus bus{spec.devices, console, input, [this](int status) { exit(status); }};
    LinuxCalls linux_calls{*this};
    Semihosting semihosting{*this};
    std::optional<Htif> htif;

private:
    bool may_bring_event(const Device& device, bool is_write) const {
        return awaited_lines_ != 0 && device.may_change_events(is_write);
    }
    // Returns whether it has succeeded.
    bool end_access(const Device& device, bool is_write);
    void schedule(uint64_t cycle);
    uint32_t await(uint32_t lines);

    LoopWatch loop_watch_{*this};
    uint64_t scheduled_ = never;          // the next event that the guest can notice
    uint64_t next_tidying_ = 1 << 24;     // by then, a run is long enough to gain from it
    uint32_t awaited_lines_ = UINT32_MAX; // without any, no access to a device can bring an interrupt
    bool awaits_input_ = false;
};

} // namespace pzsim
