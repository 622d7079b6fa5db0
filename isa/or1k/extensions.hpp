#pragma once

#include <pzsim/extension.h>

namespace pzsim::or1k {

extern const pz_extension system;
extern const pz_extension arithmetic;
extern const pz_extension transfers;

} // namespace pzsim::or1k
