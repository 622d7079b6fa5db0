#include "machine/host/semihosting.hpp"

#include "machine/system.hpp"

#include <fmt/format.h>

namespace pzsim {
namespace {

enum Operation : uint32_t {
    Open = 0x01,
    Close = 0x02,
    WriteCharacter = 0x03,
    WriteString = 0x04,
    Write = 0x05,
    Read = 0x06,
    ReadCharacter = 0x07,
    IsError = 0x08,
    IsTerminal = 0x09,
    Seek = 0x0a,
    Length = 0x0c,
    Clock = 0x10,
    Time = 0x11,
    Errno = 0x13,
    CommandLine = 0x15,
    Exit = 0x18,
    ExitExtended = 0x20,
    Elapsed = 0x30,
    TickFrequency = 0x31
};

// As the guest's C library numbers them.
enum ErrorNumber : uint32_t { BadHandle = 9, NoAccess = 13, BadValue = 22, TooManyFiles = 24, NoSuchCall = 88 };

constexpr uint32_t failure = UINT32_MAX;
constexpr uint32_t normal_exit = 0x20026;
constexpr uint32_t max_files = 256;
// picolibc's clock() returns ticks as they are, and its CLOCKS_PER_SEC is a million.
constexpr uint64_t ticks_per_second = 1'000'000;
// It has ExitExtended, and a stderr of its own.
constexpr std::string_view features = "SHFB\x03";

struct BadAddress {
    uint64_t address;
};

} // namespace

uint32_t Semihosting::call(uint32_t operation, uint32_t argument) {
    try {
        return dispatch(operation, argument);
    } catch (const BadAddress& bad) {
        system_.stop(StopReason::Fault, fmt::format("semihosting call 0x{:02x} was given a buffer at 0x{:08x}, which "
                                                    "does not lie in RAM",
                                                    operation, bad.address));
        return failure;
    }
}

uint32_t Semihosting::dispatch(uint32_t operation, uint32_t argument) {
    const auto elapsed = [&](uint64_t per_second) {
        const uint64_t hz = system_.spec.clock_hz;
        return system_.hart.cycles / hz * per_second + system_.hart.cycles % hz * per_second / hz;
    };
    switch (operation) {
    case Open: return open(system_.text_at(checked(word(argument, 0), word(argument, 2))), word(argument, 1));
    case Close:
    case Write:
    case Read:
    case IsTerminal:
    case Seek:
    case Length: return use_file(operation, argument);
    case WriteCharacter: system_.print(Stream::Output, system_.text_at(checked(argument, 1))); return 0;
    case WriteString: {
        uint64_t end = argument;
        while (system_.text_at(checked(end, 1))[0] != '\0') ++end;
        system_.print(Stream::Output, system_.text_at({argument, end}));
        return 0;
    }
    case ReadCharacter: {
        const auto letter = system_.read_console();
        return letter ? *letter : failure;
    }
    case IsError: return int32_t(word(argument, 0)) < 0 ? 1 : 0;
    case Clock: return uint32_t(elapsed(100));
    case Time: return uint32_t(elapsed(1));
    case Errno: return last_error_;
    case CommandLine: return command_line(argument);
    case Exit: system_.exit(argument == normal_exit ? 0 : 1); return 0;
    case ExitExtended: system_.exit(word(argument, 0) == normal_exit ? int(word(argument, 1)) : 1); return 0;
    case Elapsed: system_.write_ram(Address(checked(argument, 8).begin), 8, elapsed(ticks_per_second)); return 0;
    case TickFrequency: return ticks_per_second;
    default: return fail(NoSuchCall);
    }
}

uint32_t Semihosting::open(std::string_view name, uint32_t mode) {
    File file{File::Features};
    if (name == ":tt" && mode < 12) {
        file.kind = File::Kind(mode / 4);
    } else if (name != ":semihosting-features" || mode > 1) {
        return fail(NoAccess);
    }
    for (uint32_t handle = 1; handle <= max_files; ++handle)
        if (files_.emplace(handle, file).second) return handle;
    return fail(TooManyFiles);
}

uint32_t Semihosting::use_file(uint32_t operation, uint32_t block) {
    const auto entry = files_.find(word(block, 0));
    if (entry == files_.end()) return fail(BadHandle);
    File& file = entry->second;
    const bool is_console = file.kind != File::Features;
    switch (operation) {
    case Close: files_.erase(entry); return 0;
    case IsTerminal: return is_console ? 1 : 0;
    case Length: return is_console ? fail(BadValue) : uint32_t(features.size());
    case Seek:
        if (is_console || word(block, 1) > features.size()) return fail(BadValue);
        file.position = word(block, 1);
        return 0;
    case Read: return read(file, checked(word(block, 1), word(block, 2)));
    default:
        const AddressRange buffer = checked(word(block, 1), word(block, 2));
        if (file.kind != File::Output && file.kind != File::Error) return uint32_t(buffer.size());
        system_.print(Stream(file.kind), system_.text_at(buffer));
        return 0;
    }
}

// Returns the number of bytes that were not read.
uint32_t Semihosting::read(File& file, AddressRange buffer) {
    if (file.kind == File::Input) return uint32_t(buffer.size() - system_.read_console(buffer));
    const std::string_view part = file.kind == File::Features ? features.substr(file.position, buffer.size()) : "";
    system_.write_ram(Address(buffer.begin), part);
    file.position += uint32_t(part.size());
    return uint32_t(buffer.size() - part.size());
}

uint32_t Semihosting::command_line(uint32_t block) {
    const std::string line = fmt::format("{}", fmt::join(system_.console.arguments, " "));
    if (line.size() >= word(block, 1)) return fail(BadValue);
    system_.write_ram(Address(checked(word(block, 0), line.size() + 1).begin), {line.c_str(), line.size() + 1});
    system_.write_ram(block + 4, 4, line.size());
    return 0;
}

uint32_t Semihosting::fail(uint32_t error_number) {
    last_error_ = error_number;
    return failure;
}

AddressRange Semihosting::checked(uint64_t address, uint64_t size) const {
    if (!system_.is_ram(AddressRange::at(address, size))) throw BadAddress{address};
    return AddressRange::at(address, size);
}

uint32_t Semihosting::word(uint32_t block, uint32_t index) const {
    return uint32_t(system_.read_ram(Address(checked(uint64_t{block} + 4 * index, 4).begin), 4));
}

} // namespace pzsim
