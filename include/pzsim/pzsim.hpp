// The C++ interface of pzsim. Bad input throws pzsim::Error; what a guest does never throws.
// A Machine belongs to one thread at a time. MachineConfig and Firmware may be read from many.
#pragma once

#include <pzsim/error.hpp>
#include <pzsim/platform.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace pzsim {

using Address = uint32_t;
using Setting = std::variant<bool, int64_t, std::string>;

std::string_view version();

// A checked machine description: a preset or a machine file, with any settings changed.
class MachineConfig {
public:
    // A preset's name or a machine file's path. Each override is KEY=VALUE. A plug-in is native code, which runs with
    // the rights of this process and stays loaded until it ends.
    static MachineConfig open(std::string_view name_or_path, const std::vector<std::string>& overrides = {},
                              const std::vector<std::filesystem::path>& plugins = {});
    static std::vector<std::string> preset_names();
    static std::string_view preset_text(std::string_view name);

    const std::string& name() const;
    const std::string& description() const;
    std::string_view core() const;  // "rv32", "xtensa" or "or1k"
    const std::string& isa() const; // core.isa, as compilers spell it
    bool is_big_endian() const;
    // Every setting by its dotted key, defaults included.
    const std::map<std::string, Setting>& settings() const;
    // A whole-number setting, or none if this machine has no such key.
    std::optional<int64_t> number(const std::string& key) const;
    // The C intrinsics of the plug-ins' instructions, each as a compiler's -D takes it.
    std::vector<std::string> plugin_intrinsics() const;

private:
    friend class Machine;
    friend class Firmware;
    friend class Checkpoint;
    static MachineConfig from_text(const std::string& text, const std::string& name,
                                   const std::vector<std::string>& overrides,
                                   const std::vector<std::filesystem::path>& plugins);
    std::shared_ptr<const struct MachineSpec> spec_;
};

struct Symbol {
    std::string name;
    Address address;
    uint32_t size;
};

// An address of code. The names are empty, and the line 0, where the firmware lacks symbols or was built without -g.
struct CodePlace {
    Address pc = 0;
    std::string function{};
    std::string file{};
    uint32_t line = 0;

    bool operator==(const CodePlace&) const = default;
};

// Such as "0x80000010 in main (main.c:4)".
std::string describe(const CodePlace& place);

struct Placement {
    std::optional<Address> load_address{}; // marks the file as a raw binary
    std::optional<Address> entry{};        // by default the file's own, or else its lowest address
};

// An ELF executable, an Intel HEX file or a raw binary, read and checked.
class Firmware {
public:
    static Firmware open(const std::filesystem::path& path, const Placement& placement = {});
    // `name` stands for the file in messages.
    static Firmware from_bytes(std::string name, std::span<const uint8_t> bytes, const Placement& placement = {});

    std::string_view core() const;
    std::string_view default_machine() const;
    // The bytes of code and initial data.
    size_t size() const;
    bool has_symbol(std::string_view name) const;
    // Throws if there is none, and suggests the nearest name.
    const Symbol& symbol(std::string_view name) const;
    // The text of a machine file that has its ISA, its memory, and stubs for the registers that it seems to use.
    std::string draft_machine() const;
    // Passes on a listing of the code, a line at a time, with the instructions that `machine` has.
    void disassemble(const MachineConfig& machine, const std::function<void(std::string_view)>& line) const;

private:
    friend class Machine;
    std::shared_ptr<const class ElfImage> image_;
};

enum class Engine { Jit, Reference };

// The JIT where this build and this processor can run it, else the reference engine.
Engine default_engine();

enum class StopReason {
    CycleLimit, // the run can go on
    Exit,
    Fault,   // a trap with no handler
    Stuck,   // the guest can never go on, unless its memory or its registers are written
    Reached, // an address given to stop_at() or run_to()
    Idle,    // it waits for an interrupt that only the host can give
    InstructionLimit,
    SliceEnded, // by a device
    Returned    // from call()
};

