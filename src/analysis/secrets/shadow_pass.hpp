// Adds micro-ops that follow secrets through an instruction and notice where they leak.
//
// Each value gets a shadow: a mask of its secret bits, and a label whose bits say which secrets they came from. A label
// means something only while the mask is not 0. The instruction's own values keep their numbers.
#pragma once

#include "ir/micro_op.hpp"
#include "ir/register_map.hpp"
#include "machine/address_range.hpp"

#include <pzsim/leak_check.hpp>

namespace pzsim::secrets {

// In ShadowMemory. What is stored gains the bits of the sticky planes, and loses those of Declassified.
enum Plane : uint8_t { Mask, Label, StickyMask, StickyLabel, Declassified };

// A register's mask and label lie this far below it in the state block.
constexpr uint32_t mask_distance = ir::register_bank_bytes;
constexpr uint32_t label_distance = 2 * ir::register_bank_bytes;

// A label has 32 bits, and any of its four bytes may carry a secret's bit.
constexpr uint32_t in_every_byte = 0x01010101;
constexpr uint8_t zone_labels = 0xf0; // of secrets that began in the zone

// The codes of Notice ops, after those that are a LeakKind and pass a label.
enum Notice : uint8_t {
    SecretRead = leak_kinds.size(),
    SecretAddress,
    StackLeavesZone,
    MarkSecret, // these two pass an address and a size
    MarkPublic
};

// What is not needed yet is left out. When it becomes needed, all code is decoded again.
struct Tracking {
    AddressRange scratchpad;
    uint32_t stack_pointer_offset = 0;
    bool time_depends_on_alignment = false;
    bool awaits_first_read = true;
    bool has_labels = false;
    bool has_zone_secrets = false;
    bool has_sticky = false;
    bool has_declassified = false;
};

struct Site {
    bool time_depends_on_data = false;
    bool has_had_secret_address = false;
    // A leak that is known at this instruction is only counted.
    std::array<std::optional<uint32_t>, leak_kinds.size()> counters{};
};

void add_shadows(ir::Program& program, const Tracking& tracking, const Site& site);

} // namespace pzsim::secrets
