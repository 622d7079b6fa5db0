// What the pipeline needs to know of one instruction, worked out once when it is decoded.
#pragma once

#include "ir/decoder.hpp"
#include "pipeline/config.hpp"
#include "pipeline/stall.hpp"

namespace pzsim {

struct InstructionTiming : ClassTiming {
    enum class Flow : uint8_t { Onward, Branch, Jump, IndirectJump };

    // The first access. Its address is `offset` plus the value `base`.
    struct Access {
        uint32_t offset = 0;
        ir::ValueId base = 0;
        uint16_t bytes = 0; // of all accesses; 0 if there is none
        uint8_t beats = 1;  // that the port needs
        bool is_store = false;
    };

    // Unlike the instruction's own set, `writes` has the zero register if a result is thrown away.
    ir::RegisterSet reads{}, writes{};
    // The start of the program, with the values named below. An analysis may rewrite the instruction's own.
    ir::Ops sources{};
    uint32_t pc = 0;
    uint32_t target = 0; // of a Branch or a Jump
    Access access{};
    ir::ValueId jump_condition = 0, jump_target = 0;
    uint16_t operand_offset = 0; // of the second source in the state block, or 0 if that is the zero register
    uint8_t length = 0;
    Flow flow = Flow::Onward;
    uint8_t unit_wait = 0; // cycles that an overlapping unit works on after the execute stage
    Stall busy_cause = Stall::Execute;
    Stall use_cause = Stall::ResultUse;
    Stall redirect_cause = Stall::Jump;
    bool has_delay_slot = false;
    bool waits_for_write_port = false; // after a multiplication
    // In an idle pipeline it executes at once, and changes no state unless it jumps.
    bool is_simple = false;
};

// All but `is_simple`.
InstructionTiming describe_timing(const PipelineConfig& config, const ir::InstructionSet& instructions,
                                  const ir::DecodedInstruction& instruction);

} // namespace pzsim
