#pragma once

#include "engine/jit/x86/context.hpp"

namespace pzsim::jit::x86 {

// Counts an exit that is not slow, and follows its crossing. If that is not known yet, it changes nothing and jumps to
// the label that it returns. It comes after the exit's transfer to the convention, and keeps an indirect jump's
// target in edx.
std::optional<Label> emit_tally(Assembler& a, const Convention& convention, const Exit& exit);

// Leaves the exit to ProfileCounters::arrive(). A departure must follow.
void emit_uncounted(Assembler& a, const Exit& exit);

} // namespace pzsim::jit::x86