struct Stop {
    StopReason reason;
    int status = 0;        // the guest's, after Exit
    std::string message{}; // after Fault, Stuck and Idle
    uint64_t cycles = 0;   // that this run took
};

constexpr uint64_t no_limit = std::numeric_limits<uint64_t>::max();

struct CallResult {
    Stop stop;
    uint64_t value = 0; // after Returned: the two result registers, the first in the low half
};

// cycles = instructions + the sum of the stalls.
struct Counters {
    uint64_t cycles = 0;
    uint64_t instructions = 0;
    std::map<std::string, uint64_t> stalls;
    // Of the parts that the machine has: icache_hits, icache_misses, dcache_hits, dcache_misses, predictions and
    // mispredictions.
    std::map<std::string, uint64_t> events{};

    bool operator==(const Counters&) const = default;
};

struct Retirement {
    Address pc;
    uint64_t cycle; // counted from 0
};

// From the retirement of a call to that of its return, summed over outermost calls.
struct Region {
    uint64_t calls = 0;
    uint64_t cycles = 0;
    uint64_t instructions = 0;

    bool operator==(const Region&) const = default;
};

// What the guest sees of the host. By default its output is dropped and its input is empty.
struct Console {
    std::function<void(std::string_view)> output{};
    std::function<void(std::string_view)> error{};
    // Fills some of the buffer and returns how much; 0 at the end of the input.
    std::function<size_t(std::span<char>)> input{};
    std::vector<std::string> arguments{};
    // Whether `input` would return at once, as is assumed without this. A guest that polls for input goes on meanwhile.
    std::function<bool()> input_is_ready{};
    // The guest may use the files under this folder, and no others.
    std::optional<std::filesystem::path> folder{};
};

using BusAccess = pzsim_access;
using InstructionRecord = pzsim_record;

// Registers that the host serves. All functions but `access` are optional, and mean what they do in pzsim_device.
// `access` may read, write, map and unmap memory, and set interrupts. If it throws, the access is a bus error, and
// the run returns with that exception.
struct HostDevice {
    std::string name{};
    Address base = 0;
    uint64_t size = 0;
    std::function<void(BusAccess&)> access{};
    bool fills_gaps = false;
    std::function<uint32_t(uint64_t cycle)> interrupt_lines{};
    std::function<uint64_t(uint64_t cycle)> next_event{};
    std::function<void()> reset{};
    std::function<std::vector<uint8_t>()> save{};
    std::function<void(std::span<const uint8_t>)> restore{};
};

enum class GuestAccess { ReadWrite, ReadOnly };

// The state of a machine at one cycle. It never changes, so copies are cheap and threads may share one.
class Checkpoint {
public:
    // Both refuse one that is damaged, or of a newer format.
    static Checkpoint open(const std::filesystem::path& path);
    static Checkpoint from_bytes(std::string name, std::span<const uint8_t> bytes);

    // If this fails, an older file stays whole.
    void save(const std::filesystem::path& path) const;
    std::vector<uint8_t> to_bytes() const;
    // The machine that it was taken from. Any plug-ins that it had must be given again.
    MachineConfig config(const std::vector<std::filesystem::path>& plugins = {}) const;

private:
    friend class Machine;
    Checkpoint() = default;
    std::shared_ptr<const struct SavedState> state_;
};

class Machine {
public:
    explicit Machine(const MachineConfig& config, Engine engine = default_engine());
    Machine(Machine&&) noexcept;
    Machine& operator=(Machine&&) noexcept;
    ~Machine();

    void set_console(Console console);
    // Copies the segments to memory and starts at the entry point.
    void load(const Firmware& firmware);

    // Starts again at the entry point, from cycle 0. Memory, all that is mapped and the interrupt lines stay.
    void reset();

