// What translated code asks of the machine without leaving. None of it runs the host's own code, or looks at the
// registers, which may then be in the host's.
#pragma once

#include "engine/jit/optimiser.hpp"

#include <functional>

namespace pzsim {
class System;
}

namespace pzsim::jit {

// In a block, it is the immediate of a Service op.
struct CallOut {
    enum Kind : uint16_t {
        Service,
        SamePrivilege, // refused unless PZ_SERVICE_PRIVILEGE would change nothing
        Load,          // these two take the address, and then any value
        Store
    };

    Kind kind;
    uint16_t detail; // the pz_service, or the bytes
    int32_t cycles;  // from the start of the block
};

// Unless the instruction hands over, the block takes the exit where a service would change the mode.
ValueId add_service(Optimiser& optimiser, const MicroOp& op, int32_t cycles, bool hands_over,
                    const std::function<size_t()>& exit);

// Whether the program's only access may be a call, after which there is no backing out.
bool can_call_out(ir::Ops program);
// The block takes the exit if the machine refuses, since the access would do more than a call may.
ValueId add_called_access(Optimiser& optimiser, MicroOp access, int32_t cycles, size_t exit);

uint64_t answer(System& system, CallOut call, std::span<const uint64_t, 4> arguments);

} // namespace pzsim::jit
