#include "engine/jit/call_out.hpp"

#include "machine/system.hpp"

namespace pzsim::jit {

uint64_t answer(System& system, CallOut call, std::span<const uint64_t, 4> arguments) {
    if (call.kind == CallOut::Service) return system.service(pz_service(call.detail), arguments);
    const auto address = Address(arguments[0]);
    const bool is_store = call.kind == CallOut::Store;
    if (!system.is_quiet(AddressRange::at(address, call.detail), is_store)) return refusal;
    if (is_store) return system.store(address, call.detail, arguments[1]) ? 0 : refusal;
    return system.load(address, call.detail).value_or(refusal);
}

} // namespace pzsim::jit
