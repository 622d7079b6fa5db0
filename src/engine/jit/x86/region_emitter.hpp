#pragma once

#include "engine/jit/x86/runtime.hpp"

namespace pzsim::jit::x86 {

// Emits a region's blocks in order, with its entry first and the rarely run code last.
std::vector<Code> emit_region(Assembler& assembler, Runtime& runtime, const Region& region);

} // namespace pzsim::jit::x86
