#pragma once

#include <pzsim/extension.h>

namespace pzsim::xtensa {

extern const pz_extension system; // declares the special registers
extern const pz_extension computation;
extern const pz_extension control;
extern const pz_extension density;

} // namespace pzsim::xtensa
