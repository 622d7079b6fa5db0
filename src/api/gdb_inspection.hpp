// Answers the packets with which GDB looks at a halted machine, or changes it.
#pragma once

#include "analysis/gdb/connection.hpp"
#include "analysis/gdb/register_list.hpp"
#include "api/machine_parts.hpp"

namespace pzsim::gdb {

class Inspection {
public:
    explicit Inspection(Machine& machine)
        : machine_(machine), system_(MachineAccess::parts_of(machine).system), registers_(system_.spec) {}

    // "" if it does not know the packet, as the protocol has it.
    std::string answer(std::string_view packet);
    // What GDB is to print for its command `monitor`.
    std::string monitor(std::string_view command);

private:
    std::string query(std::string_view packet) const;
    std::string read_register(const Register& reg) const;
    std::string write_register(const Register& reg, std::string_view bytes);
    std::string write_registers(std::string_view packet);
    std::string read_memory(Fields fields) const;
    std::string write_memory(std::string_view packet);
    // Turns a register's bytes from lowest first into the guest's order, or back.
    std::string in_other_order(std::string bytes) const;
    std::string list_registers() const;

    Machine& machine_;
    const System& system_;
    RegisterList registers_;
    uint64_t last_cycles_ = 0, last_instructions_ = 0; // that `monitor cycles` gave
};

} // namespace pzsim::gdb
