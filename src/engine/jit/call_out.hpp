// What translated code asks of the machine without leaving. None of it runs the host's own code, or looks at the
// registers, which may then be in the host's.
#pragma once

#include <cstdint>
#include <span>

namespace pzsim {
class System;
}

namespace pzsim::jit {

// In a block, it is the immediate of a Service op.
struct CallOut {
    enum Kind : uint16_t { Service, Load, Store }; // an access takes its address, and then any value

    Kind kind;
    uint16_t detail; // the pz_service, or the bytes
    int32_t cycles;  // from the start of the block
};

// The answer to an access that has not been made: a lower tier must make it.
constexpr uint64_t refusal = UINT64_MAX;

uint64_t answer(System& system, CallOut call, std::span<const uint64_t, 4> arguments);

} // namespace pzsim::jit
