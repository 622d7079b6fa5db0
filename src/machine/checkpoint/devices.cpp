// The saved state of the built-in devices.
#include "machine/checkpoint/archive.hpp"
#include "machine/devices/bus.hpp"

namespace pzsim {

void Clint::archive(const Archive& archive) {
    archive.number("time_offset", time_offset_);
    archive.number("mtimecmp", deadline_);
    archive.number("msip", software_interrupt_);
}

void Plic::archive(const Archive& archive) {
    archive.numbers("priorities", priorities_);
    archive.numbers("claimed", claimed_);
    archive.numbers("enables", enables_);
    archive.number("threshold", threshold_);
    archive.numbers("host_levels", host_levels_);
    for (uint32_t source = 1; source < source_count; ++source)
        if (host_levels_[source]) set_host_level(source, true);
}

void Uart::archive(const Archive& archive) {
    archive.numbers("written", written_);
    archive.numbers("divisor", divisor_);
    archive.number("reports_empty", reports_empty_);
}

} // namespace pzsim
