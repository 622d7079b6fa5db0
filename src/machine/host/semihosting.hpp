// Semihosting: the console, files in one folder, the command line, clocks that follow the cycle count, and exit.
// It never runs a host command.
#pragma once

#include "machine/address_range.hpp"
#include "machine/host/host_folder.hpp"

#include <map>
#include <optional>

namespace pzsim {

class Archive;
class System;

class Semihosting {
public:
    explicit Semihosting(System& system) : system_(system) {}

    uint32_t call(uint32_t operation, uint32_t argument);

    std::optional<HostFolder> folder;
    // The first file that the guest asked for while there was no folder.
    std::optional<std::string> missed_file;
    // picolibc's start-up code supplies its own argv[0], and would take the program's name for an argument.
    bool omits_program_name = false;
    AddressRange heap, stack;

    void archive(const Archive& archive);

private:
    // It has ExitExtended, and a stderr of its own.
    static constexpr std::string_view features = "SHFB\x03";

    struct File {
        enum Kind { Input, Output, Error, Features, Host } kind;
        Descriptor host{};
        uint32_t position = 0; // in Features
        // Of a Host file, so that a checkpoint can open it again.
        std::string name{};
        int flags = 0;
    };

    // These throw std::system_error to fail, and BadAddress for a buffer outside RAM.
    uint32_t dispatch(uint32_t operation, uint32_t argument);
    const HostFolder& folder_for(std::string_view name);
    uint32_t open(std::string_view name, uint32_t mode);
    uint32_t use_file(uint32_t operation, uint32_t block);
    // These two return the number of bytes that were moved.
    size_t read(File& file, AddressRange buffer);
    size_t write(const File& file, std::string_view bytes) const;
    uint32_t command_line(uint32_t block);
    void describe_memory(uint32_t argument);
    void put_text(uint32_t address, uint32_t room, const std::string& text);

    AddressRange checked(uint64_t address, uint64_t size) const;
    uint32_t word(uint32_t block, uint32_t index) const;
    std::string_view text(uint32_t block, uint32_t address_index, uint32_t length_index) const;

    System& system_;
    std::map<uint32_t, File> files_;
    uint32_t last_error_ = 0;
};

} // namespace pzsim