    // Runs for exactly `cycles` more cycles, unless the guest ends or is idle first, or a device ends the slice.
    Stop run(uint64_t cycles = no_limit);
    // The same, but it may go on to the end of a block of translated code, which makes short slices much faster.
    Stop run_quantum(uint64_t cycles);
    static constexpr uint64_t max_overshoot = 512;
    // Like run(), but the cycles also pass while the guest is idle.
    Stop advance(uint64_t cycles);
    Stop step() { return advance(1); }
    Stop run_instructions(uint64_t count);
    // Until control next passes to the address. The run can go on from there.
    Stop run_to(Address address, uint64_t max_cycles = no_limit);
    // Until one instruction has retired or trapped. If the run stops before that, the record is not `valid`.
    Stop step_instruction(InstructionRecord& record);
    // Calls a function of the loaded firmware on the guest's present stack. Once it has returned, the pc and the
    // general registers are as before; after any other stop they are as the function left them.
    CallResult call(std::string_view function, const std::vector<uint32_t>& arguments = {},
                    uint64_t max_cycles = no_limit);
    // How long the guest will do nothing but wait for an interrupt. Running that long takes no host time.
    uint64_t cycles_to_wake() const;
    // Ends the run when control reaches the address, before the instruction there.
    void stop_at(Address address);
    Counters counters() const;
    uint64_t cycles() const;
    uint64_t instructions() const;
    // In bytes, of the first stack that the guest made a frame on.
    uint32_t peak_stack() const;

    // Counts the calls of a function of the loaded firmware from now on. This changes no count.
    void measure(std::string_view symbol);
    std::map<std::string, Region> regions() const;

    // The present place, then the calls that led to it, inlined ones included.
    std::vector<CodePlace> backtrace() const;
    // The present instruction, the backtrace and the registers, as indented lines.
    std::string describe_state() const;
    // What may explain a bad end: the last fault that went to the guest's own handler, and a file that it was denied.
    std::vector<std::string> clues() const;

    // Reports each instruction as it executes, with the cycle in which it will retire. This changes no count, but
    // the machine runs at the speed of the reference engine until an empty function is set.
    void trace_retirements(std::function<void(const Retirement&)> report);
    // The same with a full record, and also for instructions that trap.
    void trace_instructions(std::function<void(const InstructionRecord&)> report);

    // Neither may overlap memory or a device, except one that fills gaps. unmap() makes room.
    void map_device(HostDevice device);
    void map_device(const pzsim_device& device);
    // The bytes must last until they are unmapped. Returns whether translated code reaches them directly, as it does
    // whole, writable pages from mmap(MAP_SHARED). A guest's store to read-only bytes goes to the device beneath.
    bool map_memory(Address base, std::span<uint8_t> bytes, GuestAccess access = GuestAccess::ReadWrite);
    // Removes the RAM in the range, and the mapped memory and the devices, built-in ones too, that lie within it.
    void unmap(Address base, uint64_t size);
    // Call it after writing to mapped memory, if that may hold code. write_memory() needs no such call.
    void memory_changed(Address base, uint64_t size);
    // A level on one of the core's lines: on RV32, the bit of mip. Or on a source of the PLIC.
    void set_interrupt(unsigned line, bool is_high);
    void set_plic_source(unsigned source, bool is_high);

    Checkpoint checkpoint() const;
    // Refuses, and changes nothing, unless the settings, the address map and any loaded firmware are the same.
    void restore(const Checkpoint& checkpoint);

    void read_memory(Address address, std::span<uint8_t> bytes) const;
    void write_memory(Address address, std::span<const uint8_t> bytes);

    Address pc() const;
    void set_pc(Address pc);
    Address stack_pointer() const;
    std::vector<std::string> register_names() const;
    // Registers wider than 64 bits come in 64-bit parts, lowest first.
    uint64_t read_register(std::string_view name, unsigned part = 0) const;
    void write_register(std::string_view name, uint64_t value, unsigned part = 0);

private:
    friend class LeakCheck;
    friend struct MachineAccess;
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace pzsim
