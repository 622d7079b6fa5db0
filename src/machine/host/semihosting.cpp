#include "machine/host/semihosting.hpp"

#include "machine/system.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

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
    TemporaryName = 0x0d,
    Remove = 0x0e,
    Rename = 0x0f,
    Clock = 0x10,
    Time = 0x11,
    HostCommand = 0x12,
    Errno = 0x13,
    CommandLine = 0x15,
    HeapInfo = 0x16,
    Exit = 0x18,
    ExitExtended = 0x20,
    Elapsed = 0x30,
    TickFrequency = 0x31
};

constexpr uint32_t failure = UINT32_MAX;
constexpr uint32_t normal_exit = 0x20026;
constexpr uint32_t max_files = 256;
// picolibc's clock() returns ticks as they are, and its CLOCKS_PER_SEC is a million.
constexpr uint64_t ticks_per_second = 1'000'000;

// For the modes r, r+, w, w+, a and a+, each of which comes with and without b.
constexpr std::array open_flags{O_RDONLY,
                                O_RDWR,
                                O_WRONLY | O_CREAT | O_TRUNC,
                                O_RDWR | O_CREAT | O_TRUNC,
                                O_WRONLY | O_CREAT | O_APPEND,
                                O_RDWR | O_CREAT | O_APPEND};

// newlib and picolibc number errors as the host does only up to ERANGE.
uint32_t guest_error(int host_error) {
    switch (host_error) {
    case ENOSYS: return 88;
    case ENOTEMPTY: return 90;
    case ENAMETOOLONG: return 91;
    case ELOOP: return 92;
    default: return uint32_t(host_error <= ERANGE ? host_error : EIO);
    }
}

struct BadAddress {
    uint64_t address;
    const char* problem = "does not lie in RAM";
};

} // namespace

uint32_t Semihosting::call(uint32_t operation, uint32_t argument) {
    try {
        return dispatch(operation, argument);
    } catch (const BadAddress& bad) {
        system_.stop(StopReason::Fault, fmt::format("semihosting call 0x{:02x} was given a buffer at 0x{:08x}, which "
                                                    "{}",
                                                    operation, bad.address, bad.problem));
    } catch (const std::system_error& problem) {
        last_error_ = guest_error(problem.code().value());
        // These two report a failure as the whole count left over.
        if ((operation == Read || operation == Write) && system_.is_open_ram(AddressRange::at(argument, 12)))
            return word(argument, 2);
    }
    return failure;
}

uint32_t Semihosting::dispatch(uint32_t operation, uint32_t argument) {
    const auto elapsed = [&](uint64_t per_second) {
        const uint64_t hz = system_.spec.clock_hz;
        return system_.hart.cycles / hz * per_second + system_.hart.cycles % hz * per_second / hz;
    };
    switch (operation) {
    case Open: return open(text(argument, 0, 2), word(argument, 1));
    case Remove: folder_for(text(argument, 0, 1)).remove(text(argument, 0, 1)); return 0;
    case Rename: folder_for(text(argument, 0, 1)).rename(text(argument, 0, 1), text(argument, 2, 3)); return 0;
    case TemporaryName:
        put_text(word(argument, 0), word(argument, 2), fmt::format("pzsim-{:03}.tmp", word(argument, 1) % 256));
        return 0;
    case HostCommand: refuse_guest(std::errc::operation_not_permitted);
    case HeapInfo: describe_memory(argument); return 0;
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
        const auto letter = system_.input.take();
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
    default: refuse_guest(std::errc::function_not_supported);
    }
}

const HostFolder& Semihosting::folder_for(std::string_view name) {
    if (folder) return *folder;
    if (!missed_file) missed_file = name.substr(0, 200);
    refuse_guest(std::errc::permission_denied);
}

uint32_t Semihosting::open(std::string_view name, uint32_t mode) {
    if (mode >= 2 * open_flags.size()) refuse_guest(std::errc::invalid_argument);
    if (files_.size() == max_files) refuse_guest(std::errc::too_many_files_open);
    File file{File::Features};
    if (name == ":tt") {
        file.kind = File::Kind(mode / 4);
    } else if (name != ":semihosting-features") {
        file = {File::Host, folder_for(name).open(name, open_flags[mode / 2]), 0, std::string{name},
                open_flags[mode / 2]};
    } else if (mode > 1) {
        refuse_guest(std::errc::permission_denied);
    }
    uint32_t handle = 1;
    while (files_.contains(handle)) ++handle;
    files_.emplace(handle, std::move(file));
    return handle;
}

