// Semihosting: the console, the command line, clocks that follow the cycle count, and exit. It opens no host file.
#pragma once

#include "machine/address_range.hpp"

#include <map>
#include <string_view>

namespace pzsim {

class System;

class Semihosting {
public:
    explicit Semihosting(System& system) : system_(system) {}

    uint32_t call(uint32_t operation, uint32_t argument);

private:
    struct File {
        enum Kind { Input, Output, Error, Features } kind;
        uint32_t position = 0;
    };

    uint32_t dispatch(uint32_t operation, uint32_t argument);
    uint32_t open(std::string_view name, uint32_t mode);
    uint32_t use_file(uint32_t operation, uint32_t block);
    uint32_t read(File& file, AddressRange buffer);
    uint32_t command_line(uint32_t block);
    uint32_t fail(uint32_t error_number);

    // These throw BadAddress outside RAM.
    AddressRange checked(uint64_t address, uint64_t size) const;
    uint32_t word(uint32_t block, uint32_t index) const;

    System& system_;
    std::map<uint32_t, File> files_;
    uint32_t last_error_ = 0;
};

} // namespace pzsim
