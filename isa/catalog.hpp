// The cores and extensions that are built in.
#pragma once

#include <pzsim/core.hpp>

struct pz_device;

namespace pzsim {

namespace rv32 {
extern const Core core;
extern const CoreDebugging debugging;
} // namespace rv32
namespace xtensa {
extern const Core core;
extern const CoreDebugging debugging;
} // namespace xtensa
namespace or1k {
extern const Core core;
extern const CoreDebugging debugging;
} // namespace or1k
namespace zone_mac {
extern const pz_extension extension;
}
namespace lightweight {
extern const pz_extension extension;
}
namespace sir10us {
extern const pz_device coprocessor;
}
namespace zone {
extern const pz_extension extension;
}

inline constexpr std::array built_in_cores{&rv32::core, &xtensa::core, &or1k::core};

// Each is switched on by its setting NAME.enabled.
inline constexpr std::array built_in_extensions{&zone::extension, &zone_mac::extension, &lightweight::extension};
// And each of these by device.NAME.enabled.
inline constexpr std::array built_in_devices{&sir10us::coprocessor};

} // namespace pzsim