uint32_t Semihosting::use_file(uint32_t operation, uint32_t block) {
    const auto entry = files_.find(word(block, 0));
    if (entry == files_.end()) refuse_guest(std::errc::bad_file_descriptor);
    File& file = entry->second;
    const bool is_console = file.kind < File::Features;
    if (is_console && (operation == Length || operation == Seek)) refuse_guest(std::errc::invalid_seek);
    switch (operation) {
    case Close: files_.erase(entry); return 0;
    case IsTerminal: return is_console ? 1 : 0;
    case Length: {
        if (file.kind == File::Features) return uint32_t(features.size());
        struct stat status {};
        or_throw(fstat(file.host.number(), &status));
        if (status.st_size > INT32_MAX) refuse_guest(std::errc::file_too_large);
        return uint32_t(status.st_size);
    }
    case Seek:
        if (file.kind == File::Host) or_throw(lseek(file.host.number(), int32_t(word(block, 1)), SEEK_SET));
        file.position = std::min(word(block, 1), uint32_t(features.size()));
        return 0;
    default:
        const AddressRange buffer = checked(word(block, 1), word(block, 2));
        return uint32_t(buffer.size() -
                        (operation == Read ? read(file, buffer) : write(file, system_.text_at(buffer))));
    }
}

size_t Semihosting::read(File& file, AddressRange buffer) {
    if (file.kind == File::Input) return system_.read_console(buffer);
    if (file.kind == File::Features) {
        const std::string_view part = features.substr(file.position, buffer.size());
        system_.write_ram(Address(buffer.begin), part);
        file.position += uint32_t(part.size());
        return part.size();
    }
    std::string bytes(buffer.size(), '\0');
    bytes.resize(size_t(or_throw(::read(file.host.number(), bytes.data(), bytes.size()))));
    system_.write_ram(Address(buffer.begin), bytes);
    return bytes.size();
}

size_t Semihosting::write(const File& file, std::string_view bytes) const {
    if (file.kind != File::Output && file.kind != File::Error)
        return size_t(or_throw(::write(file.host.number(), bytes.data(), bytes.size())));
    system_.print(Stream(file.kind), bytes);
    return bytes.size();
}

uint32_t Semihosting::command_line(uint32_t block) {
    std::span words{system_.console.arguments};
    if (omits_program_name && !words.empty()) words = words.subspan(1);
    const std::string line = fmt::format("{}", fmt::join(words, " "));
    put_text(word(block, 0), word(block, 1), line);
    system_.write_ram(block + 4, 4, line.size());
    return 0;
}

void Semihosting::describe_memory(uint32_t argument) {
    // picolibc passes the cleared block itself, not a pointer to it.
    auto at = Address(checked(word(argument, 0) == 0 ? argument : word(argument, 0), 16).begin);
    for (const uint64_t value : {heap.begin, heap.end, stack.end, stack.begin})
        system_.write_ram(std::exchange(at, at + 4), 4, value);
}

void Semihosting::put_text(uint32_t address, uint32_t room, const std::string& text) {
    if (text.size() >= room) refuse_guest(std::errc::invalid_argument);
    system_.write_ram(Address(checked(address, text.size() + 1).begin), {text.c_str(), text.size() + 1});
}

AddressRange Semihosting::checked(uint64_t address, uint64_t size) const {
    const auto range = AddressRange::at(address, size);
    if (!system_.is_ram(range)) throw BadAddress{address};
    if (system_.guard.closes(range)) throw BadAddress{address, "zone.guard closes to the running task"};
    return range;
}

uint32_t Semihosting::word(uint32_t block, uint32_t index) const {
    return uint32_t(system_.read_ram(Address(checked(uint64_t{block} + 4 * index, 4).begin), 4));
}

std::string_view Semihosting::text(uint32_t block, uint32_t address_index, uint32_t length_index) const {
    return system_.text_at(checked(word(block, address_index), word(block, length_index)));
}

} // namespace pzsim
